// Cuts an input into batches of records, the unit of work of a thread.
#pragma once

#include <optional>
#include <vector>

#include "base/warnings.h"
#include "framing/record_reader.h"

namespace pbtool {

struct Batch {
  std::vector<Record> records;
  Buffer storage;  // of payloads that the input would not keep

  // What came after the records, if anything but more of them.
  std::optional<Error> damage;
  std::optional<Diagnostic> warning;

  uint64_t skipped = 0;  // records before these that were stepped over
  uint64_t end = 0;      // the offset up to which the input has been consumed
  bool is_last = false;  // of its input
  bool is_idle = false;  // no more is ready, so output should not be held back
  bool borrows = false;  // its last payload lies in the input's window: read no more until it is done with
};

class Batcher {
 public:
  // A record this large is neither copied nor has its output held in memory.
  static constexpr size_t kLargeRecord = size_t{4} << 20;

  struct Quota {
    uint64_t skip = 0;
    uint64_t limit = UINT64_MAX;
  };

  Batcher(Input& input, RecordReader& records, Quota quota, bool keep_going)
      : input_(input), records_(records), quota_(quota), keep_going_(keep_going) {}

  // Waits for input only while the batch is empty. Returns false once the last batch has been handed out.
  bool fill(Batch& batch);

 private:
  void gather(Batch& batch);
  bool add(Batch& batch, Record record);

  Input& input_;
  RecordReader& records_;
  Quota quota_;
  bool keep_going_;
  bool done_ = false;
  bool flushed_ = true;
  std::vector<size_t> copied_;  // indexes of the records whose payloads are in the batch's storage
};

}  // namespace pbtool
