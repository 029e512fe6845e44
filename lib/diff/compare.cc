#include "diff/compare.h"

#include <cmath>

#include "base/ascii.h"
#include "base/format.h"
#include "base/quote.h"
#include "diff/list_pair.h"
#include "diff/numbers.h"
#include "message/path_text.h"

namespace pbtool {
namespace {

using Shape = Branch::Shape;

Item zero_like(const Item& item) { return {item.field, "", 0, item.message, item.depth}; }

// Whether the two can be compared part by part.
bool have_same_form(const Item& left, const Item& right) {
  if (!left.has_branches() || !right.has_branches()) return false;
  if (left.is_json() || right.is_json()) return left.field == right.field && left.data[0] == right.data[0];
  return left.message == right.message && left.field->wire_type == right.field->wire_type;
}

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

bool is_identical(const Item& left, const Item& right) {
  return left.field == right.field && left.message == right.message && left.bits == right.bits &&
         (!left.has_bytes() || left.bytes() == right.bytes());
}

// A field on both sides. Where one side lacks it, that side has an empty branch.
struct Comparer::BranchPair {
  const Level& left_level;
  const Level& right_level;
  Branch left;
  Branch right;
};

// Adds a step to the path for as long as it lives. A probe needs no path.
class Comparer::Trail {
 public:
  // `append` is called with each of the two paths that takes the step.
  template <typename Append>
  Trail(Comparer& comparer, bool is_in_family, Append append)
      : comparer_(comparer), path_size_(comparer.path_.size()), family_size_(comparer.family_.size()) {
    if (comparer.is_probing_) return;
    append(comparer.path_);
    if (is_in_family) append(comparer.family_);
  }
  Trail(const Trail&) = delete;
  Trail& operator=(const Trail&) = delete;
  ~Trail() {
    comparer_.path_.resize(path_size_);
    comparer_.family_.resize(family_size_);
  }

 private:
  Comparer& comparer_;
  size_t path_size_;
  size_t family_size_;
};

Comparer::Comparer(const Schema& schema, const Limits& limits, UnknownFields unknown, const Rules& rules,
                   Report report)
    : reader_(schema, limits, unknown, unread_),
      tree_(reader_),
      rules_(rules),
      patterns_(rules.patterns()),
      report_(std::move(report)),
      lets_extras_pass_(rules.is_partial()) {
  reader_.use(rules.nesting());
}

void Comparer::compare_messages(const Item& left, const Item& right) {
  if (!rules_.is_ignored(patterns_.root())) compare_items(left, right, patterns_.root());
}

std::array<size_t, 2> Comparer::compare_records(const Window& left, const Window& right) {
  ListPair lists(*this, left.records, right.records, patterns_.root(), ListPair::Naming::kByIndex);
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

// Aligning a list probes elements that are then compared again. Down nested lists that would double the work
// at each level, so a probe that took many others is remembered.
bool Comparer::is_equal(const Item& left, const Item& right, const Place& place) {
  constexpr uint64_t kCostly = 16;
  const auto key = [&] {
    const std::hash<std::string_view> hash;
    return std::tuple(hash(left.bytes()), hash(right.bytes()), left.depth, place);
  };
  if (!unequal_.empty() && left.has_branches() && right.has_branches() && unequal_.contains(key()))
    return false;
  const bool was_probing = std::exchange(is_probing_, true);
  const uint64_t probes = ++probes_;
  compare_items(left, right, place);
  is_probing_ = was_probing;
  if (has_difference_ && probes_ - probes >= kCostly && left.has_branches() && right.has_branches())
    unequal_.insert(key());
  return !std::exchange(has_difference_, false);
}

void Comparer::report(Difference difference) {
  if (is_probing_) return void(has_difference_ = true);
  difference.path = path_;
  difference.family = family_;
  difference.left_record = records_[kLeft];
  difference.right_record = records_[kRight];
  report_(difference);
}

void Comparer::compare_items(const Item& left, const Item& right, const Place& place) {
  if (is_identical(left, right)) return;
  const Item inner_left = rules_.look_inside(tree_, left, place);
  const Item inner_right = rules_.look_inside(tree_, right, place);
  if (have_same_form(inner_left, inner_right)) return compare_branches(inner_left, inner_right, place);
  if (left.has_branches() || right.has_branches() || !scalars_are_equal(left, right))
    report({Difference::kChanged, &left, &right});
}

bool Comparer::scalars_are_equal(const Item& left, const Item& right) {
  const auto is_number = [](const Item& item) {
    return is_real(*item.field) || item.field == &Item::json_integer();
  };
  if (is_number(left) && is_number(right) && (is_real(*left.field) || is_real(*right.field)))
    return rules_.is_close(real_value(*left.field, left.bits), real_value(*right.field, right.bits));
  return left.field == right.field && left.has_bytes() &&
         rules_.scrubbed(left.bytes(), scratch_[kLeft]) == rules_.scrubbed(right.bytes(), scratch_[kRight]);
}

void Comparer::compare_branches(const Item& left, const Item& right, const Place& place) {
  const bool unpack = rules_.unpacks(tree_, left, place);
  const Tree::Opened left_level(tree_, left, unpack, left_is_as_given_);
  const Tree::Opened right_level(tree_, right, unpack);
  const bool is_value = is_one_value(left, *left_level, *right_level);
  const bool is_whole = is_value && !is_probing_;
  // An empty ListValue is a list that is set.
  const bool has_no_parts = is_value || (left.bits == 0 && left.message != nullptr &&
                                         left.message->well_known == WellKnown::kListValue);
  const bool let_extras_pass = std::exchange(lets_extras_pass_, lets_extras_pass_ && !has_no_parts);
  if (is_whole) is_probing_ = true;
  compare_levels(*left_level, *right_level, place);
  lets_extras_pass_ = let_extras_pass;
  if (!is_whole) return;
  is_probing_ = false;
  if (std::exchange(has_difference_, false)) report({Difference::kChanged, &left, &right});
}

// Besides times and the like: a Value that is no object or array on both sides, and an Any that has changed
// its type.
bool Comparer::is_one_value(const Item& item, const Level& left, const Level& right) {
  if (item.message == nullptr) return false;
  const auto first = [](const Level& level) {
    return level.branches.empty() ? Branch() : level.branches.front();
  };
  switch (item.message->well_known) {
    case WellKnown::kAny: return first(left).packed != first(right).packed;
    case WellKnown::kValue:
      return first(left).field != first(right).field || first(left).field == nullptr ||
             first(left).field->message == nullptr;
    default: return tree_.meaning_of(*item.message).is_one_value;
  }
}

void Comparer::compare_levels(const Level& left, const Level& right, const Place& place) {
  auto l = left.branches.begin();
  auto r = right.branches.begin();
  while ((l != left.branches.end() || r != right.branches.end()) && !is_settled()) {
    const bool has_left = l != left.branches.end() && (r == right.branches.end() || l->rank() <= r->rank());
    const bool has_right = r != right.branches.end() && (l == left.branches.end() || r->rank() <= l->rank());
    Branch absent = has_left ? *l : *r;
    absent.begin = absent.end = 0;
    const BranchPair pair = {left, right, has_left ? *l++ : absent, has_right ? *r++ : absent};
    if (has_left || !lets_extras_pass_) compare_branch(pair, place);
  }
}

void Comparer::compare_branch(const BranchPair& pair, const Place& outer) {
  const Branch& branch = pair.left;
  if (branch.shape != Shape::kNumbers && branch.shape != Shape::kMap) {
    const std::span<const Item> left = pair.left_level.items_of(pair.left);
    const std::span<const Item> right = pair.right_level.items_of(pair.right);
    if (std::equal(left.begin(), left.end(), right.begin(), right.end(), is_identical)) return;
  }
  const Place place = patterns_.enter_field(outer, branch);
  if (rules_.is_ignored(place)) return;
  const Trail trail(*this, true, [&](std::string& path) {
    if (branch.packed != nullptr) return append_packed_type(path, *branch.packed);
    if (branch.field != nullptr) return append_field(path, *branch.field);
    if (branch.number != 0) path = qualified(path, std::to_string(branch.number));
  });
  if (branch.shape == Shape::kMap) return compare_maps(pair, place);
  if (branch.shape == Shape::kNumbers)
    return compare_numbers(*branch.field, pair.left_level.numbers_of(pair.left),
                           pair.right_level.numbers_of(pair.right), place);
  const std::span<const Item> left = pair.left_level.items_of(pair.left);
  const std::span<const Item> right = pair.right_level.items_of(pair.right);
  if (branch.shape == Shape::kList)
    return compare_lists(left, right, place, branch.field == nullptr && branch.number != 0);
  const Item zero = zero_like(left.empty() ? right.front() : left.front());
  const Item* absent = branch.is_implicit ? &zero : nullptr;
  compare_optional(left.empty() ? absent : left.data(), right.empty() ? absent : right.data(), place);
}

void Comparer::compare_optional(const Item* left, const Item* right, const Place& place) {
  if (left != nullptr && right != nullptr) return compare_items(*left, *right, place);
  report({left != nullptr ? Difference::kRemoved : Difference::kAdded, left, right});
}

void Comparer::compare_maps(const BranchPair& pair, const Place& place) {
  const Field& key_field = pair.left.key_field();
  const std::array keys = {pair.left_level.keys_of(pair.left), pair.right_level.keys_of(pair.right)};
  const std::array values = {pair.left_level.items_of(pair.left), pair.right_level.items_of(pair.right)};
  std::vector<Pairing> pairings;
  if (rules_.scrubs() && key_field.domain == Domain::kString) {
    Place any_entry = patterns_.enter_entry(place, tree_, pair.left, nullptr, nullptr);
    if (patterns_.picks_elements(any_entry)) any_entry.clear();  // those paths are for lists further down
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
    Place inner;
    if (left != nullptr)
      inner = patterns_.enter_entry(place, tree_, pair.left, &keys[kLeft][pairing.left], left);
    if (right != nullptr)
      inner =
          joined(inner, patterns_.enter_entry(place, tree_, pair.left, &keys[kRight][pairing.right], right));
    if (rules_.is_ignored(inner)) continue;
    const Value& key = left != nullptr ? keys[kLeft][pairing.left] : keys[kRight][pairing.right];
    const Trail trail(*this, true, [&](std::string& path) {
      pair.left.field == nullptr ? append_json_key(path, key.bytes())
                                 : void(path += format("[{}]", key_text(key_field, key)));
    });
    compare_optional(left, right, inner);
  }
}

void Comparer::compare_lists(std::span<const Item> left, std::span<const Item> right, const Place& place,
                             bool is_unknown) {
  const bool is_plain =
      !patterns_.picks_elements(place) && !rules_.is_unordered(place) && rules_.key_at(place).empty();
  if (is_probing_ && is_plain && !rules_.is_partial()) {
    has_difference_ = left.size() != right.size();
    const Place inner = patterns_.enter_element(place, tree_, std::nullopt, nullptr);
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
  const Place place = lists.place_of(pairing);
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
                               std::span<const uint64_t> right, const Place& place) {
  if (std::equal(left.begin(), left.end(), right.begin(), right.end())) return;
  const auto item_of = [&field](uint64_t bits) { return Item{&field, "", bits}; };
  if (rules_.is_unordered(place)) {
    std::array<std::vector<Item>, 2> items;
    std::transform(left.begin(), left.end(), std::back_inserter(items[kLeft]), item_of);
    std::transform(right.begin(), right.end(), std::back_inserter(items[kRight]), item_of);
    return compare_lists(items[kLeft], items[kRight], place, false);
  }
  const bool picks = patterns_.picks_elements(place);
  const auto is_ignored = [&](size_t index) {
    return picks && rules_.is_ignored(patterns_.enter_element(place, tree_, index, nullptr));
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
