// The one loop over an input's records. Batches of them go through the stages and the consumer's workers on
// several threads, and the calling thread then merges the results in their order. So nothing depends on the
// number of threads.
#pragma once

#include <deque>
#include <optional>

#include "base/threads.h"
#include "pipeline/batch.h"
#include "pipeline/consumer.h"
#include "pipeline/run_state.h"

namespace pbtool {

class RecordLoop {
 public:
  RecordLoop(ProbedInput& input, const ReadOptions& options, QueryCache& queries, RecordConsumer& consumer,
             RunState& state);
  RecordLoop(const RecordLoop&) = delete;
  RecordLoop& operator=(const RecordLoop&) = delete;
  ~RecordLoop();

  // Merges one more batch, and returns false at the end. Trouble with the input goes to the RunState. Trouble
  // with the output is thrown.
  bool step();
  void run() {
    while (step()) {
    }
  }

  // At the end, what the input has said of itself between its records.
  Attributes attributes() const { return source_->attributes(); }

 private:
  struct Lane;
  struct Slot;
  struct Result;

  OrderedPool::Claim claim(Slot& slot);
  void work(Slot& slot);
  bool process(Slot& slot, Record& record, bool is_in_turn);
  bool admit(Slot& slot, Record& record, Result& result) const;
  Lane& lane_for(Slot& slot, const RecordType& type);
  void meet(const RecordType& type);
  bool salvage(Lane& lane, const Record& record, const Error& error) const;
  void merge_batch(Slot& slot);
  void merge_results(Slot& slot, size_t first);
  void take_damage(Error& error);
  void report_damage(const Error& error);
  void finish();

  ProbedInput& input_;
  const ReadOptions& options_;
  QueryCache& queries_;
  RecordConsumer& consumer_;
  RunState& state_;
  const RecordSelection& selection_;
  const RecordConsumer::Needs needs_;
  const RecordConsumer::Depth depth_;
  std::unique_ptr<RecordSource> source_;
  Batcher batcher_;
  std::vector<Slot> slots_;
  std::optional<OrderedPool> pool_;
  std::set<const RecordType*> met_;
  bool is_stopped_ = false;
  const uint64_t admitted_before_ = state_.admitted();  // from earlier inputs
  uint64_t damaged_ = 0;
  RecordSource::Losses losses_;
};

}  // namespace pbtool
