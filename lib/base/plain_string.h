// Writing text straight to memory, for the loops that have made sure of the room beforehand. Each function
// may write up to 32 bytes past the end that it returns.
#pragma once

#include <string_view>

#include "base/block.h"

namespace pbtool {

// Of one byte in a string literal.
constexpr size_t kLongestEscape = 6;

// The bytes that a literal cannot simply copy. Those from 0x80 are among them, since they have to be checked.
constexpr auto needs_json_escape = [](Block b) {
  return (b < 0x20) | (b == '"') | (b == '\\') | (b == 0x7F);
};
constexpr auto needs_text_escape = [](Block b) { return needs_json_escape(b) | (b == '\''); };

inline char* write_byte(char* to, char byte) {
  *to = byte;
  return to + 1;
}

// Items are written with a comma after each, and the closing bracket takes the last one back.
inline char* close_after_comma(char* to, char bracket) {
  return write_byte(to - (to[-1] == ',' ? 1 : 0), bracket);
}

constexpr size_t kSpacesAtOnce = 32;

inline char* write_spaces(char* to, size_t count) {
  std::memset(to, ' ', kSpacesAtOnce);
  if (count > kSpacesAtOnce) [[unlikely]] {
    std::memset(to, ' ', count);
  }
  return to + count;
}

// Writes the text between double quotes, or returns nullptr if `needs_escape` picks any of its bytes.
template <typename Matcher>
[[gnu::always_inline]] inline char* write_plain_string(char* to, std::string_view text,
                                                       const char* readable_end, Matcher needs_escape) {
  *to++ = '"';
  for (size_t done = 0;; done += 2 * kBlockSize) {
    if (readable_end - (text.data() + done) < static_cast<ptrdiff_t>(2 * kBlockSize)) return nullptr;
    const Block low = load_block(text.data() + done);
    const Block high = load_block(text.data() + done + kBlockSize);
    store_block(to + done, low);
    store_block(to + done + kBlockSize, high);
    const uint64_t escapes = match_bits(needs_escape(low)) | match_bits(needs_escape(high)) << kBlockSize;
    const auto plain = static_cast<size_t>(std::countr_zero(escapes | uint64_t{1} << 2 * kBlockSize));
    if (done + plain >= text.size()) return write_byte(to + text.size(), '"');
    if (escapes != 0) return nullptr;
  }
}

}  // namespace pbtool
