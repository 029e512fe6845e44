#include "base/threads.h"

#include <sched.h>

#include <algorithm>
#include <system_error>
#include <utility>

namespace pbtool {

size_t thread_count(uint64_t wanted) {
  if (wanted != 0) return wanted;
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<size_t>(CPU_COUNT(&allowed));
#endif
  return std::max(std::thread::hardware_concurrency(), 1U);
}

OrderedPool::OrderedPool(size_t threads, size_t slots, std::function<Claim(size_t)> claim,
                         std::function<void(size_t, size_t)> make)
    : threads_(threads), claim_(std::move(claim)), make_(std::move(make)), slots_(slots) {}

OrderedPool::~OrderedPool() {
  std::unique_lock lock(mutex_);
  has_ended_ = true;
  lock.unlock();
  changed_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

std::optional<size_t> OrderedPool::next() {
  std::unique_lock lock(mutex_);
  if (std::exchange(is_lent_, false)) {
    slots_[used_++ % slots_.size()] = {};
    changed_.notify_all();
  }
  const size_t slot = used_ % slots_.size();
  while (!slots_[slot].is_made) {
    if (has_ended_ && used_ == claimed_) return std::nullopt;
    if (can_claim() && (last_claim_ != Claim::kPieceBeforeWait || used_ == claimed_)) {
      work(lock, 0);
    } else {
      changed_.wait(lock);
    }
  }
  is_lent_ = true;
  if (slots_[slot].failure) std::rethrow_exception(slots_[slot].failure);
  return slot;
}

bool OrderedPool::can_claim() const {
  return !is_claiming_ && !has_ended_ &&
         claimed_ < used_ + (last_claim_ == Claim::kPieceBeforeBarrier ? 1 : slots_.size());
}

void OrderedPool::work(std::unique_lock<std::mutex>& lock, size_t thread) {
  const size_t slot = claimed_ % slots_.size();
  std::exception_ptr failure;
  const auto unlocked = [&](auto action) {
    lock.unlock();
    try {
      action();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
  };
  is_claiming_ = true;
  Claim claim = Claim::kLastPiece;
  unlocked([&] { claim = claim_(slot); });
  is_claiming_ = false;
  last_claim_ = claim;
  has_ended_ = has_ended_ || claim == Claim::kNoMore || claim == Claim::kLastPiece;
  claimed_ += claim == Claim::kNoMore ? 0 : 1;
  changed_.notify_all();
  if (claim == Claim::kNoMore) return;
  if (claimed_ == 1 && !has_ended_) start_helpers();
  if (!failure) unlocked([&] { make_(thread, slot); });
  slots_[slot] = {true, failure};
  changed_.notify_all();
}

void OrderedPool::start_helpers() {
  const auto help = [this](size_t thread) {
    for (std::unique_lock lock(mutex_); !has_ended_;) can_claim() ? work(lock, thread) : changed_.wait(lock);
  };
  try {
    while (helpers_.size() + 1 < threads_) helpers_.emplace_back(help, helpers_.size() + 1);
  } catch (const std::system_error&) {
    return;  // Fewer threads give the same result.
  }
}

void OrderedWork::run() const {
  using Claim = OrderedPool::Claim;
  std::vector<size_t> piece_in(slots());
  size_t claimed = 0;
  const auto claim = [&](size_t slot) {
    piece_in[slot] = claimed++;
    return claimed < pieces ? Claim::kPiece : claimed == pieces ? Claim::kLastPiece : Claim::kNoMore;
  };
  OrderedPool pool(std::min(threads, pieces), slots(), claim,
                   [&](size_t thread, size_t slot) { make(piece_in[slot], thread, slot); });
  for (std::optional<size_t> slot = pool.next(); slot && take(piece_in[*slot], *slot);) slot = pool.next();
}

}  // namespace pbtool
