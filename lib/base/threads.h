// Spreads numbered pieces of work over threads, and takes their results in order.
#pragma once

#include <cstddef>
#include <functional>

namespace pbtool {

// The cores that this process may run on.
size_t usable_cores();

struct OrderedWork {
  size_t pieces;
  size_t threads;  // the caller's included

  // On any thread, numbered from 0. It leaves its result in the slot, and must not throw.
  std::function<void(size_t piece, size_t thread, size_t slot)> make;

  // On the calling thread, in order. It returns whether to go on, and may throw.
  std::function<bool(size_t piece, size_t slot)> take;

  // So many results are in memory at most.
  size_t slots() const { return 4 * threads; }

  void run() const;
};

// For one message. Past this, the thread that takes the results cannot keep up.
constexpr size_t kMostThreads = 8;

}  // namespace pbtool
