#include "pipeline/converter.h"

#include "base/format.h"
#include "base/utf8.h"
#include "format/text/raw.h"
#include "format/text/splitter.h"
#include "message/salvage.h"
#include "query/print_match.h"
#include "query/projection.h"

namespace pbtool {
namespace {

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
      intake_(job.input, job.settings.input, job.settings.input.unknown_fields(job.to.holds_unknown_fields),
              job.selectors.size() > 1 || job.expansion || job.hidden_values),
      reader_(intake_.reader()),
      printer_(job.to.printer(reader_, job.to.is_binary ? wire_ : out, job.print)),
      copies_bytes_(copies_bytes(job)) {
  if (job.expansion) {
    nesting_ = job.expansion->nesting();
    reader_.use(&nesting_);
  }
  if (job.hidden_values) hidden_nesting_ = job.hidden_values->nesting();
  if (&job.to == &kCsvFormat) csv_.emplace(reader_, job.selectors, job.print);
}

bool Converter::only_counts(const Job& job) {
  return job.settings.count && job.settings.where.empty() && job.input.format->is_binary && job.is_stream();
}

bool Converter::convert(const Record& record) {
  bool passed = false;
  intake_.take(record, [&](std::string_view wire) {
    if (job_.is_raw_text()) {
      passed = check_and_print_raw(record, wire);
    } else if (job_.settings.input.raw && copies_bytes_ && !job_.input.format->is_binary &&
               is_unframed(record.payload)) {
      out_.append(wire);
      passed = true;
    } else {
      passed = convert_wire(wire);
      if (passed) warn_of_comments(record);
    }
  });
  return passed;
}

bool Converter::check_and_print_raw(const Record& record, std::string_view wire) {
  reader_.start(wire);
  open_all(reader_, type_, Value::of(raw_fields_in(wire)));
  start_raw_record(record.index);
  print_raw(out_, wire, reader_.limits().max_depth);
  return true;
}

// A framing that was detected has to be named, for encode to put it back.
void Converter::start_raw_record(uint64_t index) {
  out_.append(job_.to.separator);
  if (index == 0 && job_.is_stream() && job_.settings.input.framing.empty())
    out_.append(format("# framing: {}\n", job_.input.framing->name));
}

void Converter::convert_unframed(uint64_t index, std::string_view rest) {
  start_raw_record(index);
  print_unframed(out_, rest);
}

void Converter::convert_salvaged(const Record& record) {
  if (job_.is_raw_text()) {
    start_raw_record(record.index);
    return print_raw(out_, record.payload, reader_.limits().max_depth);
  }
  if (job_.settings.shows_damage)
    return emit(true, [&] { printer_->print(type_, reader_.start(record.payload)); });
  Buffer readable;
  salvage(readable, reader_, type_, record.payload);
  convert_wire(readable.view());
  for (Warning& warning : intake_.warnings().pending()) warning.diagnostic.offset.reset();
}

Value Converter::start(std::string_view wire) {
  return job_.expansion ? job_.expansion->start(reader_, nesting_, wire) : reader_.start(wire);
}

void Converter::warn_of_comments(const Record& record) {
  if (&job_.to != job_.input.format || job_.to.find_comment == nullptr || !job_.selectors.empty() ||
      job_.settings.count)
    return;
  // These are printed again.
  std::string_view text = without_byte_order_mark(record.payload);
  const std::string_view header =
      job_.input.identity && !job_.print.protoc_style ? job_.input.identity->text_header : kLoneEmptyRecord;
  if (text.starts_with(header)) text.remove_prefix(header.size());
  const size_t at = job_.to.find_comment(text);
  const Subject subject = {Subject::kOther, &job_.input};
  if (at == std::string_view::npos || !intake_.warnings().is_new(subject)) return;
  Diagnostic warning = {.cause = job_.input.header_type.empty()
                                     ? "comments are left out"
                                     : "comments are left out, and with them the header that names the type"};
  set_position(warning, without_byte_order_mark(record.payload), text.data() + at);
  intake_.warnings().add(subject, std::move(warning));
}

// A path steps over unknown fields without a word, which hides that the type is wrong.
void Converter::warn_of_other_type(bool has_found_something) {
  const Subject subject = {Subject::kWrongType, &type_};
  const std::string_view other = job_.input.other_type;
  if (reader_.tally().unknown == 0 || (has_found_something && other.empty()) ||
      reader_.tally().is_mostly_unknown() || job_.settings.input.ignore_unknown || !job_.input.has_type() ||
      !reader_.should_warn(subject))
    return;
  reader_.warn(
      subject,
      {.cause = format("{}fields that are unknown to {} were passed over, so that may be the wrong type",
                       has_found_something ? "" : "nothing is selected here, but ", type_.full_name),
       .remedy = other.empty() ? "pbtool guess finds the types that fit"
                               : format("such a file may also hold {}, for which give --type {}", other,
                                        last_part(other))});
}

bool Converter::passes_hidden_conditions(std::string_view wire) {
  const Expansion& expansion = *job_.hidden_values;
  const std::unique_ptr<Reader, std::function<void(Reader*)>> restore(
      &reader_, [used = reader_.nesting()](Reader* reader) { reader->use(used); });
  reader_.use(&hidden_nesting_);
  const Value message =
      expansion.unpack(reader_, hidden_nesting_, expansion.start(reader_, hidden_nesting_, wire), expanded_);
  return std::all_of(job_.hidden_conditions.begin(), job_.hidden_conditions.end(),
                     [&](const Condition& condition) { return condition.holds(reader_, type_, message); });
}

bool Converter::convert_wire(std::string_view wire) {
  if (job_.hidden_values && !passes_hidden_conditions(wire)) return false;
  const Value message =
      job_.expansion ? job_.expansion->unpack(reader_, nesting_, start(wire), expanded_) : start(wire);
  for (const Condition& condition : job_.conditions) {
    const bool holds = condition.holds(reader_, type_, message);
    warn_of_other_type(true);
    if (!holds) return false;
  }
  if (job_.settings.count) {
    if (job_.input.format->is_binary && !job_.is_stream()) open_all(reader_, type_, message);
  } else if (copies_bytes_) {
    // Only parsing can show that unframed bytes are one message and not a stream whose framing went unsaid.
    if (job_.input.format->is_binary && !job_.is_stream()) open_all(reader_, type_, message);
    job_.out_framing.append(out_, wire, job_.label);
  } else if (job_.selectors.empty()) {
    if (!job_.input.has_type() && !job_.to.holds_unknown_fields) open_all(reader_, type_, message);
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
  if (csv_) {
    csv_->append(out_, type_, message);
    return warn_of_other_type(true);
  }
  if (job_.selectors.size() == 1) {
    size_t matches = 0;
    job_.selectors.front().find(reader_, type_, message, [&](const Match& match) {
      if (++matches == 2 && job_.to.is_binary && !job_.out_framing.holds_many) {
        fail("several values are selected, and unframed they would run together",
             "give --out-framing varint, or another");
      }
      emit(match.message != nullptr || match.map != nullptr, [&] { print_match(*printer_, match); });
    });
    return warn_of_other_type(matches != 0);
  }
  projected_.clear();
  project(projected_, reader_, type_, message, job_.selectors);
  warn_of_other_type(!projected_.empty());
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

}  // namespace pbtool
