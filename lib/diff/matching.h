// The state of an alignment while it is being found, and the searches that ignore order.
#pragma once

#include <array>
#include <optional>

#include "diff/align.h"

namespace pbtool {

using Indexes = std::vector<uint32_t>;

class Matching {
 public:
  static constexpr uint32_t kNone = Pairing::kNone;

  explicit Matching(Lists& lists);

  Lists& lists() const { return lists_; }
  uint32_t size(Side side) const { return static_cast<uint32_t>(partners_[side].size()); }
  uint32_t partner(Side side, uint32_t index) const { return partners_[side][index]; }
  Indexes unpaired(Side side, uint32_t from = 0, uint32_t to = kNone) const;

  // Whether the pair marks a place that both lists share, is out of order, or lies where order does not
  // count.
  enum class Order : uint8_t { kInPlace, kMoved, kAnywhere };
  void pair(uint32_t left, uint32_t right, Order order, bool is_equal);
  bool is_in_place(uint32_t left) const {
    return partners_[kLeft][left] != kNone && orders_[left] == Order::kInPlace;
  }

  const Fingerprint& fingerprint(Side side, uint32_t index);

  // As Lists::is_equal, but quick when it is false.
  bool is_alike(uint32_t left, uint32_t right);

  // Calls `visit(left, right)` with the elements of each key that both sides have.
  using Key = std::function<uint64_t(Side, uint32_t)>;
  using Visit = std::function<void(std::span<const uint32_t>, std::span<const uint32_t>)>;
  static void for_each_group(Indexes left, Indexes right, const Key& key, const Visit& visit);

  // Pairs elements that are equal, wherever they are. Without `exhaustive`, only those that are easy to find.
  void pair_equal(Indexes left, Indexes right, Order order, bool exhaustive);

  Alignment finish() const;

 private:
  void pair_nearest(std::span<const uint32_t> left, std::span<const uint32_t> right, Order order,
                    size_t tries);
  void pair_most(std::span<const uint32_t> left, std::span<const uint32_t> right, Order order);

  Lists& lists_;
  std::array<Indexes, 2> partners_;
  std::vector<Order> orders_;  // these two by the left index
  std::vector<bool> equal_;
  std::array<std::vector<std::optional<Fingerprint>>, 2> fingerprints_;
  bool is_capped_ = false;
};

}  // namespace pbtool
