// Sorts a great many strings that have long prefixes in common, as the keys of a store do.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace pbtool {

// The indexes of the strings, by their bytes. Equal ones keep their order.
std::vector<uint32_t> sorted_order(std::span<const std::string_view> strings);

}  // namespace pbtool
