#include "pipeline/intake.h"

#include "base/format.h"
#include "format/text/raw.h"
#include "message/findings.h"
#include "pipeline/diagnose.h"

namespace pbtool {

Intake::Intake(const OpenedInput& input, const InputSettings& settings, UnknownFields unknown_fields,
               bool rewrites)
    : input_(input),
      settings_(settings),
      type_(*input.type),
      rewrites_(rewrites),
      reader_(*input.schema, settings.limits, unknown_fields, warnings_) {
  if (settings.raw && input.format == &kTextFormat) {
    parser_ = make_raw_parser(settings.limits);
  } else if (input.format->parser != nullptr)
    parser_ =
        input.format->parser(*input.schema,
                             {settings.limits, settings.ignore_unknown, input.shape(), settings.as_given,
                              input.is_stream() ? 1 : settings.threads, known_checks},
                             warnings_);
}

std::string_view Intake::wire_of(const Record& record) {
  if (record.index != 0 && input_.format == &kTextFormat && input_.has_type()) {
    const std::string named = read_text_header(record.payload).message;
    const bool is_other =
        !named.empty() && !has_suffix(type_.full_name, named) && named != input_.declared_type;
    if (is_other && !input_.header_type.empty()) {
      fail(format("this record's header names {}, but the first named {}", named, input_.header_type),
           "one input holds one type: give the others as files of their own");
    }
    if (const Subject subject = {Subject::kWrongType, &input_}; is_other && warnings_.is_new(subject))
      warnings_.add(subject, {.cause = format("this record's header names {}, but it is read as {}", named,
                                              type_.full_name)});
  }
  return parser_ ? parser_->parse(type_, record.payload) : record.payload;
}

void Intake::place_warnings(size_t first, const Record& record) {
  for (size_t i = first; i < warnings_.pending().size(); ++i)
    place(warnings_.pending()[i].diagnostic, record);
}

void Intake::explain(Error& error, const Record& record) const {
  place(error.diagnostic(), record);
  if (error.fault() != Fault::kMalformed || parser_) return;
  std::string found = explanation(record);
  if (found.empty() && input_.has_type() && is_well_formed(record.payload) &&
      error.diagnostic().remedy.empty())
    found = format("the outer fields are well-formed, so the data may be of another type than {}",
                   type_.full_name);
  if (!found.empty()) error.diagnostic().remedy = std::move(found);
}

void Intake::check_type(const Record& record) {
  const Subject subject = {Subject::kWrongType, &type_};
  if (parser_ || !input_.has_type() || settings_.ignore_unknown || !warnings_.is_new(subject)) return;
  Diagnostic warning = wrong_type_warning(type_, reader_.tally());
  if (std::string found = explanation(record); !found.empty()) warning.remedy = std::move(found);
  warnings_.add(subject, std::move(warning));
}

std::string Intake::explanation(const Record& record) const {
  const Trial trial(*input_.schema, type_, settings_.limits);
  if (!input_.is_stream()) return explain_failure(trial, record.payload, kNoFraming);
  // The wrong framing shows within the first few records, some of which it may find empty.
  constexpr uint64_t kFirstFew = 8;
  return record.index < kFirstFew ? explain_failure(trial, input_.sample(), *input_.framing) : "";
}

void Intake::explain(Error& error) const {
  if (error.fault() == Fault::kOther || !input_.format->is_binary) return;
  const Trial trial(*input_.schema, type_, settings_.limits);
  if (std::string found = explain_failure(trial, input_.sample(), *input_.framing); !found.empty()) {
    error.diagnostic().remedy = std::move(found);
  }
}

void Intake::place(Diagnostic& diagnostic, const Record& record) const {
  if (input_.is_stream() || record.index != 0) diagnostic.record = record.index;
  if (!parser_) {
    const bool exact =
        diagnostic.offset && !record.is_copied && (!rewrites_ || reader_.is_reading(record.payload));
    if (exact) {
      diagnostic.offset = record.offset + record.header_size + *diagnostic.offset;
    } else {
      diagnostic.offset = input_.is_stream() ? std::optional(record.offset) : std::nullopt;
    }
    return;
  }
  diagnostic.offset.reset();  // it would be into bytes that the user never saw
  if (diagnostic.line != 0 || diagnostic.record) record.place.shift(diagnostic);
}

}  // namespace pbtool
