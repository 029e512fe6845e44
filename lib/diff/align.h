// Finds which elements of two lists belong together. It knows nothing of what they are.
//
// Every search has a cap on its cost, so time grows in step with the lists. Past a cap the result may hold
// more differences than it needs to, but elements are only ever called equal when equal() has said so.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace pbtool {

enum Side : uint8_t { kLeft, kRight };

struct Fingerprint {
  uint64_t hash = 0;     // the same for equal elements
  double magnitude = 0;  // near for equal elements
};

class Lists {
 public:
  virtual ~Lists() = default;
  virtual size_t size(Side side) const = 0;
  virtual bool is_identical(size_t left, size_t right) const = 0;  // quick, and implies equal
  virtual bool is_equal(size_t left, size_t right) = 0;            // need not be transitive
  virtual Fingerprint fingerprint(Side side, size_t index) = 0;
  virtual std::vector<uint64_t> features(Side side, size_t index) = 0;  // sorted
};

struct Pairing {
  static constexpr uint32_t kNone = UINT32_MAX;

  uint32_t left = kNone;
  uint32_t right = kNone;
  bool is_equal = false;  // known to be; otherwise the two are still to be compared
  bool has_moved = false;
};

struct Alignment {
  std::vector<Pairing> pairings;  // every element once, in the order of the lists
  bool is_capped = false;         // equal elements may have been left apart
};

// Order counts. Elements that are left between equal ones are paired with the most similar.
Alignment align_in_order(Lists& lists);

// Order counts, and each element has a key of its own. One that differs in nothing else has been renamed.
Alignment align_by_name(Lists& lists, std::span<const uint64_t> left, std::span<const uint64_t> right);

// Order counts, and RIGHT may have more. Each element of LEFT has a key of its own, but RIGHT's may repeat.
Alignment align_as_subsequence(Lists& lists, std::span<const uint64_t> left, std::span<const uint64_t> right);
// Order does not count. Keys may repeat.
Alignment align_by_key(Lists& lists, std::span<const uint64_t> left, std::span<const uint64_t> right);

// Order does not count. With `left_is_part`, an element is similar to one that has all it has and more.
Alignment align_unordered(Lists& lists, bool left_is_part);

}  // namespace pbtool
