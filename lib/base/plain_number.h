// Reads the decimal numbers that nearly all input has, several times as fast as the general functions of
// number_text.h. Each reader returns the number's end, or nullptr for any other spelling. What follows the
// number is for the caller to judge.
#pragma once

#include <array>
#include <bit>
#include <limits>

#include "base/ascii.h"
#include "base/number_text.h"

namespace pbtool {

constexpr auto kPowersOfTen = [] {
  std::array<uint64_t, 20> powers = {1};
  for (size_t index = 1; index < powers.size(); ++index) powers[index] = 10 * powers[index - 1];
  return powers;
}();

// Appends the digits at `at` to `value`, eight at a time. It wraps around if they are too many.
[[gnu::always_inline]] inline const char* read_digits(const char* at, const char* end, uint64_t& value) {
  while (end - at >= 8) {
    uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    word ^= kEightZeros;
    const int count = std::countr_zero(((word + 0x7676767676767676) | word) & 0x8080808080808080) / 8;
    if (count == 0) return at;
    word <<= 64 - 8 * count;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    value = value * kPowersOfTen[count] + static_cast<uint32_t>(word * 10'000 + (word >> 32));
    at += count;
    if (count < 8) return at;
  }
  for (; at != end && is_digit(*at); ++at) value = value * 10 + static_cast<uint64_t>(*at - '0');
  return at;
}

// Such as -42: at most 19 digits, and no zero before the others.
[[gnu::always_inline]] inline const char* read_plain_integer(const char* at, const char* end,
                                                             Integer& number) {
  number = {0, at != end && *at == '-'};
  at += number.negative ? 1 : 0;
  const char* stop = read_digits(at, end, number.magnitude);
  return stop == at || stop - at > 19 || (*at == '0' && stop - at > 1) ? nullptr : stop;
}

// The value that is nearest to the quotient, of two that are equally near the even one. Neither may be 0.
template <typename Real>
[[gnu::always_inline]] inline Real nearest_quotient(uint64_t dividend, uint64_t divisor) {
  __extension__ using Wide = unsigned __int128;
  const int up = std::countl_zero(dividend);
  const int down = std::countl_zero(divisor);
  const Wide scaled = Wide{dividend << up} << 62;
  const auto quotient = static_cast<uint64_t>(scaled / (divisor << down));
  const bool is_exact = static_cast<uint64_t>(scaled) == quotient * (divisor << down);
  // The quotient has at least 62 bits, so its last one is free to stand for the remainder.
  const auto rounded = static_cast<Real>(static_cast<int64_t>(quotient | (is_exact ? 0 : 1)));
  const auto scale = std::bit_cast<double>(static_cast<uint64_t>(1023 + down - up - 62) << 52);
  return static_cast<Real>(rounded * scale);
}

// Such as -0.125: a plain integer, perhaps with a fraction, and at most 19 digits in all.
template <typename Real>
[[gnu::always_inline]] inline const char* read_plain_real(const char* at, const char* end, Real& value) {
  Integer number;
  const char* point = read_plain_integer(at, end, number);
  if (point == nullptr) return nullptr;
  const char* stop = point;
  if (point != end && *point == '.') {
    const ptrdiff_t whole_digits = number.magnitude != 0 ? point - at - (number.negative ? 1 : 0) : 0;
    stop = read_digits(++point, end, number.magnitude);
    if (stop == point || whole_digits + (stop - point) > 19) return nullptr;
  }
  value = stop == point || number.magnitude == 0
              ? static_cast<Real>(number.magnitude)
              : nearest_quotient<Real>(number.magnitude, kPowersOfTen[stop - point]);
  value = number.negative ? -value : value;
  return stop;
}

}  // namespace pbtool
