#include "diff/align.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "support/random.h"

namespace pbtool::test {
namespace {

using Numbers = std::vector<uint64_t>;

struct NumberLists final : Lists {
  NumberLists(Numbers left, Numbers right) : sides{std::move(left), std::move(right)} {}

  size_t size(Side side) const override { return sides[side].size(); }
  bool is_identical(size_t left, size_t right) const override {
    ++tests;
    return sides[kLeft][left] == sides[kRight][right];
  }
  bool is_equal(size_t left, size_t right) override { return is_identical(left, right); }
  Fingerprint fingerprint(Side side, size_t index) override { return {sides[side][index]}; }
  Numbers features(Side side, size_t index) override { return {sides[side][index]}; }

  std::array<Numbers, 2> sides;
  mutable size_t tests = 0;
};

size_t longest_common(const Numbers& left, const Numbers& right) {
  std::vector<std::vector<size_t>> table(left.size() + 1, std::vector<size_t>(right.size() + 1));
  for (size_t l = 0; l < left.size(); ++l) {
    for (size_t r = 0; r < right.size(); ++r)
      table[l + 1][r + 1] =
          left[l] == right[r] ? table[l][r] + 1 : std::max(table[l][r + 1], table[l + 1][r]);
  }
  return table.back().back();
}

// Checks that every element is there once, and that pairs in place keep their order. Returns how many are
// equal.
size_t count_in_place(const NumberLists& lists, const Alignment& alignment) {
  std::array<Numbers, 2> seen;
  size_t equal = 0;
  int64_t last = -1;
  bool is_sound = true;
  for (const Pairing& pairing : alignment.pairings) {
    if (pairing.left != Pairing::kNone) seen[kLeft].push_back(pairing.left);
    if (pairing.right != Pairing::kNone) seen[kRight].push_back(pairing.right);
    if (pairing.left == Pairing::kNone || pairing.right == Pairing::kNone) continue;
    const bool same = lists.sides[kLeft][pairing.left] == lists.sides[kRight][pairing.right];
    is_sound = is_sound && (same || !pairing.is_equal) &&
               (pairing.has_moved || std::exchange(last, pairing.right) < pairing.right);
    equal += same && !pairing.has_moved ? 1 : 0;
  }
  CHECK(is_sound);
  for (const Side side : {kLeft, kRight}) {
    Numbers all(lists.size(side));
    std::iota(all.begin(), all.end(), 0);
    std::sort(seen[side].begin(), seen[side].end());
    CHECK(seen[side] == all);
  }
  return equal;
}

Numbers random_numbers(Random& random, size_t count, size_t kinds) {
  Numbers numbers(count);
  for (uint64_t& number : numbers) number = random.below(kinds);
  return numbers;
}

TEST_CASE("short lists keep as many elements in place as can be") {
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    INFO("seed ", seed);
    Random random(seed);
    const size_t kinds = 2 + random.below(10);
    NumberLists lists(random_numbers(random, random.below(25), kinds),
                      random_numbers(random, random.below(25), kinds));
    CHECK(count_in_place(lists, align_in_order(lists)) ==
          longest_common(lists.sides[kLeft], lists.sides[kRight]));
  }
}

TEST_CASE("long lists survive a large insertion and many scattered changes") {
  Random random(1);
  const Numbers left = random_numbers(random, 20'000, SIZE_MAX);
  Numbers right = left;
  for (size_t at = 0; at < right.size(); at += 10) ++right[at];
  const Numbers block = random_numbers(random, 3000, SIZE_MAX);
  right.insert(right.begin() + 5000, block.begin(), block.end());
  NumberLists lists(left, right);
  CHECK(count_in_place(lists, align_in_order(lists)) == 18'000);
}

TEST_CASE("the work grows in step with lists that have little in common") {
  for (const size_t kinds : {size_t{2}, size_t{1000}, SIZE_MAX}) {
    Random random(kinds);
    NumberLists lists(random_numbers(random, 50'000, kinds), random_numbers(random, 50'000, kinds));
    count_in_place(lists, align_in_order(lists));
    CHECK(lists.tests < 200 * 50'000);
  }
}

}  // namespace
}  // namespace pbtool::test
