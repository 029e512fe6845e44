#include "output/sampling.h"

#include <algorithm>

namespace pbtool {

// This is reservoir sampling. Records come here in their order, so the threads have no say in the choice.
class RecordSample::Intake final : public RecordConsumer {
 public:
  Intake(RecordSample& sample, std::shared_ptr<RecordConsumer> consumer)
      : sample_(sample), consumer_(std::move(consumer)) {}

  Needs needs() const override { return consumer_->needs(); }
  std::unique_ptr<RecordWorker> make_worker(const WorkerContext& context) override {
    return consumer_->make_worker(context);
  }

  void merge(const Record& record, std::string_view output) override {
    std::vector<Kept>& kept = sample_.kept_;
    const uint64_t order = sample_.seen_++;
    const uint64_t place = order < sample_.size_ ? order : sample_.random_() % sample_.seen_;
    if (place >= sample_.size_) return;
    if (place == kept.size()) kept.emplace_back();
    kept[place] = {order,
                   consumer_,
                   {.payload = {}, .type = record.type, .origin = {record.origin.index}},
                   std::string(output)};
  }

 private:
  RecordSample& sample_;
  std::shared_ptr<RecordConsumer> consumer_;
};

std::unique_ptr<RecordConsumer> RecordSample::intake(std::shared_ptr<RecordConsumer> consumer) {
  return std::make_unique<Intake>(*this, std::move(consumer));
}

uint64_t RecordSample::finish(const RecordSelection& range) {
  std::sort(kept_.begin(), kept_.end(), [](const Kept& a, const Kept& b) { return a.order < b.order; });
  uint64_t count = 0;
  for (uint64_t at = range.skip; at < kept_.size() && count < range.limit; ++at, ++count) {
    kept_[at].consumer->merge(kept_[at].record, kept_[at].output);
    kept_[at].consumer->settle(false);
  }
  return count;
}

}  // namespace pbtool
