// The second half of a probe: the format, the framing, and the type if only the content names it.

#include "base/format.h"
#include "base/source_text.h"
#include "ecosystem/classifier.h"
#include "ecosystem/container.h"
#include "format/csv/table.h"
#include "format/json/lexer.h"
#include "input/detect.h"
#include "input/diagnose.h"
#include "input/first_records.h"
#include "input/probe.h"
#include "wire/cursor.h"

namespace pbtool {
namespace {

const Format& format_by_content(const InputDescription& input, Input& bytes, const ReadOptions& options) {
  // Short raw text is often well-formed as binary too, and with no type nothing speaks against that.
  if (options.raw && starts_as_raw_text(bytes.peek(kFramingSignature))) return kTextFormat;
  const Format& found = detect_format(bytes, {*input.type.schema, *input.type.message, options.limits},
                                      !options.framing.empty());
  const bool may_be_table =
      (input.type.is_known() || options.dialect == kFlatDialect) && &found == &kTextFormat;
  return may_be_table && starts_as_csv(bytes.window()) ? kCsvFormat : found;
}

void read_table_header(InputDescription& input, Input& bytes, const Limits& limits, Warnings& warnings) {
  for (;; bytes.read_more()) {
    if (std::optional<CsvHeader> header = read_csv_header(bytes.window(), bytes.is_complete(), warnings)) {
      if (header->names.empty())
        warnings.add({}, {.cause = "there is no CSV in it, so it is read as no records"});
      return void(input.table = std::make_shared<const CsvHeader>(std::move(*header)));
    }
    if (bytes.window().size() > limits.max_size) throw too_large(limits, "the message");
    // Each try starts from the top, so a long row is given more at a time.
    if (bytes.window().size() > kReadSize) bytes.peek(2 * bytes.window().size());
  }
}

// A lone message is decoded at once, so that its lines can be checked.
Input decoded(Input& text, const InputDescription& input, const Framing* declared,
              const ReadOptions& options) {
  const TextEncoding& encoding = *input.format->encoding;
  if (options.follow || (declared != nullptr && declared->holds_many))
    return encoding.decoded(std::move(text));
  std::string bytes = encoding.decode(text.read_all(options.limits));
  if (declared == nullptr && has_message_per_line(text.window(), encoding, *input.type.message)) {
    fail("each line is a message, and read as one they would merge",
         "give --framing lines or, if they are the parts of one message, --framing none");
  }
  return Input::of(std::move(bytes));
}

void look_for_stored_value(InputDescription& input, Input& bytes, const Framing* declared,
                           const ReadOptions& options) {
  const std::optional<StoredValue> stored =
      ask_ecosystems(&Ecosystem::find_stored_value, bytes, declared, options.limits);
  if (!stored) return;
  input.prefix = bytes.window().substr(0, stored->prefix_size);
  input.prefix_name = stored->prefix_name;
  const bool may_be_json = stored->may_be_json && options.reads_stored_json && options.from.empty() &&
                           !options.raw && !input.type.is_known();
  if (may_be_json && starts_as_json_object(bytes.read_all(options.limits).substr(stored->prefix_size)))
    input.format = &kJsonFormat;
}

const Framing& framing_by_content(const InputDescription& input, Input& bytes) {
  const std::string_view start =
      bytes.peek(input.prefix.size() + kFramingSignature).substr(input.prefix.size());
  if (const Framing* framing = framing_by_signature(start)) return *framing;
  // A file with such a name and no signature is empty or damaged at its start, unless it is a lone message.
  const Framing* by_name = known_file(input.path).framing;
  return by_name == nullptr || (!start.empty() && bytes.is_complete() && is_well_formed(start)) ? kNoFraming
                                                                                                : *by_name;
}

// One that identifies itself, unless its bytes have to be kept or another framing is declared.
const Framing* container_in(const InputDescription& input, Input& bytes, const Framing* declared,
                            const ReadOptions& options) {
  if (declared != nullptr && declared->container != nullptr && !options.framing_may_yield) return declared;
  if (declared != nullptr ? !options.framing_may_yield : options.keeps_every_byte) return nullptr;
  if (input.format != nullptr && input.format != &kBinaryFormat && input.format != &kJsonFormat)
    return nullptr;
  for (const Framing* framing : all_containers()) {
    if (framing->container->recognise(bytes, *input.type.message)) return framing;
  }
  return nullptr;
}

void describe_container(InputDescription& input, const Framing& framing, const ReadOptions& options) {
  input.format = &kBinaryFormat;
  if (input.type_source != InputDescription::kOption) input.type = {input.type.schema};
  if (const std::string_view own = framing.container->type;
      !own.empty() && !input.type.is_known() && !options.raw)
    input.type.message = &input.type.schema->message(own);
  if (options.follow) fail(format("--follow needs a stream, and this is {}", framing.description));
}

// Asks each ecosystem whether the input is its own. Returns the framing that goes with the type then.
const Framing& identify(InputDescription& input, Input& bytes, const ReadOptions& options) {
  RecordType& type = input.type;
  FirstRecords records(input, bytes, options);
  try {
    for (const Ecosystem* ecosystem : all_ecosystems()) {
      if (ecosystem->identify == nullptr ||
          (input.forced_dialect != nullptr && input.forced_dialect != ecosystem))
        continue;
      std::optional<Identity> identity =
          ecosystem->identify({*type.schema, options.limits, *input.format, *input.framing, input.header,
                               type.is_known() || options.raw ? type.message : nullptr,
                               input.type_source == InputDescription::kOption || options.raw,
                               input.forced_dialect == ecosystem, [&] { return records.first(); },
                               [&](const MessageSample& sample) { records.for_each_message(sample); },
                               type.schema, options.shape_request, input.peer_type});
      if (!identity) continue;
      const auto complete = [schema = type.schema, owner = identity->names_own_type ? ecosystem : nullptr,
                             is_plain = options.dialect == "proto"](RecordType& each) {
        each.schema = schema;
        each.ecosystem = owner;
        if (is_plain && !each.is_json_only) each.shape = nullptr;
      };
      complete(identity->type);
      identity->type.attributes.merge(type.attributes);
      type = std::move(identity->type);
      input.classifier = std::move(identity->classifier);
      input.types_may_differ = input.classifier != nullptr;
      if (input.classifier != nullptr) input.classifier->complete = complete;
      return *identity->framing;
    }
    return *input.framing;
  } catch (Error& error) {
    // The fault is in the frame around a lone message.
    if (error.fault() != Fault::kMalformed || !input.format->is_binary) throw;
    if (error.diagnostic().offset) *error.diagnostic().offset += input.prefix.size();
    add_explanation(error.diagnostic(), {*type.schema, MessageType::schemaless(), options.limits},
                    bytes.window().substr(input.prefix.size()), *input.framing);
    throw;
  }
}

}  // namespace

InputDescription probe_content(InputDescription input, Input& bytes, const ReadOptions& options,
                               Warnings& warnings) {
  naming_input(input.name, warnings, [&] {
    const Framing* declared = options.framing.empty() ? nullptr : &framing_named(options.framing);
    const bool keeps_wrapping = options.keeps_every_byte && declared == nullptr;
    if (const Framing* container = container_in(input, bytes, declared, options)) {
      describe_container(input, *container, options);
      declared = container;
    }
    if (options.history &&
        (declared == nullptr || declared->container == nullptr || !declared->container->has_history))
      fail("--history needs a store that keeps revisions, and this is none");
    if (input.format == nullptr) input.format = &format_by_content(input, bytes, options);
    if (declared != nullptr && declared->container != nullptr && !input.format->is_binary) declared = nullptr;
    if (declared != nullptr && input.format->is_binary)
      declared = &framing_in(*declared, input.format->encoding, "--from");
    const bool has_lines = declared != nullptr && declared->encoding != nullptr;
    if (!input.format->is_binary || has_lines)
      refuse_wide_encoding(has_lines ? bytes.peek(4) : bytes.window());
    if (input.format->is_table) read_table_header(input, bytes, options.limits, warnings);
    if (input.format->encoding != nullptr && !has_lines) {
      bytes = decoded(bytes, input, declared, options);
      decompress(input, bytes, declared, options, Layer::kInsideEncoding);
    }
    if (options.framing_may_yield && declared != nullptr &&
        framing_by_signature(bytes.peek(kFramingSignature)) != nullptr)
      declared = nullptr;
    if (input.format->is_binary && !keeps_wrapping) look_for_stored_value(input, bytes, declared, options);
    if (const auto named = input.header.others.find("framing");
        options.raw && declared == nullptr && named != input.header.others.end())
      declared = &framing_named(named->second);

    const bool is_binary = input.format->is_binary;
    input.framing = declared != nullptr ? declared
                    : is_binary         ? &framing_by_content(input, bytes)
                                        : &kNoFraming;
    if (is_binary && options.follow && !input.is_stream())
      fail("--follow needs records, since one message is not whole until the file ends",
           "give their --framing");
    if (is_binary && input.framing->read_header != nullptr) {
      bytes.peek_until_fault(kSignatureSample);
      input.framing->read_header(bytes.window(), input.type,
                                 !input.type.is_known() && !options.raw && !options.schemas.paths.empty(),
                                 warnings);
    }
    if (keeps_wrapping && !input.is_stream()) input.framing = &kNoFraming;
    if (!keeps_wrapping || !is_binary) {
      const Framing& framing = identify(input, bytes, options);
      if (declared == nullptr) input.framing = &framing;
    }
    // This throws for a header that does not fit the type.
    if (input.table != nullptr && input.type.is_known()) input.make_parser(input.type, options, 1, warnings);
    if (options.raw && input.format == &kTextFormat) input.format = &kRawTextFormat;
    bytes.consume(input.prefix.size());
  });
  return input;
}

}  // namespace pbtool
