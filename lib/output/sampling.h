// --sample: keeps some of a run's records, each as likely, and hands them on in their order at the end.
#pragma once

#include <random>

#include "pipeline/consumer.h"

namespace pbtool {

class RecordSample {
 public:
  RecordSample(uint64_t size, uint64_t seed) : size_(size), random_(seed) {}

  // Stands before the consumer of one input. That is kept for as long as a record of its own is.
  std::unique_ptr<RecordConsumer> intake(std::shared_ptr<RecordConsumer> consumer);

  // Merges the chosen records into their consumers, as far as `range` admits them, and returns their number.
  uint64_t finish(const RecordSelection& range);

 private:
  class Intake;
  struct Kept {
    uint64_t order;
    std::shared_ptr<RecordConsumer> consumer;
    Record record;
    std::string output;
  };

  uint64_t size_;
  std::mt19937_64 random_;  // whose numbers the standard fixes, unlike those of its distributions
  uint64_t seen_ = 0;
  std::vector<Kept> kept_;
};

}  // namespace pbtool
