// A look at the start of an input that is being probed. Nothing is consumed, and damage is left for the
// reader of records, which knows its place.
#pragma once

#include "input/description.h"

namespace pbtool {

class FirstRecords {
 public:
  FirstRecords(const InputDescription& input, Input& bytes, const ReadOptions& options)
      : input_(input), bytes_(bytes), options_(options) {}

  // Both are described in InputClues.
  std::string_view first();
  void for_each_message(const MessageSample& sample);

 private:
  std::optional<Frame> next_frame(size_t& start, bool waits);

  const InputDescription& input_;
  Input& bytes_;
  const ReadOptions& options_;
  std::unique_ptr<Framer> framer_;  // which keeps a payload that it has had to decode
};

}  // namespace pbtool
