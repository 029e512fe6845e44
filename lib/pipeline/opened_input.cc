#include "pipeline/opened_input.h"

#include <algorithm>

#include "base/format.h"
#include "base/utf8.h"
#include "format/text/header.h"
#include "format/text/raw.h"
#include "framing/confluent.h"
#include "pipeline/detect.h"
#include "schema/names.h"
#include "schema/type_indexes.h"
#include "wire/cursor.h"

namespace pbtool {
namespace {

class Opener {
 public:
  Opener(const std::string& path, const InputSettings& settings, OpenedInput& opened, Warnings& warnings)
      : path_(path),
        settings_(settings),
        opened_(opened),
        warnings_(warnings),
        known_(known_file(path)),
        declared_(settings.framing.empty() ? nullptr : &framing_named(settings.framing)) {}

  // Up to the type, if the options, a header or the file's name give one.
  void begin() {
    opened_.format = settings_.from.empty() ? format_by_extension(path_) : &format_named(settings_.from);
    if (settings_.raw && settings_.assume_binary && settings_.from.empty()) opened_.format = nullptr;
    const bool is_empty_stream =
        opened_.format == nullptr && known_.framing != nullptr && opened_.input.peek(1).empty();
    if (opened_.format == nullptr && (settings_.assume_binary || is_empty_stream))
      opened_.format = &kBinaryFormat;
    if (opened_.format != nullptr && !opened_.format->is_readable()) {
      fail(format("{} is only written, not read", opened_.format->description));
    }
    decompress(opened_.format == &kBinaryFormat || opened_.format == nullptr ? declared_ : nullptr);

    const bool may_be_text = opened_.format == nullptr || opened_.format == &kTextFormat;
    if (may_be_text) header_ = read_header();
    choose_type(header_);
  }

  // How well the input is likely to know its type: a file's name says least, and a dialect's own words most.
  enum Claim : uint8_t { kNone, kByName, kInManifest, kStated, kInEnvelope };
  Claim claim() {
    if (sign() == Sign::kInValue || sign() == Sign::kInStream) return kInEnvelope;
    if (opened_.has_type() && !is_type_by_name_) return kStated;
    if (has_manifest()) return kInManifest;
    return opened_.has_type() ? kByName : kNone;
  }

  // Before finish(), takes what the other side has found out.
  void follow(const OpenedInput& other) {
    if (other.identity && has_manifest()) {
      follows_dialect_ = true;
    } else if (other.has_type() && claim() <= kByName) {
      adopt_type(other);
    }
  }

  void adopt_type(const OpenedInput& other) {
    opened_.schema = other.schema;
    opened_.type = other.type;
    if (other.identity && other.identity->is_json_only) opened_.identity = other.identity;
  }

  void finish(const Format& to) {
    // Short raw text is often well-formed as binary too, and with no type nothing speaks against that.
    if (opened_.format == nullptr && settings_.raw &&
        starts_as_raw_text(opened_.input.peek(kFramingSignature)))
      opened_.format = &kTextFormat;
    if (opened_.format == nullptr) {
      opened_.format = &detect_format(opened_.input, {*opened_.schema, *opened_.type, settings_.limits},
                                      declared_ != nullptr);
    }
    if (const Armor* armor = opened_.format->armor) {
      const std::string_view text = opened_.input.read_all(settings_.limits);
      std::string bytes = armor->decode(text);
      if (declared_ == nullptr && has_message_per_line(text, *armor, *opened_.type)) {
        warnings_.add({},
                      {.cause = "each line is a message of its own, but all are read as one, so they merge",
                       .remedy = "give pbtool one line at a time"});
      }
      opened_.input = Input::of(std::move(bytes));
      decompress(declared_);
    }
    if (settings_.framing_may_yield && declared_ != nullptr &&
        framing_by_signature(opened_.input.peek(kFramingSignature)) != nullptr)
      declared_ = nullptr;
    if (opened_.format->is_binary && !keeps_every_byte()) take_off_wrapping();
    if (const auto named = header_.others.find("framing");
        settings_.raw && declared_ == nullptr && named != header_.others.end())
      declared_ = &framing_named(named->second);
    opened_.framing = declared_ != nullptr        ? declared_
                      : opened_.format->is_binary ? &detect_framing()
                                                  : &kNoFraming;
    if (opened_.format->is_binary && opened_.framing == &kConfluentFraming) choose_confluent_type();
    if (keeps_every_byte() && opened_.framing == &kEnvelopeFraming) opened_.framing = &kNoFraming;
    if (!keeps_every_byte() || !opened_.format->is_binary) identify(header_, to);
    if (opened_.input.is_stable()) {
      opened_.file = opened_.input.window();
    } else if (opened_.is_stream()) {
      opened_.piped_start = opened_.input.window();
    }
  }

 private:
  bool keeps_every_byte() const { return settings_.keeps_every_byte && settings_.framing.empty(); }

  Sign sign() { return find_sign(opened_.input.peek(kSignSample).substr(0, kSignSample)); }

  bool has_manifest() {
    return opened_.format != &kTextFormat && (sign() == Sign::kInText || sign() == Sign::kInYaml);
  }

  void take_off_wrapping() {
    if (declared_ != nullptr && declared_ != &kEnvelopeFraming) return;
    Wrapping wrapping = unwrap(opened_.input, settings_.limits);
    opened_.key = std::move(wrapping.key);
    const bool may_be_json = wrapping.holds_json && settings_.reads_stored_json && settings_.from.empty() &&
                             !settings_.raw && !opened_.has_type();
    if (may_be_json && !has_control_bytes(opened_.input.read_all(settings_.limits)))
      opened_.format = &kJsonFormat;
  }

  void identify(const TextHeader& header, const Format& to) {
    for (const Dialect* dialect : all_dialects()) {
      if (dialect->identify == nullptr) continue;
      opened_.identity =
          dialect->identify({*opened_.schema, settings_.limits, *opened_.format, *opened_.framing, header,
                             opened_.has_type() || settings_.raw ? opened_.type : nullptr,
                             settings_.dialect == dialect->name || follows_dialect_, to.is_binary,
                             [this] { return first_record(); }});
      if (!opened_.identity) continue;
      if (settings_.dialect == "proto" && !opened_.identity->is_json_only) opened_.identity->shape = nullptr;
      if (!opened_.identity->warning.empty()) warnings_.add({}, {.cause = opened_.identity->warning});
      opened_.type = opened_.identity->type;
      if (declared_ == nullptr) opened_.framing = opened_.identity->framing;
      return;
    }
  }

  std::string_view first_record() {
    Input& input = opened_.input;
    if (opened_.format->is_binary) return input.read_all(settings_.limits);
    const std::unique_ptr<Framer> splitter = opened_.format->splitter(settings_.limits);
    for (size_t start = 0; input.window().size() <= settings_.limits.max_size || input.is_complete();) {
      const std::optional<Frame> frame = splitter->next(input.window().substr(start), input.is_complete());
      if (frame ? frame->is_record : input.is_complete()) return frame ? frame->payload : "";
      frame ? void(start += frame->size) : input.read_more();
    }
    throw settings_.limits.too_large("the message");
  }

  void decompress(const Framing* framing) {
    if (keeps_every_byte() && opened_.format != nullptr && opened_.format->is_binary) return;
    if (const Compression* compression = detect_compression(opened_.input, framing, settings_.limits)) {
      opened_.compression = compression;
      opened_.input = decompressed(std::move(opened_.input), *compression);
    }
  }

  TextHeader read_header() {
    constexpr size_t kLongest = size_t{64} << 10;
    for (Input& input = opened_.input;; input.read_more()) {
      TextHeader header = read_text_header(input.window().substr(0, kLongest));
      if (header.is_whole || input.is_complete() || input.window().size() >= kLongest) return header;
    }
  }

  // What was given with -s comes before what a header names.
  bool is_loaded(std::string_view type) const {
    const std::vector<std::string> loaded = opened_.schema->names().message_names(true);
    return std::any_of(loaded.begin(), loaded.end(),
                       [&](const std::string& name) { return has_suffix(name, absolute_name(type)); });
  }

  void choose_type(const TextHeader& header) {
    opened_.type = &MessageType::schemaless();
    if (settings_.raw) return;
    std::string package;
    if (!header.files.empty() && !is_loaded(settings_.type.empty() ? header.message : settings_.type)) {
      auto own = std::make_shared<Schema>();
      package = load_named_files(*own, header.files, path_, settings_.schemas, warnings_);
      opened_.schema = std::move(own);
    } else if (!std::all_of(header.imports.begin(), header.imports.end(), [this](const std::string& name) {
                 return opened_.schema->names().find_file(name) != nullptr;
               })) {
      auto own = std::make_shared<Schema>();
      Warnings given_before;
      load_schemas(*own, settings_.schemas, given_before);
      load_named_files(*own, header.imports, path_, settings_.schemas, warnings_);
      opened_.schema = std::move(own);
    }
    const Schema& schema = *opened_.schema;
    if (!settings_.type.empty()) {
      // Of the several types called Event, an event file holds TensorFlow's.
      const bool agrees = has_suffix(known_.type, settings_.type) && !is_loaded(settings_.type);
      opened_.type = &schema.message(agrees ? known_.type : settings_.type);
    } else if (!header.message.empty()) {
      opened_.header_type = header.message;
      const MessageType* in_package = schema.find_message(qualified(package, header.message));
      opened_.type = in_package != nullptr ? in_package : &schema.message(header.message);
    } else if (!known_.type.empty()) {
      opened_.type = &schema.message(known_.type);
      is_type_by_name_ = true;
    }
  }

  const Framing& detect_framing() {
    Input& input = opened_.input;
    const std::string_view start = input.peek(kFramingSignature);
    if (const Framing* framing = framing_by_signature(start)) return *framing;
    // A file with such a name and no signature is empty or damaged at its start, unless it is a lone message.
    if (known_.framing == nullptr) return kNoFraming;
    return !start.empty() && input.is_complete() && is_well_formed(start) ? kNoFraming : *known_.framing;
  }

  void choose_confluent_type() {
    if (opened_.has_type() || settings_.raw || settings_.schemas.paths.empty()) return;
    const FrameLabel label = read_confluent_header(opened_.input.read_all(settings_.limits)).label;
    opened_.type = &type_at_indexes(*opened_.schema, label.type_indexes, warnings_);
  }

  const std::string& path_;
  const InputSettings& settings_;
  OpenedInput& opened_;
  Warnings& warnings_;
  KnownFile known_;
  const Framing* declared_;
  TextHeader header_;
  bool is_type_by_name_ = false;
  bool follows_dialect_ = false;
};

}  // namespace

std::shared_ptr<const Schema> load_schema(const SchemaSources& sources, Reporter& reporter) {
  const auto schema = std::make_shared<Schema>();
  Warnings warnings;
  load_schemas(*schema, sources, warnings);
  reporter.warn_all(warnings.take());
  return schema;
}

OpenedInput open_input(InputSource source, const InputSettings& settings, const Format& to,
                       std::shared_ptr<const Schema> schema, Warnings& warnings) {
  OpenedInput opened = {
      .name = input_name(source.path), .input = std::move(source.input), .schema = std::move(schema)};
  Opener opener(source.path, settings, opened, warnings);
  opener.begin();
  opener.finish(to);
  return opened;
}

std::array<OpenedInput, 2> open_together(std::array<InputSource, 2> sources,
                                         const std::array<InputSettings, 2>& settings,
                                         const std::shared_ptr<const Schema>& schema, Warnings& warnings) {
  const auto unsettled = [&](InputSource& source) {
    return OpenedInput{.name = input_name(source.path), .input = std::move(source.input), .schema = schema};
  };
  std::array<OpenedInput, 2> inputs = {unsettled(sources[0]), unsettled(sources[1])};
  std::array<Opener, 2> openers = {Opener(sources[0].path, settings[0], inputs[0], warnings),
                                   Opener(sources[1].path, settings[1], inputs[1], warnings)};
  const auto on_side = [&](size_t side, auto step) {
    try {
      step(openers[side]);
    } catch (Error& error) {
      error.diagnostic().name_input(inputs[side].name);
      throw;
    }
    for (Warning& warning : warnings.pending()) {
      warning.diagnostic.name_input(inputs[side].name);
    }
  };
  std::array<Opener::Claim, 2> claims = {};
  for (const size_t side : {0, 1}) {
    on_side(side, [&](Opener& opener) {
      opener.begin();
      claims[side] = opener.claim();
    });
  }
  const size_t first = claims[1] > claims[0] ? 1 : 0;
  on_side(first, [&](Opener& opener) { opener.finish(kJsonFormat); });
  on_side(1 - first, [&](Opener& opener) {
    if (claims[0] != claims[1]) opener.follow(inputs[first]);
    opener.finish(kJsonFormat);
  });
  for (const size_t side : {0, 1}) {
    if (!inputs[side].has_type()) openers[side].adopt_type(inputs[1 - side]);
  }
  return inputs;
}

void require_readable_without_type(const OpenedInput& input, const InputSettings& settings) {
  if (input.has_type()) return;
  const auto refuse = [&](std::string cause) {
    throw Error({.cause = std::move(cause), .remedy = "name the message with --type", .input = input.name});
  };
  if (settings.ignore_unknown)
    refuse("without a type every field is unknown, so --ignore-unknown would drop them all");
  if (!input.format->holds_unknown_fields)
    refuse(format("{} has field names, and no type is given", input.format->description));
}

}  // namespace pbtool
