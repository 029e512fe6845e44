// The consumer for callers that pull, as diff does from two inputs at once. It hands out valid messages as
// wire bytes.
#pragma once

#include <deque>

#include "pipeline/record_loop.h"

namespace pbtool {

struct QueuedMessage {
  const RecordType* type = nullptr;
  Origin origin = {};
  std::string_view lasting = {};  // its bytes, if they can stay in the input
  std::string copy = {};

  std::string_view bytes() const { return copy.empty() ? lasting : copy; }
};

class MessageQueue final : private RecordConsumer {
 public:
  // The conditions may lead through the bytes that `as` names.
  MessageQueue(ProbedInput& input, const ReadOptions& options, const RecordSelection& selection = {},
               const std::vector<std::string>& as = {});

  // Without `keep_going`, the first error is thrown in its turn.
  bool next(QueuedMessage& message);

  // Passes on the diagnostics so far. The queue has none of its own, so that two queues can be read on two
  // threads.
  void report_to(Reporter& reporter);
  bool has_failed() const { return state_.has_failed(); }

  // Lets the system take back the memory of the messages before this one.
  void release_before(const QueuedMessage& message) {
    if (!input_.has_keys()) input_.bytes.release_before(message.origin.offset);
  }

  // Whether all that was read is text with nothing but comments, which may stand for no record or for an
  // empty one.
  bool is_blank() const { return is_blank_; }

  // At the end, what the wrapping of the records has said.
  Attributes attributes() const;

 private:
  class Validator;

  Needs needs() const override { return {.holds_records = true}; }
  std::unique_ptr<RecordWorker> make_worker(const WorkerContext& context) override;
  void merge(const Record& record, std::string_view output) override;
  bool stays_in_input(const Record& record) const;

  ProbedInput& input_;
  CollectingReporter said_;
  RunState state_;
  QueryCache queries_;
  std::deque<QueuedMessage> messages_;
  bool is_blank_;
  RecordLoop loop_;
};

}  // namespace pbtool
