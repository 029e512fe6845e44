#include "pipeline/message_queue.h"

#include "base/format.h"
#include "format/text/splitter.h"

namespace pbtool {

class MessageQueue::Validator final : public RecordWorker {
 public:
  Validator(const MessageQueue& queue, const WorkerContext& context) : queue_(queue), context_(context) {}

  // What a parser has built for a type is valid already.
  void take(const DecodedRecord& decoded) override {
    if (context_.input.format_of(context_.type).is_binary || !context_.type.is_known())
      open_all(context_.reader, *context_.type.message, decoded.message);
    if (!queue_.stays_in_input(decoded.record)) context_.out.append(decoded.wire);
  }

 private:
  const MessageQueue& queue_;
  const WorkerContext& context_;
};

MessageQueue::MessageQueue(ProbedInput& input, const ReadOptions& options, const RecordSelection& selection,
                           const std::vector<std::string>& as)
    : input_(input),
      state_(selection, said_),
      queries_({.where = selection.where, .as = selection.where.empty() ? std::vector<std::string>() : as}),
      is_blank_(input.format->has_comment_header),
      loop_(input, options, queries_, *this, state_) {}

std::unique_ptr<RecordWorker> MessageQueue::make_worker(const WorkerContext& context) {
  return std::make_unique<Validator>(*this, context);
}

// With --keep-going, a lone message may be what was salvaged of its record.
bool MessageQueue::stays_in_input(const Record& record) const {
  return record.is_lasting && input_.format->is_binary && record.type->format == nullptr &&
         (input_.is_stream() || !state_.selection().keep_going);
}

void MessageQueue::merge(const Record& record, std::string_view output) {
  messages_.push_back(
      {record.type, record.origin, stays_in_input(record) ? record.payload : "", std::string(output)});
  is_blank_ = is_blank_ && record.origin.index == 0 && output.empty() &&
              record.payload.find(trim(kLoneEmptyRecord)) == std::string_view::npos;
}

bool MessageQueue::next(QueuedMessage& message) {
  while (messages_.empty()) {
    if (!state_.selection().keep_going && !said_.errors.empty()) throw Error(said_.errors.front());
    if (loop_.step()) continue;
    naming_input(input_.name, [this] { queries_.require_some_fit(said_); });
    return false;
  }
  message = std::move(messages_.front());
  messages_.pop_front();
  return true;
}

void MessageQueue::report_to(Reporter& reporter) {
  for (const Diagnostic& warning : std::exchange(said_.warnings, {})) warn(reporter, warning);
  if (state_.selection().keep_going) {
    for (const Diagnostic& error : std::exchange(said_.errors, {})) reporter.report(Severity::kError, error);
  }
  for (const Diagnostic& each : std::exchange(said_.notes, {})) note(reporter, each);
}

Attributes MessageQueue::attributes() const {
  Attributes all = loop_.attributes();
  if (!input_.type.is_json_only) all.insert(input_.type.attributes.begin(), input_.type.attributes.end());
  if (!input_.declared_type().empty()) all[kHeaderAttribute] = input_.declared_type();
  return all;
}

}  // namespace pbtool
