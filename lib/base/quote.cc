#include "base/quote.h"

#include <algorithm>

#include "base/ascii.h"
#include "base/format.h"
#include "base/plain_string.h"
#include "base/utf8.h"

namespace pbtool {
namespace {

constexpr size_t kChunk = 8192;  // of input per reservation, so that a huge value can spill as it is written

// Copies `text` between quotes. At each byte that `needs_care` picks, calls `escape(from, end, to)`,
// which consumes at least one byte.
template <typename Matcher, typename Escape>
void append_quoted(Buffer& out, std::string_view text, const char* readable_end, Matcher needs_care,
                   Escape escape) {
  const char* from = text.data();
  const char* end = from + text.size();
  if (readable_end == nullptr) readable_end = end;
  if (text.size() <= 4 * kBlockSize) {
    char* const plain_end = write_plain_string(out.reserve(8 * kBlockSize), text, readable_end, needs_care);
    if (plain_end != nullptr) return out.commit(plain_end);
  }
  const auto room = [&] { return std::min(static_cast<size_t>(end - from), kChunk); };
  char* to = out.reserve(room() * kLongestEscape + 2 * kBlockSize);
  *to++ = '"';
  while (true) {
    for (const char* stop = from + room(); from < stop;) {
      const Block block = load_block(from, readable_end);
      store_block(to, block);
      const size_t plain = std::min(first_match(needs_care(block)), static_cast<size_t>(stop - from));
      from += plain;
      to += plain;
      if (from < stop && plain < kBlockSize) escape(from, end, to);
    }
    if (from == end) break;
    out.commit(to);
    to = out.reserve(room() * kLongestEscape + 2 * kBlockSize);
  }
  *to++ = '"';
  out.commit(to);
}

// The letter that follows the backslash in both formats, or 0.
char shared_escape(char byte) {
  switch (byte) {
    case '\n': return 'n';
    case '\r': return 'r';
    case '\t': return 't';
    case '"':
    case '\\': return byte;
    default: return 0;
  }
}

char* write_octal(char* to, char byte) {
  const auto value = static_cast<unsigned char>(byte);
  *to++ = '\\';
  *to++ = static_cast<char>('0' + (value >> 6));
  *to++ = static_cast<char>('0' + ((value >> 3) & 7));
  *to++ = static_cast<char>('0' + (value & 7));
  return to;
}

bool is_showable(Character character) { return character.size != 0 && !is_control(character.code); }

}  // namespace

bool append_json_string(Buffer& out, std::string_view text, const char* readable_end) {
  bool valid = true;
  append_quoted(out, text, readable_end, needs_json_escape,
                [&valid](const char*& from, const char* end, char*& to) {
                  if (const char letter = shared_escape(*from); letter != 0) {
                    *to++ = '\\';
                    *to++ = letter;
                    ++from;
                    return;
                  }
                  const Character character = read_character(from, end);
                  if (is_showable(character)) {
                    to = std::copy_n(from, character.size, to);
                  } else if (character.size != 0) {
                    to = std::copy_n("\\u00", 4, to);
                    *to++ = hex_digit(character.code >> 4);
                    *to++ = hex_digit(character.code);
                  } else {
                    valid = false;
                    to = write_character(to, 0xFFFD);
                  }
                  from += std::max<size_t>(character.size, 1);
                });
  return valid;
}

std::string json_string(std::string_view text) {
  Buffer out;
  append_json_string(out, text);
  return std::string(out.view());
}

void append_text_string(Buffer& out, std::string_view bytes, HighBytes high, const char* readable_end) {
  append_quoted(out, bytes, readable_end, needs_text_escape,
                [high](const char*& from, const char* end, char*& to) {
                  if (const char letter = *from == '\'' ? *from : shared_escape(*from); letter != 0) {
                    *to++ = '\\';
                    *to++ = letter;
                    ++from;
                    return;
                  }
                  if (high == HighBytes::kKeepUtf8) {
                    if (const Character character = read_character(from, end); is_showable(character)) {
                      to = std::copy_n(from, character.size, to);
                      from += character.size;
                      return;
                    }
                  }
                  to = write_octal(to, *from++);
                });
}

std::string quote(std::string_view bytes) {
  Buffer out;
  append_text_string(out, bytes, HighBytes::kKeepUtf8);
  return std::string(out.view());
}

std::string excerpt(std::string_view bytes) {
  constexpr size_t kLongest = 60;
  if (bytes.size() <= kLongest) return quote(bytes);
  const size_t size = character_start(bytes, kLongest - 10);
  return quote(bytes.substr(0, size)) + "...";
}

std::string shortened(std::string_view text, size_t width) {
  if (count_characters(text) <= width) return std::string(text);
  size_t size = 0;
  for (size_t count = 0; (text[size] & 0xC0) == 0x80 || count++ + 3 < width;) ++size;
  return std::string(text.substr(0, size)) + "...";
}

std::string printable(std::string_view text) {
  std::string result;
  const char* end = text.data() + text.size();
  for (const char* at = text.data(); at < end;) {
    if (const Character character = read_character(at, end); is_showable(character) || *at == '\n') {
      result.append(at, character.size);
      at += character.size;
    } else {
      char escape[4];
      result.append(escape, write_octal(escape, *at++));
    }
  }
  return result;
}

std::string printable_line(std::string_view text) { return replaced(printable(text), {{"\n", "\\n"}}); }

}  // namespace pbtool
