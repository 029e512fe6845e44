// Walks two trees side by side and reports where their meaning differs.
#pragma once

#include <array>
#include <functional>
#include <set>
#include <string>

#include "diff/align.h"
#include "diff/difference.h"
#include "diff/rules.h"

namespace pbtool {

class ListPair;

class Comparer {
 public:
  using Report = std::function<void(const Difference&)>;

  Comparer(const Schema& schema, const Limits& limits, UnknownFields unknown, const Rules& rules,
           Report report);

  // For --partial: a zero that is on LEFT's wire was spelled there, so it counts as set.
  void take_left_as_given() { left_is_as_given_ = true; }

  void compare_messages(const Item& left, const Item& right);

  // A stretch of a stream's records.
  struct Window {
    std::span<const Item> records;
    uint64_t first = 0;  // the index of the first in its stream
    bool is_last = true;
  };

  // Returns how many records of each window it has dealt with. The rest may belong with records that are yet
  // to come, and start the next windows.
  std::array<size_t, 2> compare_records(const Window& left, const Window& right);

  // The two records that have one key, each with its index. A side may have none.
  void compare_by_key(std::string_view key, const Item* left, const Item* right,
                      std::array<uint64_t, 2> indexes);

  // The first list that was too long to search for all its equal elements, if there was one.
  const std::optional<std::string>& capped_path() const { return capped_path_; }

  // For lists, which need to ask about their elements.
  bool is_equal(const Item& left, const Item& right, const PathState& place);
  Tree& tree() { return tree_; }
  const Rules& rules() const { return rules_; }

 private:
  class Trail;
  struct BranchPair;

  void compare_items(const Item& left, const Item& right, const PathState& place);
  void compare_branches(const Item& left, const Item& right, const PathState& place);
  bool is_one_value(const Item& item, const TreeLevel& left, const TreeLevel& right);
  void compare_levels(const TreeLevel& left, const TreeLevel& right, const PathState& place);
  void compare_branch(const BranchPair& pair, const PathState& place);
  void compare_optional(const Item* left, const Item* right, const PathState& place);
  void compare_maps(const BranchPair& pair, const PathState& place);
  void compare_lists(std::span<const Item> left, std::span<const Item> right, const PathState& place,
                     bool is_unknown);
  void compare_pairing(ListPair& lists, const Pairing& pairing);
  void compare_numbers(const Field& field, std::span<const uint64_t> left, std::span<const uint64_t> right,
                       const PathState& place);
  bool scalars_are_equal(const Item& left, const Item& right);
  void report(Difference difference);
  void add_landmarks(Difference& difference, const Item& message);
  bool is_settled() const { return is_probing_ && has_difference_; }

  Warnings unread_;
  Reader reader_;
  Tree tree_;
  const Rules& rules_;
  const PathSet& paths_;
  Report report_;
  std::string path_;
  std::string family_;
  std::vector<Item> open_;  // LEFT's messages on the way to here
  std::optional<uint64_t> records_[2];
  std::optional<std::string_view> key_;
  std::optional<std::string> capped_path_;

  bool left_is_as_given_ = false;
  bool lets_extras_pass_;  // under --partial, except inside a value that is compared whole

  // A probe is a comparison that reports nothing and stops at the first difference.
  bool is_probing_ = false;
  bool has_difference_ = false;
  uint64_t probes_ = 0;
  std::set<std::tuple<size_t, size_t, const MessageType*, uint32_t, bool, PathState>>
      unequal_;  // costly probes that failed
  std::string scratch_[2];
};

bool is_identical(const Item& left, const Item& right);

}  // namespace pbtool
