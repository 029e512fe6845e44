// The half of the Comparer that pairs elements: of streams, maps, lists and arrays of numbers.
#include "base/ascii.h"
#include "base/format.h"
#include "base/quote.h"
#include "diff/list_pair.h"
#include "diff/numbers.h"
#include "diff/trail.h"
#include "message/path_text.h"

namespace pbtool {
namespace {

// A document's own field is called raw, so a key of that name needs its brackets.
void append_json_key(std::string& path, std::string_view key) {
  const bool is_name = !key.empty() && !is_digit(key[0]) && std::all_of(key.begin(), key.end(), is_word) &&
                       lower_case(key) != "raw";
  path = is_name ? qualified(path, key) : format("{}[{}]", path, quote(key));
}

// The entries of two maps whose keys --scrub has made alike.
class ScrubbedKeys {
 public:
  ScrubbedKeys(const Rules& rules, std::span<const Value> left, std::span<const Value> right) {
    std::unordered_map<std::string, uint64_t> numbers;
    std::string scratch;
    for (const Side side : {kLeft, kRight}) {
      for (const Value& key : side == kLeft ? left : right)
        keys_[side].push_back(
            numbers.emplace(rules.scrubbed(key.bytes(), scratch), numbers.size()).first->second);
    }
  }

  std::vector<Pairing> align(ListPair& values) const {
    return align_by_key(values, keys_[kLeft], keys_[kRight]).pairings;
  }

 private:
  std::array<std::vector<uint64_t>, 2> keys_;
};

std::vector<Pairing> merged_by_key(Domain domain, std::span<const Value> left, std::span<const Value> right) {
  std::vector<Pairing> pairings;
  for (uint32_t l = 0, r = 0; l < left.size() || r < right.size();) {
    const bool has_left = l < left.size() && (r == right.size() || !key_less(domain, right[r], left[l]));
    const bool has_right = r < right.size() && (l == left.size() || !key_less(domain, left[l], right[r]));
    pairings.push_back({has_left ? l++ : Pairing::kNone, has_right ? r++ : Pairing::kNone});
  }
  return pairings;
}

}  // namespace

std::array<size_t, 2> Comparer::compare_records(const Window& left, const Window& right) {
  ListPair lists(*this, left.records, right.records, paths_.root(), ListPair::Naming::kByIndex);
  const Alignment alignment = lists.align();
  if (alignment.is_capped && !capped_path_) capped_path_ = ".";
  const std::array<const Window*, 2> windows = {&left, &right};
  std::array<size_t, 2> done = {};
  std::array<size_t, 2> seen = {};
  for (const Pairing& pairing : alignment.pairings) {
    // Stop half-way through a window that goes on, at a point that no moved record lies across.
    const auto is_half_done = [&](Side side) {
      return !windows[side]->is_last && 2 * done[side] >= lists.size(side);
    };
    if (done == seen && (is_half_done(kLeft) || is_half_done(kRight))) break;
    for (const Side side : {kLeft, kRight}) {
      const uint32_t index = side == kLeft ? pairing.left : pairing.right;
      records_[side].reset();
      if (index == Pairing::kNone) continue;
      records_[side] = windows[side]->first + index;
      ++done[side];
      seen[side] = std::max<size_t>(seen[side], index + 1);
    }
    compare_pairing(lists, pairing);
    unequal_.clear();
  }
  for (const Side side : {kLeft, kRight})
    done[side] =
        done[side] < lists.size(side) ? lists.position(side, done[side]) : windows[side]->records.size();
  return done;
}

void Comparer::compare_by_key(std::string_view key, const Item* left, const Item* right,
                              std::array<uint64_t, 2> indexes) {
  if (rules_.is_ignored(paths_.root()) || (left == nullptr && rules_.is_partial())) return;
  key_ = key;
  records_[kLeft] = left != nullptr ? std::optional(indexes[kLeft]) : std::nullopt;
  records_[kRight] = right != nullptr ? std::optional(indexes[kRight]) : std::nullopt;
  compare_optional(left, right, paths_.root());
  unequal_.clear();
}

void Comparer::compare_maps(const BranchPair& pair, const PathState& place) {
  const Field& key_field = pair.left.key_field();
  const std::array keys = {pair.left_level.keys_of(pair.left), pair.right_level.keys_of(pair.right)};
  const std::array values = {pair.left_level.items_of(pair.left), pair.right_level.items_of(pair.right)};
  std::vector<Pairing> pairings;
  if (rules_.scrubs() && key_field.domain == Domain::kString) {
    PathState any_entry = paths_.enter_entry(place, tree_, pair.left, nullptr, nullptr);
    if (paths_.picks_elements(any_entry)) any_entry.clear();  // those paths are for lists further down
    ListPair lists(*this, values[kLeft], values[kRight], any_entry, ListPair::Naming::kByIndex);
    pairings = ScrubbedKeys(rules_, keys[kLeft], keys[kRight]).align(lists);
  } else {
    pairings = merged_by_key(key_field.domain, keys[kLeft], keys[kRight]);
  }
  for (const Pairing& pairing : pairings) {
    const Item* left = pairing.left != Pairing::kNone ? &values[kLeft][pairing.left] : nullptr;
    const Item* right = pairing.right != Pairing::kNone ? &values[kRight][pairing.right] : nullptr;
    if (is_settled()) return;
    if (left == nullptr ? rules_.is_partial() : right != nullptr && is_identical(*left, *right)) continue;
    PathState inner;
    if (left != nullptr)
      inner = paths_.enter_entry(place, tree_, pair.left, &keys[kLeft][pairing.left], left);
    if (right != nullptr)
      inner = joined(inner, paths_.enter_entry(place, tree_, pair.left, &keys[kRight][pairing.right], right));
    if (rules_.is_ignored(inner)) continue;
    const Value& key = left != nullptr ? keys[kLeft][pairing.left] : keys[kRight][pairing.right];
    const Trail trail(*this, true, [&](std::string& path) {
      if (pair.left.field == nullptr) return append_json_key(path, key.bytes());
      append_key(path, key_field, key);
    });
    compare_optional(left, right, inner);
  }
}

void Comparer::compare_lists(std::span<const Item> left, std::span<const Item> right, const PathState& place,
                             bool is_unknown) {
  const bool is_plain =
      !paths_.picks_elements(place) && !rules_.is_unordered(place) && rules_.key_at(place).empty();
  if (is_probing_ && is_plain && !rules_.is_partial()) {
    has_difference_ = left.size() != right.size();
    const PathState inner = paths_.enter_element(place, tree_, std::nullopt, nullptr);
    for (size_t index = 0; index < left.size() && !has_difference_; ++index)
      compare_items(left[index], right[index], inner);
    return;
  }
  ListPair lists(*this, left, right, place, ListPair::Naming::kByName);
  const Alignment alignment = lists.align();
  if (alignment.is_capped && !capped_path_) capped_path_ = path_;
  // An unknown field that occurs once may well not be a list.
  const bool has_subscripts = !is_unknown || left.size() > 1 || right.size() > 1;
  for (const Pairing& pairing : alignment.pairings) {
    if (is_settled()) return;
    const bool has_both = pairing.left != Pairing::kNone && pairing.right != Pairing::kNone;
    if (!pairing.has_moved &&
        (pairing.is_equal || (has_both && lists.is_identical(pairing.left, pairing.right))))
      continue;
    const Trail trail(*this, false, [&](std::string& path) {
      if (has_subscripts)
        path += pairing.left != Pairing::kNone ? lists.subscript(kLeft, pairing.left)
                                               : lists.subscript(kRight, pairing.right);
    });
    compare_pairing(lists, pairing);
  }
}

void Comparer::compare_pairing(ListPair& lists, const Pairing& pairing) {
  const Item* left = pairing.left != Pairing::kNone ? &lists.item(kLeft, pairing.left) : nullptr;
  const Item* right = pairing.right != Pairing::kNone ? &lists.item(kRight, pairing.right) : nullptr;
  const PathState place = lists.place_of(pairing);
  if (rules_.is_ignored(place) || (left == nullptr && lists.allows_extras())) return;
  if (pairing.has_moved) {
    report({.op = Difference::kMoved,
            .from = records_[kLeft] && path_.empty() ? *records_[kLeft] : lists.position(kLeft, pairing.left),
            .to = records_[kRight] && path_.empty() ? *records_[kRight]
                                                    : lists.position(kRight, pairing.right)});
  }
  if (!pairing.is_equal && !is_settled()) compare_optional(left, right, place);
}

void Comparer::compare_numbers(const Field& field, std::span<const uint64_t> left,
                               std::span<const uint64_t> right, const PathState& place) {
  if (std::equal(left.begin(), left.end(), right.begin(), right.end())) return;
  const auto item_of = [&field](uint64_t bits) { return Item{&field, "", bits}; };
  if (rules_.is_unordered(place)) {
    std::array<std::vector<Item>, 2> items;
    std::transform(left.begin(), left.end(), std::back_inserter(items[kLeft]), item_of);
    std::transform(right.begin(), right.end(), std::back_inserter(items[kRight]), item_of);
    return compare_lists(items[kLeft], items[kRight], place, false);
  }
  const bool picks = paths_.picks_elements(place);
  const auto is_ignored = [&](size_t index) {
    return picks && rules_.is_ignored(paths_.enter_element(place, tree_, index, nullptr));
  };
  if (const std::optional<size_t> index = find_one_extra(rules_, field, left, right)) {
    const bool is_added = right.size() > left.size();
    const Item extra = item_of((is_added ? right : left)[*index]);
    const Trail trail(*this, false, [&](std::string& path) { append_index(path, *index); });
    if (!is_ignored(*index)) compare_optional(is_added ? nullptr : &extra, is_added ? &extra : nullptr, {});
    return;
  }
  const NumberChange change = measure_change(rules_, field, left, right, is_ignored);
  if (change.differing == 0 && left.size() == right.size()) return;
  report({.op = left.empty()    ? Difference::kAdded
                : right.empty() ? Difference::kRemoved
                                : Difference::kChanged,
          .numbers = &change});
}

}  // namespace pbtool
