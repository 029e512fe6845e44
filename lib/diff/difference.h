// One difference between two messages or streams. It is valid during the call that it is passed to.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "query/tree.h"

namespace pbtool {

// How two arrays of numbers differ. The figures cover the indexes that both have.
struct NumberChange {
  const Field* field;
  std::span<const uint64_t> left;
  std::span<const uint64_t> right;
  size_t differing = 0;
  size_t first = 0;
  size_t worst = 0;
  double largest_error = 0;  // infinite if a value has become, or ceased to be, infinite or NaN
  double largest_relative_error = 0;
};

struct Difference {
  enum Op : uint8_t { kChanged, kAdded, kRemoved, kMoved };

  Op op;
  const Item* left = nullptr;
  const Item* right = nullptr;
  const NumberChange* numbers = nullptr;  // in place of the two items
  uint64_t from = 0;                      // the indexes of an element that has moved
  uint64_t to = 0;
  std::string_view path = {};    // empty for the whole message. Indexes are LEFT's, but for what is added.
  std::string_view family = {};  // the path without the subscripts of lists
  std::optional<uint64_t> left_record = {};
  std::optional<uint64_t> right_record = {};
  std::optional<std::string_view> key = {};  // of those records, if they were paired by it
  std::vector<std::pair<std::string_view, std::string>> landmarks = {};  // such as a tag and a step, as JSON
};

constexpr std::string_view kOpNames[] = {"changed", "added", "removed", "moved"};

}  // namespace pbtool
