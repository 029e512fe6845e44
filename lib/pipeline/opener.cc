#include "pipeline/opener.h"

#include <algorithm>

#include "base/format.h"
#include "base/source_text.h"
#include "base/utf8.h"
#include "format/text/raw.h"
#include "framing/confluent.h"
#include "pipeline/detect.h"
#include "pipeline/diagnose.h"
#include "schema/names.h"
#include "schema/type_indexes.h"
#include "wire/cursor.h"

namespace pbtool {
namespace {

// Of bytes that start with a brace, which is also the tag of group 15.
bool is_json_object(std::string_view bytes) {
  const std::string_view members = trim(bytes.substr(1));
  return (members.starts_with('"') || members.starts_with('}')) && !has_control_bytes(bytes);
}

}  // namespace

Opener::Opener(const std::string& path, const InputSettings& settings, OpenedInput& opened,
               Warnings& warnings)
    : path_(path),
      settings_(settings),
      opened_(opened),
      warnings_(warnings),
      known_(known_file(path)),
      declared_(settings.framing.empty() ? nullptr : &framing_named(settings.framing)) {}

void Opener::begin() {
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

Opener::Claim Opener::claim() {
  if (sign() == Sign::kInValue || sign() == Sign::kInStream) return kInEnvelope;
  if (opened_.has_type() && !is_type_by_name_) return kStated;
  if (has_manifest()) return kInManifest;
  return opened_.has_type() ? kByName : kNone;
}

void Opener::follow(const OpenedInput& other) {
  if (other.identity && has_manifest()) {
    follows_dialect_ = true;
  } else if (other.has_type() && claim() <= kByName) {
    adopt_type(other);
  }
}

void Opener::adopt_type(const OpenedInput& other) {
  opened_.schema = other.schema;
  opened_.type = other.type;
  if (other.identity && other.identity->is_json_only) opened_.identity = other.identity;
}

void Opener::finish(const Format& to) {
  // Short raw text is often well-formed as binary too, and with no type nothing speaks against that.
  if (opened_.format == nullptr && settings_.raw && starts_as_raw_text(opened_.input.peek(kFramingSignature)))
    opened_.format = &kTextFormat;
  if (opened_.format == nullptr) {
    opened_.format = &detect_format(opened_.input, {*opened_.schema, *opened_.type, settings_.limits},
                                    declared_ != nullptr);
  }
  if (!opened_.format->is_binary) refuse_wide_encoding(opened_.input.window());
  if (opened_.format->armor != nullptr) take_off_armor(*opened_.format->armor);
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
  try {
    if (!keeps_every_byte() || !opened_.format->is_binary) identify(header_, to);
  } catch (Error& error) {
    if (error.fault() == Fault::kMalformed && opened_.format->is_binary) explain(error.diagnostic());
    throw;
  }
  if (opened_.format == &kTextFormat) opened_.declared_type = header_.message;
  if (opened_.input.is_stable()) {
    opened_.file = opened_.input.window();
  } else if (opened_.is_stream()) {
    opened_.piped_start = opened_.input.window();
  }
}

bool Opener::keeps_every_byte() const { return settings_.keeps_every_byte && settings_.framing.empty(); }

// Damage is left for the reader of records, which knows its place.
Sign Opener::sign() {
  if (opened_.input.window().size() < kSignSample) opened_.input.read_until_fault({.max_size = kSignSample});
  return find_sign(opened_.input.window().substr(0, kSignSample));
}

bool Opener::has_manifest() {
  return opened_.format != &kTextFormat && (sign() == Sign::kInText || sign() == Sign::kInYaml);
}

void Opener::take_off_armor(const Armor& armor) {
  if (settings_.follow || (declared_ != nullptr && declared_->holds_many)) {
    opened_.input = armor.decoded(std::move(opened_.input));
  } else {
    const std::string_view text = opened_.input.read_all(settings_.limits);
    std::string bytes = armor.decode(text);
    if (declared_ == nullptr && has_message_per_line(text, armor, *opened_.type)) {
      fail("each line is a message, and read as one they would merge",
           "give pbtool one line at a time or, if they are the parts of one message, give --framing none");
    }
    opened_.input = Input::of(std::move(bytes));
  }
  decompress(declared_);
}

void Opener::take_off_wrapping() {
  if (declared_ != nullptr && declared_ != &kEnvelopeFraming) return;
  const bool may_be_json = unwrap(opened_.input, settings_.limits) == Content::kJson &&
                           settings_.reads_stored_json && settings_.from.empty() && !settings_.raw &&
                           !opened_.has_type();
  if (may_be_json && is_json_object(opened_.input.read_all(settings_.limits))) opened_.format = &kJsonFormat;
}

void Opener::identify(const TextHeader& header, const Format& to) {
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

// Of a fault in the frame around a lone message.
void Opener::explain(Diagnostic& fault) const {
  if (fault.offset) *fault.offset += opened_.input.offset();
  const Trial trial(*opened_.schema, MessageType::schemaless(), settings_.limits);
  if (std::string found = explain_failure(trial, opened_.input.window(), *opened_.framing); !found.empty())
    fault.remedy = std::move(found);
}

std::string_view Opener::first_record() {
  Input& input = opened_.input;
  if (opened_.format->is_binary) return input.read_all(settings_.limits);
  const std::unique_ptr<Framer> splitter = opened_.format->splitter(settings_.limits);
  for (size_t start = 0; input.window().size() <= settings_.limits.max_size || input.is_complete();) {
    const std::optional<Frame> frame = splitter->next(input.window().substr(start), input.is_complete());
    if (frame ? frame->is_record : input.is_complete()) return frame ? frame->payload : "";
    if (frame) {
      start += frame->size;
    } else {
      input.read_more();
    }
  }
  throw settings_.limits.too_large("the message");
}

void Opener::decompress(const Framing* framing) {
  if (keeps_every_byte() && opened_.format != nullptr && opened_.format->is_binary) return;
  if (const Compression* compression = detect_compression(opened_.input, framing, settings_.limits)) {
    opened_.compression = compression;
    opened_.input = decompressed(std::move(opened_.input), *compression);
  }
}

TextHeader Opener::read_header() {
  constexpr size_t kLongest = size_t{64} << 10;
  for (Input& input = opened_.input;; input.read_more()) {
    TextHeader header = read_text_header(input.window().substr(0, kLongest));
    if (header.is_whole || input.is_complete() || input.window().size() >= kLongest) return header;
  }
}

// What was given with -s comes before what a header names.
bool Opener::is_loaded(std::string_view type) const {
  const std::vector<std::string> loaded = opened_.schema->names().message_names(true);
  return std::any_of(loaded.begin(), loaded.end(),
                     [&](const std::string& name) { return has_suffix(name, absolute_name(type)); });
}

void Opener::choose_type(const TextHeader& header) {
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
    opened_.other_type = known_.other_type;
  }
}

const Framing& Opener::detect_framing() {
  Input& input = opened_.input;
  const std::string_view start = input.peek(kFramingSignature);
  if (const Framing* framing = framing_by_signature(start)) return *framing;
  // A file with such a name and no signature is empty or damaged at its start, unless it is a lone message.
  if (known_.framing == nullptr) return kNoFraming;
  return !start.empty() && input.is_complete() && is_well_formed(start) ? kNoFraming : *known_.framing;
}

void Opener::choose_confluent_type() {
  if (opened_.has_type() || settings_.raw || settings_.schemas.paths.empty()) return;
  const FrameLabel label = read_confluent_header(opened_.input.read_all(settings_.limits)).label;
  opened_.type = &type_at_indexes(*opened_.schema, label.type_indexes, warnings_);
}

}  // namespace pbtool
