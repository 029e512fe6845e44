#include "base/base64.h"

#include <array>
#include <cstdint>

namespace pbtool {
namespace {

constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

constexpr std::array<int8_t, 256> kValues = [] {
  std::array<int8_t, 256> values = {};
  values.fill(-1);
  for (size_t i = 0; i < kAlphabet.size(); ++i)
    values[static_cast<uint8_t>(kAlphabet[i])] = static_cast<int8_t>(i);
  values['-'] = 62;
  values['_'] = 63;
  return values;
}();

int32_t value_of(char c) { return kValues[static_cast<uint8_t>(c)]; }

char* write_group(char* to, uint32_t group) {
  to[0] = kAlphabet[group >> 18];
  to[1] = kAlphabet[(group >> 12) & 63];
  to[2] = kAlphabet[(group >> 6) & 63];
  to[3] = kAlphabet[group & 63];
  return to + 4;
}

}  // namespace

void append_base64(Buffer& out, std::string_view bytes) {
  constexpr size_t kChunk = size_t{3} * 8192;
  for (size_t start = 0; start < bytes.size(); start += kChunk) {
    const std::string_view chunk = bytes.substr(start, kChunk);
    const auto byte = [&chunk](size_t i) -> uint32_t { return static_cast<uint8_t>(chunk[i]); };
    char* to = out.reserve(chunk.size() / 3 * 4 + 4);
    size_t i = 0;
    for (; i + 3 <= chunk.size(); i += 3)
      to = write_group(to, byte(i) << 16 | byte(i + 1) << 8 | byte(i + 2));
    if (const size_t left = chunk.size() - i; left != 0) {
      to = write_group(to, byte(i) << 16 | (left == 2 ? byte(i + 1) << 8 : 0));
      to[-1] = '=';
      if (left == 1) to[-2] = '=';
    }
    out.commit(to);
  }
}

bool is_base64_digit(char c) { return value_of(c) >= 0; }

size_t decode_base64(Buffer& out, std::string_view text) {
  char* to = out.reserve(text.size() / 4 * 3 + 3);
  size_t i = 0;
  for (; i + 4 <= text.size(); i += 4) {
    const int32_t group = value_of(text[i]) << 18 | value_of(text[i + 1]) << 12 | value_of(text[i + 2]) << 6 |
                          value_of(text[i + 3]);
    if (group < 0) break;
    *to++ = static_cast<char>(group >> 16);
    *to++ = static_cast<char>(group >> 8);
    *to++ = static_cast<char>(group);
  }
  int32_t group = 0;
  size_t digits = 0;
  for (; i < text.size() && is_base64_digit(text[i]); ++i) group |= value_of(text[i]) << (18 - 6 * digits++);
  if (digits >= 2) *to++ = static_cast<char>(group >> 16);
  if (digits == 3) *to++ = static_cast<char>(group >> 8);
  out.commit(to);
  if (digits == 1) return i < text.size() && text[i] != '=' ? i : i - 1;
  for (; digits != 0 && digits < 4 && i < text.size() && text[i] == '='; ++digits) ++i;
  return i == text.size() ? std::string_view::npos : i;
}

}  // namespace pbtool
