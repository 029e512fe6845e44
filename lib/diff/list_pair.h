// Two lists of items under the rules: which elements take part, how they are aligned, and what each is
// called.
#pragma once

#include <array>
#include <string>

#include "diff/align.h"
#include "diff/compare.h"

namespace pbtool {

class ListPair final : public Lists {
 public:
  enum class Naming : bool { kByIndex, kByName };

  // `place` is that of the lists.
  ListPair(Comparer& comparer, std::span<const Item> left, std::span<const Item> right,
           const PathState& place, Naming naming);

  Alignment align();

  // Whether what only RIGHT has is let pass: under --partial, wherever elements are not told by their
  // position.
  bool allows_extras() const { return allows_extras_; }

  const Item& item(Side side, size_t index) const { return items_[side][position(side, index)]; }

  // In the list as it was given, since elements that are ignored for what they hold take no part.
  size_t position(Side side, size_t index) const {
    return positions_[side].empty() ? index : positions_[side][index];
  }

  PathState place_of(const Pairing& pairing) const;

  // [3] or [name="act"].
  std::string subscript(Side side, size_t index);

  size_t size(Side side) const override { return sizes_[side]; }
  bool is_identical(size_t left, size_t right) const override;
  bool is_equal(size_t left, size_t right) override;
  Fingerprint fingerprint(Side side, size_t index) override;
  std::vector<uint64_t> features(Side side, size_t index) override;

 private:
  using Keys = std::array<std::vector<uint64_t>, 2>;

  PathState place_by_content(Side side, size_t index) const;
  std::string_view find_naming() const;
  bool find_names(bool scrubbed, Keys& names) const;
  bool find_names(Side side, bool scrubbed, std::vector<uint64_t>& names) const;
  bool are_equal_in_order();
  Keys find_keys(std::span<const std::string> members) const;

  Comparer& comparer_;
  Tree& tree_;
  const Rules& rules_;
  const PathState& place_;
  bool picks_elements_;
  PathState common_place_;  // of every element, unless paths pick some
  std::array<std::span<const Item>, 2> items_;
  std::array<std::vector<uint32_t>, 2> positions_;
  std::array<size_t, 2> sizes_;
  std::string_view naming_;  // the members that may name the elements
  std::optional<bool> has_names_;
  bool allows_extras_ = false;
};

}  // namespace pbtool
