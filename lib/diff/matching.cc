#include "diff/matching.h"

#include <algorithm>
#include <map>

#include "base/error.h"

namespace pbtool {
namespace {

constexpr size_t kMostCells = size_t{4} << 20;  // of a search that tries every pair

// Kuhn's search for a largest matching. Indexes are places in one group.
class Augmenter {
 public:
  Augmenter(size_t left_count, Indexes& owners, std::function<bool(uint32_t, uint32_t)> is_equal)
      : owners_(owners),
        is_equal_(std::move(is_equal)),
        known_(left_count * owners.size()),
        seen_(owners.size()) {}

  // After a failure, what was seen is still of no use.
  void add(uint32_t left) {
    if (find_room(left)) std::fill(seen_.begin(), seen_.end(), false);
  }

 private:
  bool find_room(uint32_t left) {
    for (const bool takes_over : {false, true}) {
      for (uint32_t right = 0; right < owners_.size(); ++right) {
        if (seen_[right] || takes_over == (owners_[right] == Pairing::kNone) || !fits(left, right)) continue;
        seen_[right] = true;
        if (takes_over && !find_room(owners_[right])) continue;
        owners_[right] = left;
        return true;
      }
    }
    return false;
  }

  bool fits(uint32_t left, uint32_t right) {
    int8_t& known = known_[left * owners_.size() + right];
    if (known == 0) known = is_equal_(left, right) ? 1 : -1;
    return known > 0;
  }

  Indexes& owners_;  // of each right element, the left one
  std::function<bool(uint32_t, uint32_t)> is_equal_;
  std::vector<int8_t> known_;
  std::vector<bool> seen_;
};

}  // namespace

Matching::Matching(Lists& lists) : lists_(lists), orders_(lists.size(kLeft)), equal_(lists.size(kLeft)) {
  for (const Side side : {kLeft, kRight}) {
    if (lists.size(side) >= kNone) fail("a list is too long to compare");
    partners_[side].assign(lists.size(side), kNone);
  }
}

Indexes Matching::unpaired(Side side, uint32_t from, uint32_t to) const {
  Indexes found;
  for (uint32_t index = from; index < std::min(to, size(side)); ++index) {
    if (partners_[side][index] == kNone) found.push_back(index);
  }
  return found;
}

void Matching::pair(uint32_t left, uint32_t right, Order order, bool is_equal) {
  partners_[kLeft][left] = right;
  partners_[kRight][right] = left;
  orders_[left] = order;
  equal_[left] = is_equal;
}

const Fingerprint& Matching::fingerprint(Side side, uint32_t index) {
  fingerprints_[side].resize(size(side));
  std::optional<Fingerprint>& known = fingerprints_[side][index];
  if (!known) known = lists_.fingerprint(side, index);
  return *known;
}

bool Matching::is_alike(uint32_t left, uint32_t right) {
  return lists_.is_identical(left, right) ||
         (fingerprint(kLeft, left).hash == fingerprint(kRight, right).hash && lists_.is_equal(left, right));
}

void Matching::for_each_group(Indexes left, Indexes right, const Key& key, const Visit& visit) {
  if (left.empty() || right.empty()) return;
  const auto sorted_keys = [&key](Side side, Indexes& indexes) {
    std::vector<std::pair<uint64_t, uint32_t>> keyed;
    keyed.reserve(indexes.size());
    for (const uint32_t index : indexes) keyed.emplace_back(key(side, index), index);
    std::sort(keyed.begin(), keyed.end());
    for (size_t at = 0; at < keyed.size(); ++at) indexes[at] = keyed[at].second;
    return keyed;
  };
  const auto left_keys = sorted_keys(kLeft, left);
  const auto right_keys = sorted_keys(kRight, right);
  for (size_t l = 0, r = 0; l < left.size() && r < right.size();) {
    const uint64_t least = std::min(left_keys[l].first, right_keys[r].first);
    const size_t left_start = l;
    const size_t right_start = r;
    while (l < left.size() && left_keys[l].first == least) ++l;
    while (r < right.size() && right_keys[r].first == least) ++r;
    if (l != left_start && r != right_start)
      visit(std::span(left).subspan(left_start, l - left_start),
            std::span(right).subspan(right_start, r - right_start));
  }
}

void Matching::pair_equal(Indexes left, Indexes right, Order order, bool exhaustive) {
  const auto hash = [this](Side side, uint32_t index) { return fingerprint(side, index).hash; };
  for_each_group(std::move(left), std::move(right), hash, [&](auto lefts, auto rights) {
    pair_nearest(lefts, rights, order, exhaustive ? 32 : 2);
    const auto has_unpaired = [this](Side side, std::span<const uint32_t> group) {
      return std::any_of(group.begin(), group.end(),
                         [&](uint32_t index) { return partner(side, index) == kNone; });
    };
    if (!exhaustive || !has_unpaired(kLeft, lefts) || !has_unpaired(kRight, rights)) return;
    if (lefts.size() * rights.size() <= kMostCells) return pair_most(lefts, rights, order);
    is_capped_ = true;
  });
}

// Each element tries the free ones that are nearest to it in magnitude.
void Matching::pair_nearest(std::span<const uint32_t> left, std::span<const uint32_t> right, Order order,
                            size_t tries) {
  std::multimap<double, uint32_t> free;
  for (const uint32_t index : right)
    free.emplace_hint(free.end(), fingerprint(kRight, index).magnitude, index);
  for (const uint32_t index : left) {
    const double magnitude = fingerprint(kLeft, index).magnitude;
    auto above = free.lower_bound(magnitude);
    auto below = above;
    for (size_t tried = 0; tried < tries && (above != free.end() || below != free.begin()); ++tried) {
      const bool goes_up =
          below == free.begin() ||
          (above != free.end() && above->first - magnitude <= magnitude - std::prev(below)->first);
      const auto candidate = goes_up ? above++ : --below;
      if (!lists_.is_equal(index, candidate->second)) continue;
      pair(index, candidate->second, order, true);
      free.erase(candidate);
      break;
    }
  }
}

// An element may be equal to several that are not equal to each other, so first choices may have to be
// undone.
void Matching::pair_most(std::span<const uint32_t> left, std::span<const uint32_t> right, Order order) {
  Indexes owners;
  for (const uint32_t index : right) {
    const uint32_t owner = partner(kRight, index);
    owners.push_back(owner == kNone ? kNone
                                    : static_cast<uint32_t>(
                                          std::lower_bound(left.begin(), left.end(), owner) - left.begin()));
  }
  Augmenter augmenter(left.size(), owners,
                      [&](uint32_t l, uint32_t r) { return lists_.is_equal(left[l], right[r]); });
  for (uint32_t l = 0; l < left.size(); ++l) {
    if (partner(kLeft, left[l]) == kNone) augmenter.add(l);
  }
  for (uint32_t r = 0; r < right.size(); ++r) {
    if (owners[r] != kNone) pair(left[owners[r]], right[r], order, true);
  }
}

Alignment Matching::finish() const {
  Alignment alignment = {.pairings = {}, .is_capped = is_capped_};
  alignment.pairings.reserve(std::max(size(kLeft), size(kRight)));
  uint32_t right = 0;
  const auto add_rights_before = [&](uint32_t end) {
    for (; right < end; ++right) {
      if (partner(kRight, right) == kNone) alignment.pairings.push_back({.right = right});
    }
  };
  for (uint32_t left = 0; left < size(kLeft); ++left) {
    const uint32_t other = partner(kLeft, left);
    if (is_in_place(left)) add_rights_before(other);
    alignment.pairings.push_back(
        {left, other, equal_[left], other != kNone && orders_[left] == Order::kMoved});
  }
  add_rights_before(size(kRight));
  return alignment;
}

}  // namespace pbtool
