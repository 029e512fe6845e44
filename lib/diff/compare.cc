#include "diff/compare.h"

#include "base/quote.h"
#include "diff/trail.h"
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

}  // namespace

bool is_identical(const Item& left, const Item& right) {
  return left.field == right.field && left.message == right.message && left.bits == right.bits &&
         (!left.has_bytes() || left.bytes() == right.bytes());
}

Comparer::Comparer(const Schema& schema, const Limits& limits, UnknownFields unknown, const Rules& rules,
                   Report report)
    : reader_(schema, limits, unknown, unread_),
      tree_(reader_),
      rules_(rules),
      paths_(rules.paths()),
      report_(std::move(report)),
      lets_extras_pass_(rules.is_partial()) {
  reader_.use(&rules.embedded_types());
}

void Comparer::compare_messages(const Item& left, const Item& right) {
  if (!rules_.is_ignored(paths_.root())) compare_items(left, right, paths_.root());
}

// Aligning a list probes elements that are then compared again. Down nested lists that would double the work
// at each level, so a probe that took many others is remembered.
bool Comparer::is_equal(const Item& left, const Item& right, const PathState& place) {
  constexpr uint64_t kCostly = 16;
  const auto key = [&] {
    const std::hash<std::string_view> hash;
    return std::tuple(hash(left.bytes()), hash(right.bytes()), left.message, left.depth, lets_extras_pass_,
                      place);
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
  difference.key = key_;
  // The innermost has the first word.
  const Item* own = difference.left != nullptr ? difference.left : difference.right;
  if (own != nullptr) add_landmarks(difference, *own);
  std::for_each(open_.rbegin(), open_.rend(), [&](const auto& outer) { add_landmarks(difference, outer); });
  report_(difference);
}

// A member counts only if the message has just one value there.
void Comparer::add_landmarks(Difference& difference, const Item& message) {
  if (message.message == nullptr) return;
  for (const std::string_view names : tree_.traits_of(*message.message).landmarks) {
    std::vector<std::string> found;
    tree_.for_each_member(message, names, [&](const Item& member) {
      const std::string text = member.message != nullptr ? "" : scalar_text(*member.field, member.value());
      found.push_back(member.field->domain == Domain::kInt64 ? text : json_string(text));
    });
    const auto is_known = [name = last_part(names)](const auto& each) { return each.first == name; };
    if (found.size() == 1 && std::none_of(difference.landmarks.begin(), difference.landmarks.end(), is_known))
      difference.landmarks.emplace_back(last_part(names), found[0]);
  }
}

void Comparer::compare_items(const Item& left, const Item& right, const PathState& place) {
  if (is_identical(left, right)) return;
  if (const std::optional<Amount> amount = rules_.amount_of(tree_, left, place);
      amount && amount == rules_.amount_of(tree_, right, place))
    return;
  const Item inner_left = rules_.look_inside(tree_, left, place);
  const Item inner_right = rules_.look_inside(tree_, right, place);
  if (have_same_form(inner_left, inner_right) &&
      tree_.embedded_label(left, inner_left) == tree_.embedded_label(right, inner_right))
    return compare_branches(inner_left, inner_right, place);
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

void Comparer::compare_branches(const Item& left, const Item& right, const PathState& place) {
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
  open_.push_back(left);
  compare_levels(*left_level, *right_level, place);
  open_.pop_back();
  lets_extras_pass_ = let_extras_pass;
  if (!is_whole) return;
  is_probing_ = false;
  if (std::exchange(has_difference_, false)) report({Difference::kChanged, &left, &right});
}

// Besides times and the like: a Value that is no object or array on both sides, and an Any that has changed
// its type.
bool Comparer::is_one_value(const Item& item, const TreeLevel& left, const TreeLevel& right) {
  if (item.message == nullptr) return false;
  const auto first = [](const TreeLevel& level) {
    return level.branches.empty() ? Branch() : level.branches.front();
  };
  switch (item.message->well_known) {
    case WellKnown::kAny: return first(left).packed != first(right).packed;
    case WellKnown::kValue:
      return first(left).field != first(right).field || first(left).field == nullptr ||
             first(left).field->message == nullptr;
    default: return tree_.traits_of(*item.message).is_one_value;
  }
}

void Comparer::compare_levels(const TreeLevel& left, const TreeLevel& right, const PathState& place) {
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

void Comparer::compare_branch(const BranchPair& pair, const PathState& outer) {
  const Branch& branch = pair.left;
  if (branch.shape != Shape::kNumbers && branch.shape != Shape::kMap) {
    const std::span<const Item> left = pair.left_level.items_of(pair.left);
    const std::span<const Item> right = pair.right_level.items_of(pair.right);
    if (std::equal(left.begin(), left.end(), right.begin(), right.end(), is_identical)) return;
  }
  const PathState place = paths_.enter_field(outer, branch);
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

void Comparer::compare_optional(const Item* left, const Item* right, const PathState& place) {
  if (left != nullptr && right != nullptr) return compare_items(*left, *right, place);
  report({left != nullptr ? Difference::kRemoved : Difference::kAdded, left, right});
}

}  // namespace pbtool
