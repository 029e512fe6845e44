#include "framing/record_reader.h"

#include <utility>

#include "base/utf8.h"

namespace pbtool {

// Damaged bytes that are shown come before their error. Otherwise the error does not wait for their end.
RecordReader::Status RecordReader::next(Record& record) {
  if (std::exchange(has_warning_, false)) return Status::kWarning;
  if (std::exchange(is_fault_shown_, false)) faults_.pop_front();
  if (is_in_damage_ && (shows_damage() || faults_.empty())) {
    if (!pass_damage()) return Status::kNeedMore;
    if (shows_damage()) {
      record = damaged_;
      record.payload = faults_.front().diagnostic().cause;
      return Status::kRecord;
    }
  }
  is_fault_shown_ = !faults_.empty();
  if (is_fault_shown_) return Status::kDamage;
  if (has_given_up_) return Status::kEnd;
  try {
    return next_frame(record);
  } catch (const Error& error) {
    add_fault(error);
    return next(record);
  }
}

RecordReader::Status RecordReader::next_frame(Record& record) {
  while (std::optional<Frame> frame = framer_->next(input_.window(), input_.is_complete())) {
    record = {.payload = frame->payload,
              .frame = input_.window().substr(0, frame->size),
              .origin = {index_, input_.offset(), place_, frame->payload.size()},
              .header_size = static_cast<uint32_t>(frame->header.size()),
              .is_copied = frame->is_copied};
    if (frame->payload.size() > limits_.max_size && !input_.is_stable())
      throw too_large(limits_, "the message");
    // Nothing follows a payload that is all the rest, so a lone message is spared the count of its lines.
    if (input_.is_complete() && frame->payload.size() == input_.window().size()) {
      input_.consume(frame->size);
    } else {
      advance(frame->size);
    }
    if (frame->is_record) {
      ++index_;
      return Status::kRecord;
    }
    has_warning_ = !frame->warning.empty();
    if (has_warning_) warning_ = {.cause = std::move(frame->warning), .offset = record.origin.offset};
    if (on_damage_ == OnDamage::kShowEveryByte) {
      record = {.payload = "frame without a message",
                .frame = record.frame,
                .origin = record.origin,
                .kind = Record::kFraming,
                .is_copied = true};
      return Status::kRecord;
    }
    if (std::exchange(has_warning_, false)) return Status::kWarning;
  }
  return input_.is_complete() ? Status::kEnd : Status::kNeedMore;
}

void RecordReader::read_more() {
  constexpr size_t kLongestFraming = 16;
  try {
    if (damaged_bytes_.size() + input_.window().size() > limits_.max_size + kLongestFraming)
      throw too_large(limits_, is_in_damage_ ? "the input" : "the message");
    input_.read_more();
  } catch (const Error& error) {
    has_input_failed_ = true;
    add_fault(error);
  }
}

bool RecordReader::read(Record& record) {
  while (true) {
    const Status status = next(record);
    if (status == Status::kRecord || status == Status::kEnd) return status == Status::kRecord;
    if (status == Status::kDamage) throw Error(damage());
    if (status == Status::kNeedMore) read_more();
  }
}

void RecordReader::add_fault(Error error) {
  Diagnostic& diagnostic = error.diagnostic();
  // A second fault, met while the rest is read, has no frame to point at.
  if (!is_in_damage_ || !shows_damage()) {
    diagnostic.record = index_;
    if (is_text_) {
      diagnostic.line = place_.line;
      diagnostic.column = place_.column;
    } else {
      diagnostic.offset = input_.offset();
    }
  }
  faults_.push_back(std::move(error));
  if (std::exchange(is_in_damage_, true)) return;
  damaged_ = {.payload = {},
              .origin = {index_++, input_.offset(), place_},
              .kind = Record::kDamage,
              .is_copied = true};
  damaged_bytes_.clear();
}

// Returns whether the damage has ended, which may take several windows.
bool RecordReader::pass_damage() {
  const bool may_recover =
      !has_input_failed_ && (on_damage_ == OnDamage::kSkip || on_damage_ == OnDamage::kShowEveryByte);
  std::optional<Framer::Recovery> recovery;
  if (may_recover && !has_given_up_) recovery = framer_->recover(input_.window(), input_.is_complete());
  has_given_up_ = !recovery;
  if (has_given_up_ && shows_damage() && !input_.is_complete() && !has_input_failed_) return false;
  const std::string_view passed = input_.window().substr(0, recovery         ? recovery->skip
                                                            : shows_damage() ? SIZE_MAX
                                                                             : 0);
  is_in_damage_ = recovery && !recovery->found;
  if (shows_damage() && (is_in_damage_ || !damaged_bytes_.empty())) damaged_bytes_ += passed;
  damaged_.frame = damaged_bytes_.empty() ? passed : damaged_bytes_;
  bytes_lost_ += passed.size();
  advance(passed.size());
  return !is_in_damage_;
}

void RecordReader::advance(size_t size) {
  const std::string_view passed = input_.window().substr(0, size);
  // Each header's place follows from the one before, so without this every one would be a wait for memory.
  constexpr size_t kAhead = 4096;
  for (size_t at = kAhead; at < std::min(kAhead + std::min(size, kAhead), input_.window().size()); at += 64)
    __builtin_prefetch(input_.window().data() + at);
  if (is_text_) place_.pass(input_.offset() == 0 ? without_byte_order_mark(passed) : passed);
  input_.consume(size);
}

}  // namespace pbtool
