// What all text inputs share: they are UTF-8, may open with a byte order mark, and have lines and columns.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"

namespace pbtool {

// "UTF-16" or "UTF-32", if the bytes start the way such text does.
std::optional<std::string_view> wide_encoding(std::string_view bytes);

// Throws, naming the encoding, if they do.
void refuse_wide_encoding(std::string_view bytes);

// The text without a byte order mark. Throws, naming the encoding or the bad byte, if it is not UTF-8.
std::string_view checked_text(std::string_view bytes, size_t threads = 1);

// Of the same size, with a line feed for each carriage return that ends a line alone.
std::string with_line_feeds(std::string_view text);

// Whether one comes before the text's end. In text format and .proto, a carriage return ends a comment only
// if none does: the first comment would otherwise swallow all.
inline bool has_line_feeds(std::string_view text) { return text.find('\n') < text.size() - 1; }

// Whether the first line ends in CRLF.
inline bool has_crlf(std::string_view text) { return text.substr(0, text.find('\n') + 1).ends_with("\r\n"); }

uint64_t count_line_feeds(std::string_view text);

// Where a piece of a longer text starts.
struct TextPlace {
  uint64_t line = 1;
  uint64_t column = 1;  // in characters

  void pass(std::string_view text);

  // Turns a line and column within the piece into those in the whole text.
  void shift(Diagnostic& diagnostic) const;
};

// Sets the line and column to those of `at`, which lies in `text` or at its end.
void set_position(Diagnostic& diagnostic, std::string_view text, const char* at);

// Names the character at the front of `rest` for a message, such as `"}"` or `a typographic quote (U+201C)`.
std::string describe_character(std::string_view rest);

}  // namespace pbtool
