// Cuts a source's records into batches, each of which is one piece of work for a thread.
#pragma once

#include <optional>
#include <vector>

#include "input/record_source.h"

namespace pbtool {

inline uint64_t weight_of(const Record& record) {
  return std::max<uint64_t>({record.payload.size(), record.frame.size(), record.origin.size});
}

// Such a record ends its batch. It is not copied, and its output need not be held in memory.
inline bool is_large(const Record& record) { return weight_of(record) >= size_t{4} << 20; }

struct Batch {
  std::vector<Record> records;
  Buffer storage;        // for the bytes that the source would not keep
  uint64_t skipped = 0;  // records before these that were stepped over
  uint64_t end = 0;      // the offset after the last record

  // What came after the records, if anything but more of them. kNeedMore means that nothing more was ready,
  // so output should not be held back.
  RecordSource::Status status = RecordSource::Status::kRecord;
  std::optional<Error> problem;
  RecordSource::Losses losses;

  // If so, nothing more may be read until the last record is done with.
  bool borrows() const { return !records.empty() && !records.back().is_lasting && is_large(records.back()); }
};

class Batcher {
 public:
  Batcher(RecordSource& source, uint64_t skip, uint64_t limit)
      : source_(source), skip_(skip), limit_(limit) {}

  // It waits for input only if the batch before this one ended in kNeedMore.
  void fill(Batch& batch);

 private:
  RecordSource::Status gather(Batch& batch);
  bool add(Batch& batch, const Record& record);

  RecordSource& source_;
  uint64_t skip_;
  uint64_t limit_;
  bool may_wait_ = true;
  std::vector<std::pair<size_t, size_t>>
      stored_;  // the records in storage, each with its payload's offset from its frame
};

}  // namespace pbtool
