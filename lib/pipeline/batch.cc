#include "pipeline/batch.h"

namespace pbtool {

void Batcher::fill(Batch& batch) {
  batch.records.clear();
  batch.storage.clear();
  batch.skipped = 0;
  stored_.clear();
  batch.status = gather(batch);
  batch.losses = source_.losses();
  may_wait_ = batch.status == RecordSource::Status::kNeedMore;

  // The storage may have moved while it grew.
  const char* next = batch.storage.data();
  for (const auto& [index, payload_offset] : stored_) {
    Record& record = batch.records[index];
    record.frame = {next, record.frame.size()};
    record.payload = {next + payload_offset, record.payload.size()};
    next += record.frame.size() + (record.is_copied ? record.payload.size() : 0);
  }
}

RecordSource::Status Batcher::gather(Batch& batch) {
  // These are small enough that a batch and its output stay in a core's cache.
  constexpr uint64_t kBatchBytes = uint64_t{256} << 10;
  constexpr size_t kBatchRecords = 8192;

  using Status = RecordSource::Status;
  Record record;
  for (uint64_t bytes = 0; limit_ != 0;) {
    const Status status = source_.next(record, batch.problem);
    if (status == Status::kRecord) {
      bytes += weight_of(record);
      if (record.origin.entry == nullptr) batch.end = record.origin.offset + record.frame.size();
      if (!add(batch, record) || bytes >= kBatchBytes || batch.records.size() == kBatchRecords)
        return limit_ == 0 ? Status::kEnd : status;
    } else if (status == Status::kNeedMore && ((may_wait_ && batch.records.empty()) || source_.is_ready())) {
      source_.read_more();
    } else {
      return status;
    }
  }
  return Status::kEnd;
}

// Returns whether more may follow it.
bool Batcher::add(Batch& batch, const Record& record) {
  if (skip_ != 0) {
    const uint64_t count = record.kind == Record::kFraming ? 0 : 1;
    skip_ -= count;
    batch.skipped += count;
    return true;
  }
  limit_ -= record.kind == Record::kMessage ? 1 : 0;
  batch.records.push_back(record);
  if (is_large(record)) return false;
  if (record.is_lasting) return true;
  stored_.emplace_back(batch.records.size() - 1,
                       record.is_copied ? record.frame.size() : record.payload.data() - record.frame.data());
  batch.storage.append(record.frame);
  if (record.is_copied) batch.storage.append(record.payload);
  return true;
}

}  // namespace pbtool
