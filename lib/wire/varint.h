// Base-128 varints and zigzag.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace pbtool {

constexpr size_t kLongestVarint = 10;

// Returns the end of the varint at `at`, or nullptr if it runs past `end` or past ten bytes.
// Bits beyond the 64th are dropped, as libprotobuf drops them.
[[gnu::always_inline]] inline const char* read_varint(const char* at, const char* end, uint64_t& value) {
  if (at < end && static_cast<signed char>(*at) >= 0) [[likely]] {
    value = static_cast<uint8_t>(*at);
    return at + 1;
  }
  uint64_t result = 0;
  for (unsigned shift = 0; shift < 7 * kLongestVarint && at < end; shift += 7) {
    const auto byte = static_cast<uint8_t>(*at++);
    result |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) {
      value = result;
      return at;
    }
  }
  return nullptr;
}

// The same, for lists of numbers. Up to four bytes take no branch, so sizes that vary cost nothing.
[[gnu::always_inline]] inline const char* read_varint_of_any_size(const char* at, const char* end,
                                                                  uint64_t& value) {
  uint32_t word = UINT32_MAX;
  if (end - at >= 4) std::memcpy(&word, at, sizeof word);
  const uint32_t stops = ~word & 0x80808080;
  if (stops == 0) return read_varint(at, end, value);
  word &= stops ^ (stops - 1);
  value = (word & 0x7F) | (word >> 1 & 0x3F80) | (word >> 2 & 0x1FC000) | (word >> 3 & 0xFE00000);
  return at + 1 + std::countr_zero(stops) / 8;
}

[[gnu::always_inline]] inline char* write_varint(char* out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
  *out++ = static_cast<char>(value);
  return out;
}

constexpr size_t varint_size(uint64_t value) {
  return (static_cast<size_t>(std::bit_width(value | 1)) + 6) / 7;
}

constexpr uint64_t zigzag(int64_t value) {
  return (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63);
}

constexpr int64_t unzigzag(uint64_t value) { return static_cast<int64_t>((value >> 1) ^ (0 - (value & 1))); }

}  // namespace pbtool
