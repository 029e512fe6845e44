// The streaming reader: joins an Input to a Framer and hands out records with their places.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "base/source_text.h"
#include "base/warnings.h"
#include "framing/framing.h"
#include "io/input.h"

namespace pbtool {

struct Record {
  std::string_view payload;
  uint64_t index = 0;
  uint64_t offset = 0;  // of the frame
  uint32_t header_size = 0;
  bool is_copied = false;  // out of a compressed frame, so its bytes have no offsets in the input
  TextPlace place = {};    // of the frame, in text
};

class RecordReader {
 public:
  enum class Status : uint8_t {
    kRecord,
    kWarning,   // see warning()
    kNeedMore,  // call read_more(), which may wait
    kEnd,
  };

  RecordReader(Input& input, std::unique_ptr<Framer> framer, const Limits& limits, bool is_text)
      : input_(input), framer_(std::move(framer)), limits_(limits), is_text_(is_text) {}

  // Never waits. The payload is valid until the next call, or for good if the input is stable and it is not
  // copied. Damage is thrown, with the record's index and offset.
  Status next(Record& record);
  void read_more();

  // The two together, for callers that do not mind waiting. Warnings go to `warnings`, if it is given.
  bool read(Record& record, const std::function<void()>& before_waiting = {}, Warnings* warnings = nullptr);

  // After damage, goes on to the next good record. Returns false if the framing cannot find one.
  bool recover();

  const Diagnostic& warning() const { return warning_; }
  const Attributes& attributes() const { return framer_->attributes(); }
  // Whether the input has ended without a record.
  bool is_at_empty_end() const { return index_ == 0 && input_.is_complete() && input_.window().empty(); }
  uint64_t bytes_lost() const { return bytes_lost_; }

 private:
  bool skip_damage();
  void advance(size_t size);
  void place(Diagnostic& diagnostic) const;

  Input& input_;
  std::unique_ptr<Framer> framer_;
  Limits limits_;
  bool is_text_;
  bool recovering_ = false;
  bool input_failed_ = false;
  uint64_t index_ = 0;
  TextPlace place_;
  uint64_t bytes_lost_ = 0;
  Diagnostic warning_;
};

}  // namespace pbtool
