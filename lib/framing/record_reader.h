// The streaming reader: joins an Input to a Framer and hands out records with their origins.
#pragma once

#include <deque>
#include <memory>
#include <string>

#include "framing/framing.h"
#include "io/input.h"

namespace pbtool {

// What to do where the framing is damaged.
enum class OnDamage : uint8_t {
  kStop,
  kSkip,  // go on to the next good record, if the framing can find one
  // Likewise, but hand out the bytes up to there as a record of their own, and so every frame without a
  // message.
  kShowEveryByte,
  kShowRest,  // hand out all the rest as one record
};

class RecordReader {
 public:
  enum class Status : uint8_t {
    kRecord,
    kWarning,   // see warning()
    kDamage,    // see damage()
    kNeedMore,  // call read_more(), which may wait
    kEnd,
  };

  RecordReader(Input& input, std::unique_ptr<Framer> framer, const Limits& limits, bool is_text,
               OnDamage on_damage = OnDamage::kStop)
      : input_(input),
        framer_(std::move(framer)),
        limits_(limits),
        is_text_(is_text),
        on_damage_(on_damage) {}

  // Never waits. The record's bytes are valid until the next call, or for good if the input is stable and
  // they are not copied.
  Status next(Record& record);
  void read_more();

  // The two together, for callers that do not mind waiting. Damage is thrown, and warnings are passed over.
  bool read(Record& record);

  const Diagnostic& warning() const { return warning_; }
  const Error& damage() const { return faults_.front(); }

  // The records so far, damaged ones included.
  uint64_t count() const { return index_; }
  uint64_t bytes_lost() const { return bytes_lost_; }
  // Whether damage has ended the reading.
  bool has_given_up() const { return has_given_up_; }
  const Attributes& attributes() const { return framer_->attributes(); }

 private:
  Status next_frame(Record& record);
  void add_fault(Error error);
  bool pass_damage();
  void advance(size_t size);
  bool shows_damage() const { return on_damage_ >= OnDamage::kShowEveryByte; }

  Input& input_;
  std::unique_ptr<Framer> framer_;
  Limits limits_;
  bool is_text_;
  OnDamage on_damage_;
  uint64_t index_ = 0;
  TextPlace place_;
  Diagnostic warning_;
  bool has_warning_ = false;

  std::deque<Error> faults_;
  bool is_fault_shown_ = false;  // the first of them
  bool is_in_damage_ = false;
  bool has_input_failed_ = false;
  bool has_given_up_ = false;
  Record damaged_;
  std::string damaged_bytes_;  // from earlier windows
  uint64_t bytes_lost_ = 0;
};

}  // namespace pbtool
