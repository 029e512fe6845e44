#include "base/utf8.h"

#include <algorithm>

#include "base/ascii.h"
#include "base/block.h"

namespace pbtool {
namespace {

bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

Character read_character(const char* at, const char* end) {
  const auto lead = static_cast<unsigned char>(*at);
  if (lead < 0x80) return {lead, 1};
  const auto size = static_cast<size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || static_cast<size_t>(end - at) < size) return {};
  char32_t code = lead & (0x7FU >> size);
  for (size_t i = 1; i < size; ++i) {
    if (!is_continuation(at[i])) return {};
    code = code << 6 | (static_cast<unsigned char>(at[i]) & 0x3FU);
  }
  constexpr char32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  if (code < kSmallest[size] || code > 0x10FFFF || is_surrogate(code)) return {};
  return {code, size};
}

char* write_character(char* out, char32_t code) {
  if (code < 0x80) {
    *out++ = static_cast<char>(code);
    return out;
  }
  const int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  *out++ = static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) *out++ = static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
  return out;
}

namespace {

// A whole cache line at a time, which is as fast as memory delivers them.
const char* skip_ascii_lines(const char* at, const char* end) {
  constexpr ptrdiff_t kLine = 4 * kBlockSize;
  for (; end - at >= kLine; at += kLine) {
    if (end - at > 32 * kLine) __builtin_prefetch(at + 32 * kLine);
    const Block all = load_block(at) | load_block(at + kBlockSize) | load_block(at + 2 * kBlockSize) |
                      load_block(at + 3 * kBlockSize);
    if (match_bits(all) != 0) break;
  }
  return at;
}

}  // namespace

size_t find_invalid_utf8(std::string_view text) {
  const char* end = text.data() + text.size();
  for (const char* at = text.data(); at < end;) {
    if (static_cast<signed char>(*at) >= 0) {
      at = find_match(skip_ascii_lines(at, end), end, [](Block block) { return block; });
      continue;
    }
    const size_t size = read_character(at, end).size;
    if (size == 0) return static_cast<size_t>(at - text.data());
    at += size;
  }
  return std::string_view::npos;
}

bool is_plain_text(std::string_view bytes) {
  const char* end = bytes.data() + bytes.size();
  for (const char* at = bytes.data(); at < end;) {
    at = find_match(at, end, [](Block b) { return (b < ' ') | (b == 0x7F); });
    if (at == end) break;
    const auto [code, size] = read_character(at, end);
    if (size == 0 || (is_control(code) && code != '\t' && code != '\n' && code != '\r')) return false;
    at += size;
  }
  return true;
}

bool has_control_bytes(std::string_view bytes) {
  return std::any_of(bytes.begin(), bytes.end(),
                     [](char c) { return static_cast<uint8_t>(c) < ' ' && !is_space(c); });
}

size_t count_characters(std::string_view text) {
  return text.size() -
         count_matches(text.data(), text.data() + text.size(), [](Block b) { return b < -0x40; });
}

size_t character_start(std::string_view text, size_t at) {
  const size_t least = at - std::min<size_t>(at, 3);
  while (at > least && at < text.size() && is_continuation(text[at])) --at;
  return at;
}

}  // namespace pbtool
