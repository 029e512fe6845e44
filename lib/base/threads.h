// Spreads pieces of work over threads, and hands their results to the caller in order.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace pbtool {

// The number that was asked for or, for 0, that of the cores which this process may run on.
size_t thread_count(uint64_t wanted);

// Each piece lives in one of a few slots from when it is claimed until the caller has used it, which bounds
// the memory. The caller is thread 0, and works on pieces too whenever the next one is not ready.
class OrderedPool {
 public:
  enum class Claim : uint8_t {
    kNoMore,
    kPiece,
    kLastPiece,
    kPieceBeforeWait,     // the next claim may block, which must not hold up the pieces before it
    kPieceBeforeBarrier,  // nothing more may be claimed until the caller has used this piece
  };

  // `claim` puts the next piece into a slot, and is called by one thread at a time. `make` then works on it.
  // What either throws comes out of next(), in the piece's turn.
  OrderedPool(size_t threads, size_t slots, std::function<Claim(size_t slot)> claim,
              std::function<void(size_t thread, size_t slot)> make);
  OrderedPool(const OrderedPool&) = delete;
  OrderedPool& operator=(const OrderedPool&) = delete;
  ~OrderedPool();

  // The slot of the next piece, which stays as it is until the next call. Nothing after the last.
  std::optional<size_t> next();

 private:
  struct Slot {
    bool is_made = false;
    std::exception_ptr failure;
  };

  bool can_claim() const;
  void work(std::unique_lock<std::mutex>& lock, size_t thread);
  void start_helpers();

  size_t threads_;
  std::function<Claim(size_t)> claim_;
  std::function<void(size_t, size_t)> make_;
  std::vector<std::thread> helpers_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Slot> slots_;
  uint64_t claimed_ = 0;
  uint64_t used_ = 0;
  Claim last_claim_ = Claim::kPiece;
  bool is_claiming_ = false;
  bool is_lent_ = false;
  bool has_ended_ = false;
};

// A pool for a known number of pieces.
struct OrderedWork {
  size_t pieces;
  size_t threads;

  // On any thread. It leaves its result in the slot.
  std::function<void(size_t piece, size_t thread, size_t slot)> make;

  // On the calling thread, in order. It returns whether to go on.
  std::function<bool(size_t piece, size_t slot)> take;

  size_t slots() const { return 4 * threads; }

  void run() const;
};

// For one message. Past this, the thread that takes the results cannot keep up.
constexpr size_t kMostThreads = 8;

}  // namespace pbtool
