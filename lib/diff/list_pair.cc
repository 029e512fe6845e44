#include "diff/list_pair.h"

#include <unordered_set>

#include "base/format.h"
#include "base/quote.h"
#include "diff/fingerprint.h"
#include "message/path_text.h"

namespace pbtool {

ListPair::ListPair(Comparer& comparer, std::span<const Item> left, std::span<const Item> right,
                   const PathState& place, Naming naming)
    : comparer_(comparer),
      tree_(comparer.tree()),
      rules_(comparer.rules()),
      place_(place),
      picks_elements_(rules_.paths().picks_elements(place)),
      common_place_(rules_.paths().enter_element(place, tree_, std::nullopt, nullptr)),
      items_{left, right},
      sizes_{left.size(), right.size()} {
  for (const Side side : {kLeft, kRight}) {
    if (!picks_elements_) break;
    std::vector<uint32_t> kept;
    for (uint32_t index = 0; index < sizes_[side]; ++index) {
      if (!rules_.is_ignored(place_by_content(side, index))) kept.push_back(index);
    }
    sizes_[side] = kept.size();
    positions_[side] = std::move(kept);
  }
  const std::span<const std::string> key = rules_.key_at(place);
  if (key.size() == 1) naming_ = key.front();
  if (key.empty() && naming == Naming::kByName) naming_ = find_naming();
}

std::string_view ListPair::find_naming() const {
  if (sizes_[kLeft] + sizes_[kRight] == 0) return {};
  const Item& first = item(sizes_[kLeft] != 0 ? kLeft : kRight, 0);
  const std::string_view naming = first.is_json()            ? "name"
                                  : first.message != nullptr ? tree_.traits_of(*first.message).naming
                                                             : "";
  PathState place = common_place_;
  for (const std::string_view name : split(naming, '.')) {
    place = rules_.paths().enter_field(place, name);
    if (rules_.is_ignored(place)) return {};
  }
  return naming;
}

Alignment ListPair::align() {
  const std::span<const std::string> key = rules_.key_at(place_);
  const bool is_unordered = rules_.is_unordered(place_);
  allows_extras_ = rules_.is_partial();
  if (!key.empty()) {
    const Keys keys = find_keys(key);
    return align_by_key(*this, keys[kLeft], keys[kRight]);
  }
  if (Keys names; find_names(true, names)) {
    return (is_unordered ? align_by_key : align_by_name)(*this, names[kLeft], names[kRight]);
  }
  // What LEFT names is looked up in RIGHT, whatever else RIGHT has.
  if (Keys names; rules_.is_partial() && sizes_[kLeft] != 0 && find_names(kLeft, false, names[kLeft])) {
    const std::string naming(naming_);
    const Keys keys = find_keys({&naming, 1});
    return (is_unordered ? align_by_key : align_as_subsequence)(*this, keys[kLeft], keys[kRight]);
  }
  if (is_unordered) return align_unordered(*this, rules_.is_partial());
  allows_extras_ = false;
  if (!picks_elements_ || !are_equal_in_order()) return align_in_order(*this);
  Alignment alignment;
  for (uint32_t index = 0; index < sizes_[kLeft]; ++index) alignment.pairings.push_back({index, index, true});
  return alignment;
}

// What is ignored by its index is no help in aligning, and may lead that astray.
bool ListPair::are_equal_in_order() {
  if (sizes_[kLeft] != sizes_[kRight]) return false;
  for (uint32_t index = 0; index < sizes_[kLeft]; ++index) {
    const PathState place = place_of({index, index});
    if (!rules_.is_ignored(place) && !comparer_.is_equal(item(kLeft, index), item(kRight, index), place))
      return false;
  }
  return true;
}

bool ListPair::find_names(bool scrubbed, Keys& names) const {
  return find_names(kLeft, scrubbed, names[kLeft]) && find_names(kRight, scrubbed, names[kRight]);
}

// Whether every element has a name, and no two the same.
bool ListPair::find_names(Side side, bool scrubbed, std::vector<uint64_t>& names) const {
  if (naming_.empty()) return false;
  std::string scratch;
  std::unordered_set<uint64_t> seen;
  for (size_t index = 0; index < sizes_[side]; ++index) {
    size_t count = 0;
    uint64_t hash = 0;
    tree_.for_each_member(item(side, index), naming_, [&](const Item& name) {
      const bool is_usable = !name.has_branches() && !name.is_json() && !(name.has_bytes() && name.bits == 0);
      count += is_usable ? 1 : 2;
      if (!name.has_bytes()) return void(hash = name.bits);
      hash = std::hash<std::string_view>()(scrubbed ? rules_.scrubbed(name.bytes(), scratch) : name.bytes());
    });
    if (count != 1 || !seen.insert(hash).second) return false;
    names.push_back(hash);
  }
  return true;
}

ListPair::Keys ListPair::find_keys(std::span<const std::string> members) const {
  Keys keys;
  for (const Side side : {kLeft, kRight}) {
    for (size_t index = 0; index < sizes_[side]; ++index) {
      uint64_t key = 0;
      for (const std::string& member : members) {
        key = mix(key + 1);
        tree_.for_each_member(item(side, index), member, [&](const Item& value) {
          // Tolerance is for values. A number that is a key must be the same.
          key =
              mix(key + 1 + (value.has_bytes() ? fingerprint_of(tree_, rules_, value, {}).hash : value.bits));
        });
      }
      keys[side].push_back(key);
    }
  }
  return keys;
}

std::string ListPair::subscript(Side side, size_t index) {
  if (Keys names; !has_names_) has_names_ = find_names(false, names);
  std::string text;
  if (!*has_names_) {
    append_index(text, position(side, index));
    return text;
  }
  tree_.for_each_member(item(side, index), naming_, [&](const Item& name) {
    text = format("[{}={}]", naming_,
                  name.has_bytes() ? quote(name.bytes()) : scalar_text(*name.field, name.value()));
  });
  return text;
}

PathState ListPair::place_by_content(Side side, size_t index) const {
  return picks_elements_ ? rules_.paths().enter_element(place_, tree_, std::nullopt, &item(side, index))
                         : common_place_;
}

// An index means what it does in a printed path: LEFT's, unless only RIGHT has the element.
PathState ListPair::place_of(const Pairing& pairing) const {
  if (!picks_elements_) return common_place_;
  const Side side = pairing.left != Pairing::kNone ? kLeft : kRight;
  const size_t index = side == kLeft ? pairing.left : pairing.right;
  const PathState place =
      rules_.paths().enter_element(place_, tree_, position(side, index), &item(side, index));
  return side == kLeft && pairing.right != Pairing::kNone
             ? joined(place, place_by_content(kRight, pairing.right))
             : place;
}

bool ListPair::is_identical(size_t left, size_t right) const {
  return pbtool::is_identical(item(kLeft, left), item(kRight, right));
}

bool ListPair::is_equal(size_t left, size_t right) {
  if (is_identical(left, right)) return true;
  // An element that is ignored by its index is still no match for just any other.
  const PathState place = picks_elements_
                              ? joined(place_by_content(kLeft, left), place_by_content(kRight, right))
                              : common_place_;
  return comparer_.is_equal(item(kLeft, left), item(kRight, right), place);
}

Fingerprint ListPair::fingerprint(Side side, size_t index) {
  const PathState place = place_by_content(side, index);
  if (rules_.is_partial() && rules_.look_inside(tree_, item(side, index), place).has_branches()) return {};
  return fingerprint_of(tree_, rules_, item(side, index), place);
}

std::vector<uint64_t> ListPair::features(Side side, size_t index) {
  return features_of(tree_, rules_, item(side, index), place_by_content(side, index));
}

}  // namespace pbtool
