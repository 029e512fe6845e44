// Numbers to and from decimal text, exactly and whatever the locale.
// Each writer needs kNumberRoom bytes at `out` and returns the end of what it wrote.
#pragma once

#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace pbtool {

constexpr size_t kNumberRoom = 48;

// Eight digits of a number below 10^8, with the first in the lowest byte, as values from 0 to 9.
[[gnu::always_inline]] inline uint64_t eight_digits(uint64_t number) {
  const uint64_t fours = number / 10'000 | (number % 10'000) << 32;
  const uint64_t high_twos = (fours * 10'486 >> 20) & 0x0000007F0000007F;
  const uint64_t twos = high_twos | (fours - 100 * high_twos) << 16;
  const uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
  return tens | (twos - 10 * tens) << 8;
}

constexpr uint64_t kEightZeros = 0x3030303030303030;

// For nine digits or more.
char* write_long_unsigned(char* out, uint64_t value);

// Most numbers take no branch on their count of digits, which a processor could not predict.
[[gnu::always_inline]] inline char* write_unsigned(char* out, uint64_t value) {
  if (value >= 100'000'000) return write_long_unsigned(out, value);
  const uint64_t digits = eight_digits(value);
  const int zeros = std::countr_zero(digits | uint64_t{1} << 56) / 8;
  const uint64_t text = (digits | kEightZeros) >> (8 * zeros);
  std::memcpy(out, &text, sizeof text);
  return out + 8 - zeros;
}

inline char* write_bool(char* out, bool value) {
  std::memcpy(out, value ? "true " : "false", 5);  // NOLINT(bugprone-not-null-terminated-result)
  return out + (value ? 4 : 5);
}

[[gnu::always_inline]] inline char* write_signed(char* out, int64_t value) {
  *out = '-';
  return write_unsigned(out + (value < 0 ? 1 : 0), value < 0 ? 0 - static_cast<uint64_t>(value) : value);
}

// The fewest digits that read back as the same value. The value must be finite.
char* write_shortest(char* out, double value);
char* write_shortest(char* out, float value);

// protoc's digits: %.15g, or %.17g if that does not read back (%.6g and %.9g for a float); inf, -inf, nan.
char* write_like_protoc(char* out, double value);
char* write_like_protoc(char* out, float value);

// The nearest value to all of `text`, a decimal number: infinity if it is too large, zero if too small.
template <typename Real>
std::optional<Real> parse_real(std::string_view text);

struct Integer {
  uint64_t magnitude = 0;
  bool negative = false;
};

enum class IntegerStatus : uint8_t { kOk, kFraction, kTooLarge };

// Reads a well-formed decimal number that may have a fraction and an exponent, such as 1.5e3, without
// rounding.
IntegerStatus parse_whole_number(std::string_view text, Integer& result);

}  // namespace pbtool
