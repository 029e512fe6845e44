// Numbers to and from decimal text, exactly and whatever the locale.
// Each writer needs kNumberRoom bytes at `out` and returns the end of what it wrote.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace pbtool {

constexpr size_t kNumberRoom = 48;

inline char* write_unsigned(char* out, uint64_t value) {
  if (value < 10) {
    *out = static_cast<char>('0' + value);
    return out + 1;
  }
  return std::to_chars(out, out + 20, value).ptr;
}

inline char* write_signed(char* out, int64_t value) {
  if (value >= 0) return write_unsigned(out, static_cast<uint64_t>(value));
  *out = '-';
  return write_unsigned(out + 1, 0 - static_cast<uint64_t>(value));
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
