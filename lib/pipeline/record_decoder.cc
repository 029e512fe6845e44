#include "pipeline/record_decoder.h"

#include "base/format.h"
#include "base/threads.h"
#include "ecosystem/classifier.h"
#include "input/detect.h"
#include "input/diagnose.h"
#include "message/findings.h"
#include "schema/name.h"

namespace pbtool {

void open_record(Record& record, const ProbedInput& input, const Limits& limits, Buffer& scratch) {
  if (input.format->is_binary && input.is_stream() && (input.type.is_known() || !input.has_keys())) {
    if (const std::optional<std::string> plain = unpack_record(record.payload, limits)) {
      scratch.clear();
      scratch.append(*plain);
      record.detach(scratch.view());
      record.is_lasting = false;
    }
  }
  if (input.classifier != nullptr) input.classifier->classify(record);
}

void place_in_input(Diagnostic& diagnostic, const ProbedInput& input, const Record& record, bool is_within) {
  const Origin& origin = record.origin;
  if (input.is_stream() || origin.index != 0) diagnostic.record = origin.index;
  if (origin.entry != nullptr) diagnostic.key = origin.entry->key;
  if (!input.format->is_binary) {
    diagnostic.offset.reset();  // it would be into bytes that the user never saw
    if (diagnostic.line != 0 || diagnostic.record) origin.place.shift(diagnostic);
    return;
  }
  diagnostic.line = diagnostic.column = 0;
  if (input.framing->encoding != nullptr) {
    diagnostic.offset.reset();
    origin.place.shift(diagnostic);
  } else if (diagnostic.offset && is_within && !record.is_copied && !record.is_detached) {
    diagnostic.offset = origin.offset + record.header_size + *diagnostic.offset;
  } else {
    diagnostic.offset = input.is_stream() ? std::optional(origin.offset) : std::nullopt;
  }
}

RecordDecoder::RecordDecoder(const ProbedInput& input, const RecordType& type, const ReadOptions& options,
                             bool holds_unknown_fields, bool rewrites)
    : input_(input),
      type_(type),
      options_(options),
      rewrites_(rewrites),
      reader_(*type.schema, options.limits,
              options.unknown_fields(holds_unknown_fields && !type.is_json_only), warnings_),
      parser_(input.make_parser(type, options, input.is_stream() ? 1 : thread_count(options.threads),
                                warnings_)) {}

std::string_view RecordDecoder::wire_of(const Record& record) {
  if (!parser_) return record.payload;
  if (record.origin.index != 0 && input_.format_of(type_).has_comment_header && type_.is_known())
    check_header(record);
  return parser_->parse(*type_.message, record.payload);
}

void RecordDecoder::check_header(const Record& record) {
  const std::string named = read_text_header(record.payload).message;
  if (named.empty() || has_suffix(type_.message->full_name, named) || named == input_.header.message) return;
  if (input_.type_source == InputDescription::kHeader) {
    fail(format("this record's header names {}, but the first named {}", named, input_.header.message),
         "one input holds one type: give the others as files of their own");
  }
  if (const Subject subject = {Subject::kOncePerInput, &input_.header}; warnings_.is_new(subject))
    warnings_.add(subject, {.cause = format("this record's header names {}, but it is read as {}", named,
                                            type_.message->full_name)});
}

void RecordDecoder::check_type(const Record& record) {
  const Subject subject = {Subject::kWrongType, type_.message};
  if (parser_ || !type_.is_known() || options_.ignore_unknown || !warnings_.is_new(subject)) return;
  Diagnostic warning = wrong_type_warning(*type_.message, reader_.tally());
  add_reason(warning, record);
  warnings_.add(subject, std::move(warning));
}

void RecordDecoder::explain(Error& error, const Record& record) const {
  Diagnostic& diagnostic = error.diagnostic();
  place(diagnostic, record);
  if (error.fault() != Fault::kMalformed || parser_) return;
  add_reason(diagnostic, record);
  if (diagnostic.remedy.empty() && type_.is_known() && is_well_formed(record.payload))
    diagnostic.remedy = format("the outer fields are well-formed, so the data may be of another type than {}",
                               type_.message->full_name);
}

// The wrong framing shows within the first few records, some of which it may find empty.
void RecordDecoder::add_reason(Diagnostic& diagnostic, const Record& record) const {
  constexpr uint64_t kFirstFew = 8;
  const FormatProbe probe(*type_.schema, *type_.message, options_.limits);
  if (!input_.is_stream()) return add_explanation(diagnostic, probe, record.payload, kNoFraming);
  if (record.origin.index < kFirstFew) add_explanation(diagnostic, probe, input_.sample(), *input_.framing);
}

void RecordDecoder::place_warnings(const Record& record) {
  for (Warning& warning : warnings_.pending()) place(warning.diagnostic, record);
}

void RecordDecoder::place(Diagnostic& diagnostic, const Record& record) const {
  place_in_input(diagnostic, input_, record, !parser_ && (!rewrites_ || reader_.is_reading(record.payload)));
}

}  // namespace pbtool
