#include "diff/align.h"

#include <algorithm>

#include "diff/matching.h"

namespace pbtool {
namespace {

using Order = Matching::Order;
using Features = std::vector<uint64_t>;
using IndexPairs = std::vector<std::pair<uint32_t, uint32_t>>;

// A stretch of each list.
struct Range {
  uint32_t left, left_end, right, right_end;

  bool has_both() const { return left < left_end && right < right_end; }
  bool is_one_pair() const { return left_end - left == 1 && right_end - right == 1; }
};

// One element against one is paired anyway, so it is not worth a test.
void pair_ends(Matching& matching, Range& range) {
  const auto take = [&](uint32_t left, uint32_t right) {
    if (!range.has_both() || range.is_one_pair() || !matching.lists().is_equal(left, right)) return false;
    matching.pair(left, right, Order::kInPlace, true);
    return true;
  };
  for (; take(range.left, range.right); ++range.right) ++range.left;
  for (; take(range.left_end - 1, range.right_end - 1); --range.right_end) --range.left_end;
}

// Myers' search for the fewest insertions and removals. Returns false, pairing nothing, if there are too
// many.
bool pair_by_fewest_edits(Matching& matching, const Range& range) {
  constexpr int64_t kMostEdits = 200;
  const int64_t width = range.left_end - range.left;
  const int64_t height = range.right_end - range.right;
  int64_t steps_left = 4 * (width + height) + kMostEdits * kMostEdits;
  // rounds[edits][n] is how far along the left list the path on diagonal 2 * n - edits has come.
  std::vector<std::vector<int64_t>> rounds;
  const auto is_insertion = [&](int64_t edits, int64_t n) {
    return n == 0 || (n != edits && rounds[edits - 1][n - 1] < rounds[edits - 1][n]);
  };
  const auto start_of = [&](int64_t edits, int64_t n) {
    return edits == 0 ? 0 : is_insertion(edits, n) ? rounds[edits - 1][n] : rounds[edits - 1][n - 1] + 1;
  };
  const auto left_at = [&](int64_t x) { return static_cast<uint32_t>(range.left + x); };
  const auto right_at = [&](int64_t x, int64_t diagonal) {
    return static_cast<uint32_t>(range.right + x - diagonal);
  };
  for (int64_t edits = 0; edits <= kMostEdits && steps_left > 0; ++edits) {
    rounds.emplace_back();
    for (int64_t n = 0; n <= edits; ++n) {
      const int64_t diagonal = 2 * n - edits;
      int64_t x = start_of(edits, n);
      for (; x < width && x - diagonal < height && matching.is_alike(left_at(x), right_at(x, diagonal)); ++x)
        --steps_left;
      rounds.back().push_back(x);
      if (x < width || x - diagonal < height) continue;
      for (; edits >= 0; --edits) {
        for (x = start_of(edits, n); x < rounds[edits][n]; ++x)
          matching.pair(left_at(x), right_at(x, 2 * n - edits), Order::kInPlace, true);
        if (edits > 0 && !is_insertion(edits, n)) --n;
      }
      return true;
    }
  }
  return false;
}

// Of pairs in the order of the left list, marks the most that are in the order of the right list too.
std::vector<bool> longest_rise(const IndexPairs& pairs) {
  Indexes tails;
  Indexes before(pairs.size());
  for (uint32_t at = 0; at < pairs.size(); ++at) {
    const auto slot = std::partition_point(
        tails.begin(), tails.end(), [&](uint32_t tail) { return pairs[tail].second < pairs[at].second; });
    before[at] = slot == tails.begin() ? Pairing::kNone : slot[-1];
    (slot == tails.end() ? tails.emplace_back() : *slot) = at;
  }
  std::vector<bool> rises(pairs.size());
  for (uint32_t at = tails.empty() ? Pairing::kNone : tails.back(); at != Pairing::kNone; at = before[at])
    rises[at] = true;
  return rises;
}

// As few of the pairs as possible count as moved.
void pair_keeping_order(Matching& matching, const IndexPairs& pairs) {
  const std::vector<bool> rises = longest_rise(pairs);
  for (size_t at = 0; at < pairs.size(); ++at)
    matching.pair(pairs[at].first, pairs[at].second, rises[at] ? Order::kInPlace : Order::kMoved, false);
}
// The nth element with a key on the left, and the nth with that key on the right.
IndexPairs pairs_by_key(Indexes left, Indexes right, const Matching::Key& key) {
  IndexPairs pairs;
  Matching::for_each_group(std::move(left), std::move(right), key, [&](auto lefts, auto rights) {
    for (size_t n = 0; n < std::min(lefts.size(), rights.size()); ++n)
      pairs.emplace_back(lefts[n], rights[n]);
  });
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

// Calls `visit(Range)` for each stretch that lies between pairs that are in place, and has elements of both
// lists.
template <typename Visit>
void for_each_gap(const Matching& matching, Visit visit) {
  Range gap = {};
  for (uint32_t left = 0; left <= matching.size(kLeft); ++left) {
    const bool is_end = left == matching.size(kLeft);
    if (!is_end && !matching.is_in_place(left)) continue;
    gap.left_end = left;
    gap.right_end = is_end ? matching.size(kRight) : matching.partner(kLeft, left);
    if (gap.has_both()) visit(gap);
    gap = {left + 1, 0, gap.right_end + 1, 0};
  }
}

// For lists that differ in many places: equal hashes that keep their order split them into short ones.
void pair_by_anchors(Matching& matching, const Range& range) {
  IndexPairs anchors =
      pairs_by_key(matching.unpaired(kLeft, range.left, range.left_end),
                   matching.unpaired(kRight, range.right, range.right_end),
                   [&](Side side, uint32_t index) { return matching.fingerprint(side, index).hash; });
  std::erase_if(anchors,
                [&](const auto& pair) { return !matching.lists().is_equal(pair.first, pair.second); });
  const std::vector<bool> rises = longest_rise(anchors);
  for (size_t at = 0; at < anchors.size(); ++at) {
    if (rises[at]) matching.pair(anchors[at].first, anchors[at].second, Order::kInPlace, true);
  }
  if (anchors.empty()) return;
  for_each_gap(matching, [&](Range gap) {
    pair_ends(matching, gap);
    if (gap.has_both() && !gap.is_one_pair()) pair_by_fewest_edits(matching, gap);
  });
}

size_t count_shared(const Features& left, const Features& right) {
  size_t shared = 0;
  for (size_t l = 0, r = 0; l < left.size() && r < right.size();) {
    const uint64_t least = std::min(left[l], right[r]);
    shared += left[l] == right[r] ? 1 : 0;
    l += left[l] == least ? 1 : 0;
    r += right[r] == least ? 1 : 0;
  }
  return shared;
}

// From 0 to 1.
float similarity(const Features& left, const Features& right) {
  return static_cast<float>(2 * count_shared(left, right)) /
         static_cast<float>(std::max<size_t>(left.size() + right.size(), 1));
}

std::vector<Features> all_features(Matching& matching, Side side, const Indexes& indexes) {
  std::vector<Features> all;
  all.reserve(indexes.size());
  for (const uint32_t index : indexes) all.push_back(matching.lists().features(side, index));
  return all;
}

// Pairs elements, keeping their order, for the highest sum of scores. Only pairs near the diagonal are tried.
// Returns false if even those are too many.
bool pair_by_score(Matching& matching, const Indexes& left, const Indexes& right,
                   float (*score)(const Features&, const Features&)) {
  constexpr size_t kMargin = 8;
  constexpr size_t kMostElements = 20'000;
  constexpr size_t kCellsPerElement = 100;
  const size_t behind = left.size() - std::min(left.size(), right.size()) + kMargin;
  const size_t band = behind + right.size() - std::min(left.size(), right.size()) + kMargin + 1;
  if (std::max(left.size(), right.size()) > kMostElements ||
      left.size() * band > kCellsPerElement * (left.size() + right.size()) + 50'000)
    return false;
  const std::vector<Features> lefts = all_features(matching, kLeft, left);
  const std::vector<Features> rights = all_features(matching, kRight, right);
  // best(l, r) is the highest sum for the elements from l and from r on.
  std::vector<float> table(left.size() * band);
  const auto cell = [&](size_t l, size_t r) { return l * band + r + behind - l; };
  const auto best = [&](size_t l, size_t r) {
    return l == left.size() || r == right.size() || r + behind < l || r + behind >= l + band
               ? 0
               : table[cell(l, r)];
  };
  const auto paired = [&](size_t l, size_t r) { return score(lefts[l], rights[r]) + best(l + 1, r + 1); };
  for (size_t l = left.size(); l-- > 0;) {
    for (size_t r = std::min(right.size(), l + band - behind); r-- > l - std::min(l, behind);)
      table[cell(l, r)] = std::max({paired(l, r), best(l + 1, r), best(l, r + 1)});
  }
  for (size_t l = 0, r = 0; best(l, r) > 0;) {
    if (paired(l, r) >= std::max(best(l + 1, r), best(l, r + 1))) {
      matching.pair(left[l++], right[r++], Order::kInPlace, false);
    } else {
      ++(best(l + 1, r) >= best(l, r + 1) ? l : r);
    }
  }
  return true;
}

Matching::Key keys_from(std::span<const uint64_t> left, std::span<const uint64_t> right) {
  return [left, right](Side side, uint32_t index) { return (side == kLeft ? left : right)[index]; };
}

}  // namespace

Alignment align_in_order(Lists& lists) {
  Matching matching(lists);
  Range range = {0, matching.size(kLeft), 0, matching.size(kRight)};
  pair_ends(matching, range);
  if (range.has_both() && !range.is_one_pair()) {
    if (!pair_by_fewest_edits(matching, range)) pair_by_anchors(matching, range);
    matching.pair_equal(matching.unpaired(kLeft), matching.unpaired(kRight), Order::kMoved, false);
  }
  for_each_gap(matching, [&](const Range& gap) {
    const Indexes left = matching.unpaired(kLeft, gap.left, gap.left_end);
    const Indexes right = matching.unpaired(kRight, gap.right, gap.right_end);
    const auto score = [](const Features& l, const Features& r) { return 1 + similarity(l, r); };
    if (left.empty() || right.empty() ||
        (left.size() + right.size() > 2 && pair_by_score(matching, left, right, score)))
      return;
    for (size_t n = 0; n < std::min(left.size(), right.size()); ++n)
      matching.pair(left[n], right[n], Order::kInPlace, false);
  });
  return matching.finish();
}

Alignment align_by_name(Lists& lists, std::span<const uint64_t> left, std::span<const uint64_t> right) {
  Matching matching(lists);
  pair_keeping_order(
      matching, pairs_by_key(matching.unpaired(kLeft), matching.unpaired(kRight), keys_from(left, right)));
  for_each_gap(matching, [&](const Range& gap) {
    const Indexes lefts = matching.unpaired(kLeft, gap.left, gap.left_end);
    const Indexes rights = matching.unpaired(kRight, gap.right, gap.right_end);
    if (lefts.empty() || rights.empty()) return;
    pair_by_score(matching, lefts, rights, [](const Features& l, const Features& r) {
      return l.size() == r.size() && count_shared(l, r) + 1 >= l.size() ? 1.0F : -1.0F;
    });
  });
  return matching.finish();
}

Alignment align_as_subsequence(Lists& lists, std::span<const uint64_t> left,
                               std::span<const uint64_t> right) {
  // Taking the first equal element each time finds them all in order, if there is any way to.
  IndexPairs pairs;
  for (uint32_t l = 0, r = 0; l < left.size() && r < right.size(); ++r) {
    if (left[l] == right[r] && lists.is_equal(l, r)) pairs.emplace_back(l++, r);
  }
  if (pairs.size() != left.size()) {
    pairs.clear();
    for (const Pairing& pairing : align_by_key(lists, left, right).pairings) {
      if (pairing.left != Pairing::kNone && pairing.right != Pairing::kNone)
        pairs.emplace_back(pairing.left, pairing.right);
    }
  }
  Matching matching(lists);
  pair_keeping_order(matching, pairs);
  return matching.finish();
}
Alignment align_by_key(Lists& lists, std::span<const uint64_t> left, std::span<const uint64_t> right) {
  Matching matching(lists);
  const Matching::Key key = keys_from(left, right);
  Matching::for_each_group(matching.unpaired(kLeft), matching.unpaired(kRight), key,
                           [&](auto lefts, auto rights) {
                             if (lefts.size() + rights.size() > 2)
                               matching.pair_equal({lefts.begin(), lefts.end()},
                                                   {rights.begin(), rights.end()}, Order::kAnywhere, true);
                           });
  for (const auto& [l, r] : pairs_by_key(matching.unpaired(kLeft), matching.unpaired(kRight), key))
    matching.pair(l, r, Order::kAnywhere, false);
  return matching.finish();
}

Alignment align_unordered(Lists& lists, bool left_is_part) {
  constexpr size_t kMostCells = 250'000;
  constexpr float kSimilarEnough = 0.5F;
  Matching matching(lists);
  matching.pair_equal(matching.unpaired(kLeft), matching.unpaired(kRight), Order::kAnywhere, true);
  const Indexes left = matching.unpaired(kLeft);
  const Indexes right = matching.unpaired(kRight);
  if (left.empty() || right.empty() || left.size() * right.size() > kMostCells) return matching.finish();

  const std::vector<Features> lefts = all_features(matching, kLeft, left);
  const std::vector<Features> rights = all_features(matching, kRight, right);
  std::vector<std::tuple<float, uint32_t, uint32_t>> candidates;
  for (size_t l = 0; l < left.size(); ++l) {
    for (size_t r = 0; r < right.size() && !lefts[l].empty(); ++r) {
      const float score = left_is_part ? static_cast<float>(count_shared(lefts[l], rights[r])) /
                                             static_cast<float>(lefts[l].size())
                                       : similarity(lefts[l], rights[r]);
      if (score >= kSimilarEnough) candidates.emplace_back(-score, left[l], right[r]);
    }
  }
  std::sort(candidates.begin(), candidates.end());
  for (const auto& [score, l, r] : candidates) {
    if (matching.partner(kLeft, l) == Pairing::kNone && matching.partner(kRight, r) == Pairing::kNone)
      matching.pair(l, r, Order::kAnywhere, false);
  }
  return matching.finish();
}

}  // namespace pbtool
