#include "pipeline/converter.h"

#include <algorithm>

#include "base/format.h"
#include "message/salvage.h"
#include "pipeline/diagnose.h"
#include "query/print_match.h"
#include "query/projection.h"

namespace pbtool {
namespace {

UnknownFields policy_of(const Job& job) {
  if (job.settings.input.ignore_unknown) return UnknownFields::kIgnore;
  return job.to.holds_unknown_fields ? UnknownFields::kKeep : UnknownFields::kReport;
}

// A parser's bytes are canonical already, and reframing promises to leave them alone.
bool copies_bytes(const Job& job) {
  if (!job.to.is_binary || !job.selectors.empty()) return false;
  return !job.input.format->is_binary ||
         (!job.settings.out_framing.empty() && !job.settings.input.ignore_unknown);
}

}  // namespace

Converter::Converter(const Job& job, Buffer& out)
    : job_(job),
      type_(*job.input.type),
      out_(out),
      reader_(*job.input.schema, job.settings.input.limits, policy_of(job), warnings_),
      printer_(job.to.printer(reader_, job.to.is_binary ? wire_ : out, job.print)),
      copies_bytes_(copies_bytes(job)) {
  const InputSettings& settings = job.settings.input;
  if (const auto make_parser = job.input.format->parser) {
    parser_ = make_parser(*job.input.schema, {settings.limits, settings.ignore_unknown, job.print.shape},
                          warnings_);
  }
  if (job.expansion) {
    nesting_ = job.expansion->nesting();
    reader_.use(nesting_);
  }
  if (&job.to == &kCsvFormat) csv_.emplace(reader_, job.selectors, job.print);
}

bool Converter::only_counts(const Job& job) {
  return job.settings.count && job.conditions.empty() && job.input.format->is_binary && job.is_stream();
}

bool Converter::convert(const Record& record) {
  const size_t earlier_warnings = warnings_.pending().size();
  const auto place_warnings = [&] {
    for (size_t i = earlier_warnings; i < warnings_.pending().size(); ++i)
      place(warnings_.pending()[i].diagnostic, record);
  };
  try {
    if (record.index != 0 && !job_.input.header_type.empty()) check_header(record);
    const bool passed = convert_wire(parser_ ? parser_->parse(type_, record.payload) : record.payload);
    if (reader_.tally().is_mostly_unknown()) check_type(record);
    place_warnings();
    return passed;
  } catch (Error& error) {
    if (error.fault() == Fault::kSystem) throw;
    place_warnings();
    place(error.diagnostic(), record);
    if (error.fault() == Fault::kMalformed && !parser_) {
      std::string found = explanation(record);
      if (found.empty() && job_.input.has_type() && is_well_formed(record.payload) &&
          error.diagnostic().remedy.empty()) {
        found = format("the outer fields are well-formed, so the data may be of another type than {}",
                       type_.full_name);
      }
      if (!found.empty()) error.diagnostic().remedy = std::move(found);
    }
    throw;
  }
}

void Converter::convert_salvaged(const Record& record) {
  Buffer readable;
  salvage(readable, reader_, type_, record.payload);
  convert_wire(readable.view());
  for (Warning& warning : warnings_.pending()) warning.diagnostic.offset.reset();
}

Value Converter::start(std::string_view wire) {
  return job_.expansion ? job_.expansion->start(reader_, nesting_, wire) : reader_.start(wire);
}

bool Converter::convert_wire(std::string_view wire) {
  const Value message =
      job_.expansion ? job_.expansion->unpack(reader_, nesting_, start(wire), expanded_) : start(wire);
  for (const Condition& condition : job_.conditions) {
    if (!condition.holds(reader_, type_, message)) return false;
  }
  if (job_.settings.count) {
    if (!parser_ && !job_.is_stream()) open_all(reader_, type_, message);
  } else if (copies_bytes_) {
    // Only parsing can show that unframed bytes are one message and not a stream whose framing went unsaid.
    if (!parser_ && !job_.is_stream()) open_all(reader_, type_, message);
    job_.out_framing.append(out_, wire, job_.label);
  } else if (job_.selectors.empty()) {
    emit(true, [&] {
      const std::optional<Identity>& identity = job_.input.identity;
      if (identity && &job_.to == &kTextFormat && !job_.print.protoc_style)
        out_.append(identity->text_header);
      printer_->print(type_, message);
    });
  } else {
    print_selected(message);
  }
  return true;
}

void Converter::print_selected(const Value& message) {
  if (csv_) return csv_->append(out_, type_, message);
  if (job_.selectors.size() == 1) {
    size_t matches = 0;
    return job_.selectors.front().find(reader_, type_, message, [&](const Match& match) {
      if (++matches == 2 && job_.to.is_binary && !job_.out_framing.holds_many) {
        fail("several values are selected, and unframed they would run together",
             "give --out-framing varint, or another");
      }
      emit(match.message != nullptr || match.map != nullptr, [&] { print_match(*printer_, match); });
    });
  }
  projected_.clear();
  project(projected_, reader_, type_, message, job_.selectors);
  const Reader::Tally tally = reader_.tally();
  emit(true, [&] { printer_->print(type_, start(projected_.view())); });
  reader_.tally() = tally;
}

template <typename Print>
void Converter::emit(bool is_message, Print print) {
  if (is_message) out_.append(job_.to.separator);
  wire_.clear();
  print();
  if (job_.to.is_binary) job_.out_framing.append(out_, wire_.view(), job_.label);
}

void Converter::check_header(const Record& record) const {
  const std::string named = read_text_header(record.payload).message;
  if (named.empty() || has_suffix(type_.full_name, named)) return;
  fail(format("this record's header names {}, but the first named {}", named, job_.input.header_type),
       "one input holds one type: give the others as files of their own");
}

void Converter::check_type(const Record& record) {
  const Subject subject = {Subject::kWrongType, &type_};
  if (parser_ || !job_.input.has_type() || job_.settings.input.ignore_unknown || !warnings_.is_new(subject))
    return;
  const Reader::Tally tally = reader_.tally();
  const std::string found = explanation(record);
  warnings_.add(subject,
                {.cause = format("most fields ({} of {}) are unknown to {}, so that may be the wrong --type",
                                 tally.unknown, tally.unknown + tally.known, type_.full_name),
                 .remedy = found.empty() ? "without --type, decode shows the fields by number" : found});
}

std::string Converter::explanation(const Record& record) const {
  const Trial trial(*job_.input.schema, type_, job_.settings.input.limits);
  if (!job_.is_stream()) return explain_failure(trial, record.payload, kNoFraming);
  // The wrong framing shows within the first few records, some of which it may find empty.
  constexpr uint64_t kFirstFew = 8;
  return record.index < kFirstFew ? explain_failure(trial, job_.sample(), *job_.input.framing) : "";
}

void Converter::explain(Error& error) const {
  if (error.fault() == Fault::kOther || !job_.input.format->is_binary) return;
  const Trial trial(*job_.input.schema, type_, job_.settings.input.limits);
  if (std::string found = explain_failure(trial, job_.sample(), *job_.input.framing); !found.empty()) {
    error.diagnostic().remedy = std::move(found);
  }
}

void Converter::place(Diagnostic& diagnostic, const Record& record) const {
  if (job_.is_stream() || record.index != 0) diagnostic.record = record.index;
  if (!parser_) {
    const bool is_rewritten = job_.selectors.size() > 1 || job_.settings.expand;
    const bool exact =
        diagnostic.offset && !record.is_copied && (!is_rewritten || reader_.is_reading(record.payload));
    if (exact) {
      diagnostic.offset = record.offset + record.header_size + *diagnostic.offset;
    } else {
      diagnostic.offset = job_.is_stream() ? std::optional(record.offset) : std::nullopt;
    }
    return;
  }
  diagnostic.offset.reset();  // it would be into bytes that the user never saw
  if (diagnostic.line == 0 && !diagnostic.record) return;
  if (diagnostic.line <= 1) diagnostic.column = std::max<uint64_t>(diagnostic.column, 1) + record.column - 1;
  diagnostic.line = std::max<uint64_t>(diagnostic.line, 1) + record.line - 1;
}

}  // namespace pbtool
