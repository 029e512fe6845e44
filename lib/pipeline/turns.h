// Lets threads finish numbered batches in any order, and has them delivered in theirs.
//
// A Worker holds one batch from when it is taken until it is delivered, so their number bounds the memory.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

namespace pbtool {

template <typename Worker>
class Turns {
 public:
  explicit Turns(size_t most_workers) : most_workers_(most_workers) {}

  // Makes a new one from the argument, or waits for an idle one. nullptr once stopped.
  template <typename Argument>
  Worker* take_worker(const Argument& argument) {
    std::unique_lock lock(mutex_);
    if (idle_.empty() && workers_.size() < most_workers_) return &workers_.emplace_back(argument);
    changed_.wait(lock, [this] { return !idle_.empty() || stopped_; });
    if (stopped_) return nullptr;
    Worker* worker = idle_.back();
    idle_.pop_back();
    return worker;
  }

  // Whoever finds that the next batch in order is done calls `deliver(Worker&)` with it.
  template <typename Deliver>
  void hand_in(uint64_t ticket, Worker& worker, Deliver deliver) {
    std::unique_lock lock(mutex_);
    done_.emplace(ticket, &worker);
    while (!stopped_ && done_.contains(turn_)) {
      Worker* next = done_.extract(turn_).mapped();
      lock.unlock();
      deliver(*next);
      lock.lock();
      ++turn_;
      idle_.push_back(next);
      changed_.notify_all();
    }
  }

  void wait_until_delivered(uint64_t ticket) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return turn_ > ticket || stopped_; });
  }

  void stop() {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
    changed_.notify_all();
  }
  bool is_stopped() const { return stopped_; }

 private:
  size_t most_workers_;
  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t turn_ = 0;
  std::deque<Worker> workers_;
  std::vector<Worker*> idle_;
  std::map<uint64_t, Worker*> done_;  // by ticket
  std::atomic<bool> stopped_ = false;
};

}  // namespace pbtool
