#include "pipeline/opened_input.h"

#include <algorithm>

#include "base/format.h"
#include "base/utf8.h"
#include "format/text/header.h"
#include "framing/confluent.h"
#include "framing/k8s.h"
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

  void settle(const Format& to) {
    opened_.format = settings_.from.empty() ? format_by_extension(path_) : &format_named(settings_.from);
    if (opened_.format == nullptr && settings_.assume_binary) opened_.format = &kBinaryFormat;
    if (opened_.format != nullptr && !opened_.format->is_readable()) {
      fail(format("{} is only written, not read", opened_.format->description));
    }
    decompress(opened_.format == &kBinaryFormat || opened_.format == nullptr ? declared_ : nullptr);

    const bool may_be_text = opened_.format == nullptr || opened_.format == &kTextFormat;
    const TextHeader header = may_be_text ? read_header() : TextHeader();
    choose_type(header);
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
    if (opened_.format->is_binary) unwrap_etcd_value();
    opened_.framing = declared_ != nullptr        ? declared_
                      : opened_.format->is_binary ? &detect_framing()
                                                  : &kNoFraming;
    if (opened_.format->is_binary && opened_.framing == &kConfluentFraming) choose_confluent_type();
    identify(header, to);
  }

 private:
  // Neither a key's line nor a JSON object can be the start of a message or of an envelope.
  void unwrap_etcd_value() {
    Input& input = opened_.input;
    if (declared_ != nullptr && declared_ != &kEnvelopeFraming) return;
    if (input.peek(1).starts_with('/')) input.consume(etcd_key_size(input.read_all(settings_.limits)));
    if (input.window().starts_with('k')) refuse_encrypted(input.peek(kFramingSignature));
    const bool may_be_json =
        settings_.from.empty() && !settings_.raw && !opened_.has_type() && input.window().starts_with('{');
    if (may_be_json && is_plain_text(input.read_all(settings_.limits))) opened_.format = &kJsonFormat;
  }

  void identify(const TextHeader& header, const Format& to) {
    for (const Dialect* dialect : all_dialects()) {
      if (dialect->identify == nullptr) continue;
      opened_.identity = dialect->identify(
          {*opened_.schema, settings_.limits, *opened_.format, *opened_.framing, header,
           opened_.has_type() || settings_.raw ? opened_.type : nullptr, settings_.dialect == dialect->name,
           to.is_binary, [this] { return first_record(); }});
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
    if (const Compression* compression = detect_compression(opened_.input, framing, settings_.limits)) {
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
    opened_.type = &type_at_indexes(*opened_.schema, label.type_indexes);
  }

  const std::string& path_;
  const InputSettings& settings_;
  OpenedInput& opened_;
  Warnings& warnings_;
  KnownFile known_;
  const Framing* declared_;
};

}  // namespace

OpenedInput open_input(const std::string& path, const InputSettings& settings, const Format& to,
                       std::shared_ptr<const Schema> schema, Warnings& warnings) {
  OpenedInput opened = {
      .name = input_name(path), .input = Input::open(path, settings.follow), .schema = std::move(schema)};
  Opener(path, settings, opened, warnings).settle(to);
  return opened;
}

}  // namespace pbtool
