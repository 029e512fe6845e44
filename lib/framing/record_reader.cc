#include "framing/record_reader.h"

#include "base/utf8.h"

namespace pbtool {

RecordReader::Status RecordReader::next(Record& record) {
  if (recovering_ && !skip_damage()) return Status::kNeedMore;
  try {
    while (std::optional<Frame> frame = framer_->next(input_.window(), input_.is_complete())) {
      record = {frame->payload,   index_, input_.offset(), static_cast<uint32_t>(frame->header.size()),
                frame->is_copied, place_};
      if (frame->payload.size() > limits_.max_size && !input_.is_stable())
        throw limits_.too_large("the message");
      if (!frame->warning.empty()) warning_ = {.cause = std::move(frame->warning), .offset = input_.offset()};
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
      if (warning_.offset == record.offset) return Status::kWarning;
    }
    return input_.is_complete() ? Status::kEnd : Status::kNeedMore;
  } catch (Error& error) {
    place(error.diagnostic());
    throw;
  }
}

void RecordReader::read_more() {
  constexpr size_t kLongestFraming = 16;
  try {
    if (input_.buffered() > limits_.max_size + kLongestFraming) throw limits_.too_large("the message");
    input_.read_more();
  } catch (Error& error) {
    input_failed_ = true;
    place(error.diagnostic());
    throw;
  }
}

bool RecordReader::read(Record& record, const std::function<void()>& before_waiting, Warnings* warnings) {
  while (true) {
    const Status status = next(record);
    if (status == Status::kRecord || status == Status::kEnd) return status == Status::kRecord;
    if (status == Status::kWarning && warnings != nullptr) warnings->add({}, warning_);
    if (status != Status::kNeedMore) continue;
    if (before_waiting && !input_.is_ready()) before_waiting();
    read_more();
  }
}

bool RecordReader::recover() {
  if (input_failed_) return false;
  const std::optional<Framer::Recovery> recovery = framer_->recover(input_.window(), input_.is_complete());
  if (!recovery) return false;
  if (!recovering_) ++index_;
  advance(recovery->skip);
  bytes_lost_ += recovery->skip;
  recovering_ = !recovery->found;
  return true;
}

bool RecordReader::skip_damage() {
  recover();
  return !recovering_;
}

void RecordReader::advance(size_t size) {
  const std::string_view passed = input_.window().substr(0, size);
  if (is_text_) place_.pass(input_.offset() == 0 ? without_byte_order_mark(passed) : passed);
  input_.consume(size);
}

void RecordReader::place(Diagnostic& diagnostic) const {
  diagnostic.record = index_;
  if (is_text_) {
    diagnostic.line = place_.line;
    diagnostic.column = place_.column;
  } else {
    diagnostic.offset = input_.offset();
  }
}

}  // namespace pbtool
