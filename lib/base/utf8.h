// UTF-8 as RFC 3629 has it: no overlong forms, no surrogates, nothing past U+10FFFF.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/block.h"

namespace pbtool {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct Character {
  char32_t code = 0;
  size_t size = 0;  // 0 if the bytes are not UTF-8
};

// The character that starts at `at`, which must be before `end`.
Character read_character(const char* at, const char* end);

// Writes up to four bytes and returns their end.
char* write_character(char* out, char32_t code);

constexpr bool is_surrogate(char32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

// C0, DEL and C1: the characters that a terminal may take as commands.
constexpr bool is_control(char32_t code) { return code < 0x20 || (code >= 0x7F && code < 0xA0); }

// The offset of the first byte that is not UTF-8, or npos.
size_t find_invalid_utf8(std::string_view text);

// `readable_end` is the end of the memory that `text` lies in; looking past the text makes short ones quick.
[[gnu::always_inline]] inline bool is_utf8(std::string_view text, const char* readable_end) {
  const char* end = text.data() + text.size();
  for (const char* at = text.data(); at < end; at += kBlockSize) {
    const size_t ascii = first_match(load_block(at, readable_end));
    if (ascii >= static_cast<size_t>(end - at)) return true;
    if (ascii < kBlockSize) return find_invalid_utf8({at, end}) == std::string_view::npos;
  }
  return true;
}

inline bool is_utf8(std::string_view text) { return find_invalid_utf8(text) == std::string_view::npos; }

// UTF-8 with no control characters but tab, line feed and carriage return.
bool is_plain_text(std::string_view bytes);

// Whether any byte is a control character other than white space. Unlike the above, it suits a part of a
// text.
bool has_control_bytes(std::string_view bytes);

size_t count_characters(std::string_view text);

// The nearest offset at or before `at` where a character starts.
size_t character_start(std::string_view text, size_t at);

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

}  // namespace pbtool
