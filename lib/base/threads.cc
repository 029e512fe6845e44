#include "base/threads.h"

#include <sched.h>

#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace pbtool {
namespace {

class Crew {
 public:
  explicit Crew(const OrderedWork& work) : work_(work), is_made_(work.slots()) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  ~Crew() {
    std::unique_lock lock(mutex_);
    claimed_ = work_.pieces;
    lock.unlock();
    changed_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
  }

  // The caller makes pieces too, whenever the next one to take is not ready.
  void lead() {
    start_helpers();
    std::unique_lock lock(mutex_);
    while (taken_ < work_.pieces) {
      const size_t slot = taken_ % is_made_.size();
      changed_.wait(lock, [&] { return is_made_[slot] || has_room(); });
      if (!is_made_[slot]) {
        make_next(lock, 0);
        continue;
      }
      lock.unlock();
      if (!work_.take(taken_, slot)) return;
      lock.lock();
      is_made_[slot] = false;
      ++taken_;
      changed_.notify_all();
    }
  }

 private:
  void start_helpers() {
    try {
      for (size_t thread = 1; thread < std::min(work_.threads, work_.pieces); ++thread)
        helpers_.emplace_back([this, thread] { help(thread); });
    } catch (const std::system_error&) {
      return;  // fewer threads give the same result
    }
  }

  void help(size_t thread) {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [this] { return claimed_ == work_.pieces || has_room(); });
      if (claimed_ == work_.pieces) return;
      make_next(lock, thread);
      changed_.notify_all();
    }
  }

  bool has_room() const { return claimed_ < std::min(work_.pieces, taken_ + is_made_.size()); }

  void make_next(std::unique_lock<std::mutex>& lock, size_t thread) {
    const size_t piece = claimed_++;
    lock.unlock();
    work_.make(piece, thread, piece % is_made_.size());
    lock.lock();
    is_made_[piece % is_made_.size()] = true;
  }

  const OrderedWork& work_;
  std::vector<std::thread> helpers_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<bool> is_made_;
  size_t claimed_ = 0;
  size_t taken_ = 0;
};

}  // namespace

size_t usable_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<size_t>(CPU_COUNT(&allowed));
#endif
  return std::max(std::thread::hardware_concurrency(), 1U);
}

void OrderedWork::run() const { Crew(*this).lead(); }

}  // namespace pbtool
