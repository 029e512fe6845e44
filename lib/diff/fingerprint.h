// Hashes of meaning. Items that the rules call equal have the same hash, with two exceptions that callers
// allow for: --partial, and a path that ignores an element by its index.
#pragma once

#include <vector>

#include "diff/align.h"
#include "diff/rules.h"

namespace pbtool {

// Tolerance is not transitive, so the numbers that it applies to stay out of the hash. They make up the
// magnitude instead.
Fingerprint fingerprint_of(Tree& tree, const Rules& rules, const Item& item, const PathState& place);

// A sorted sample of the hashes of the item's values, each with its path. Similar items share many.
std::vector<uint64_t> features_of(Tree& tree, const Rules& rules, const Item& item, const PathState& place);

constexpr uint64_t mix(uint64_t bits) {
  bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 29) * 0xD6E8FEB86659FD93;
  return bits ^ bits >> 32;
}

}  // namespace pbtool
