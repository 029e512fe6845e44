// The messages of an input in any format, one after another, as valid wire bytes. For commands that need one
// thread's view of a whole input.
#pragma once

#include "pipeline/intake.h"

namespace pbtool {

class MessageStream {
 public:
  MessageStream(OpenedInput& input, const InputSettings& settings);

  // The record's payload is the message. Errors are thrown with their place.
  bool next(Record& record);

  // Whether that payload outlives the next call.
  bool is_lasting(const Record& record) const;

  // Whether all that was read is text with nothing but comments, which may stand for no record or an empty
  // one.
  bool is_blank() const { return is_blank_; }

  // What the wrapping of the records so far has said.
  Attributes attributes() const;
  // With their places.
  std::vector<Warning> take_warnings();

 private:
  bool next_frame(Record& record);

  OpenedInput& input_;
  Intake intake_;
  RecordReader records_;
  bool is_blank_;
  bool has_ended_ = false;
};

}  // namespace pbtool
