#include "pipeline/batch.h"

namespace pbtool {
namespace {

// Small enough that a batch and its output stay in a core's cache.
constexpr uint64_t kBatchBytes = uint64_t{256} << 10;
constexpr size_t kBatchRecords = 8192;

}  // namespace

bool Batcher::fill(Batch& batch) {
  if (done_) return false;
  batch.records.clear();
  batch.storage.clear();
  batch.damage.reset();
  batch.warning.reset();
  batch.skipped = 0;
  batch.is_idle = batch.borrows = false;
  copied_.clear();
  try {
    gather(batch);
  } catch (const Error& error) {
    batch.damage = error;
    done_ = !keep_going_ || !records_.recover();
  }
  // The storage may have moved while it grew.
  const char* next = batch.storage.data();
  for (const size_t index : copied_) {
    std::string_view& payload = batch.records[index].payload;
    payload = {next, payload.size()};
    next += payload.size();
  }
  batch.end = input_.offset();
  batch.is_last = done_;
  flushed_ = batch.is_idle;
  return true;
}

void Batcher::gather(Batch& batch) {
  const uint64_t start = input_.offset();
  Record record;
  while (true) {
    done_ = quota_.limit == 0;
    if (done_) return;
    switch (records_.next(record)) {
      case RecordReader::Status::kEnd: done_ = true; return;
      case RecordReader::Status::kWarning: batch.warning = records_.warning(); return;
      case RecordReader::Status::kNeedMore:
        batch.is_idle = (!batch.records.empty() || !flushed_) && !input_.is_ready();
        if (batch.is_idle) return;
        records_.read_more();
        break;
      case RecordReader::Status::kRecord:
        if (!add(batch, record) || input_.offset() - start >= kBatchBytes) return;
        break;
    }
  }
}

// Returns whether there is room for more.
bool Batcher::add(Batch& batch, Record record) {
  if (quota_.skip != 0) {
    --quota_.skip;
    ++batch.skipped;
    return true;
  }
  --quota_.limit;
  const bool large = record.payload.size() >= kLargeRecord;
  if (record.is_copied || !input_.is_stable()) {
    batch.borrows = large;
    if (!large) {
      copied_.push_back(batch.records.size());
      batch.storage.append(record.payload);
    }
  }
  batch.records.push_back(record);
  return !large && batch.records.size() < kBatchRecords && batch.storage.size() < kBatchBytes;
}

}  // namespace pbtool
