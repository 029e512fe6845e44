#include "diff/numbers.h"

#include <cmath>

namespace pbtool {
namespace {

bool is_same(const Rules& rules, const Field& field, uint64_t left, uint64_t right) {
  return left == right ||
         (is_real(field) && rules.is_close(real_value(field, left), real_value(field, right)));
}

}  // namespace

// Integers are subtracted first, since large ones that differ can be the same double.
double distance(const Field& field, uint64_t left, uint64_t right) {
  if (is_real(field)) {
    const double error = std::abs(real_value(field, left) - real_value(field, right));
    return std::isnan(error) ? HUGE_VAL : error;
  }
  return static_cast<double>(key_less(field.domain, {"", left}, {"", right}) ? right - left : left - right);
}

std::optional<size_t> find_one_extra(const Rules& rules, const Field& field, std::span<const uint64_t> left,
                                     std::span<const uint64_t> right) {
  if (left.size() > right.size()) std::swap(left, right);
  if (left.size() + 1 != right.size()) return std::nullopt;
  const auto same = [&](uint64_t a, uint64_t b) { return is_same(rules, field, a, b); };
  const auto [in_left, in_right] = std::mismatch(left.begin(), left.end(), right.begin(), same);
  return std::equal(in_left, left.end(), in_right + 1, same) ? std::optional<size_t>(in_left - left.begin())
                                                             : std::nullopt;
}

NumberChange measure_change(const Rules& rules, const Field& field, std::span<const uint64_t> left,
                            std::span<const uint64_t> right, const std::function<bool(size_t)>& is_ignored) {
  NumberChange change = {&field, left, right};
  for (size_t index = 0; index < std::min(left.size(), right.size()); ++index) {
    if (is_same(rules, field, left[index], right[index]) || is_ignored(index)) continue;
    if (change.differing++ == 0) change.first = index;
    const double error = distance(field, left[index], right[index]);
    const double size =
        std::max(std::abs(real_value(field, left[index])), std::abs(real_value(field, right[index])));
    change.largest_relative_error =
        std::max(change.largest_relative_error, std::isinf(error) ? error : error / size);
    if (error <= change.largest_error) continue;
    change.largest_error = error;
    change.worst = index;
  }
  return change;
}

}  // namespace pbtool
