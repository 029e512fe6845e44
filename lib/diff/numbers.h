// Compares two arrays of numbers as a whole. Elements are bits, as in Value.
#pragma once

#include <functional>

#include "diff/difference.h"
#include "diff/rules.h"

namespace pbtool {

// The absolute difference: infinite if either is NaN.
double distance(const Field& field, uint64_t left, uint64_t right);

// If one array is the other with one more element, the index of that element.
std::optional<size_t> find_one_extra(const Rules& rules, const Field& field, std::span<const uint64_t> left,
                                     std::span<const uint64_t> right);

NumberChange measure_change(const Rules& rules, const Field& field, std::span<const uint64_t> left,
                            std::span<const uint64_t> right, const std::function<bool(size_t)>& is_ignored);

}  // namespace pbtool
