// The punctuation of text format, which is the same whether fields are named, numbered or skipped.
#pragma once

#include "format/text/lexer.h"

namespace pbtool {

inline bool at_message(TextLexer& lexer) {
  const char c = lexer.peek();
  return c == '{' || c == '<';
}

[[noreturn, gnu::noinline]] inline void fail_unopened(const TextLexer& lexer) {
  const std::string_view before = lexer.before();
  const bool starts_line = before[before.find_last_not_of(' ')] == '\n';
  lexer.fail_expected("\"{\" to open a message",
                      starts_line && !lexer.at_end() ? "if this is YAML, give --from yaml" : "");
}

inline void skip_separator(TextLexer& lexer) {
  const char c = lexer.peek();
  if (c == ',' || c == ';') lexer.advance();
}

// C++'s DebugString() starts with a marker, such as goo.gle/debugonly, that is no part of the message.
inline void skip_debug_marker(TextLexer& lexer) {
  constexpr std::string_view kMarker = "goo.gle/";
  if (lexer.peek() != kMarker[0] || !lexer.rest().starts_with(kMarker)) return;
  lexer.rewind(lexer.token() + kMarker.size());
  lexer.identifier();
}
// Calls `field()` for each field up to the end of the input.
template <typename ParseField>
void for_each_top_field(TextLexer& lexer, ParseField field) {
  skip_debug_marker(lexer);
  while (lexer.peek() != 0 || !lexer.at_end()) {
    field();
    skip_separator(lexer);
  }
}

// Calls `field()` until the brackets that come next are closed.
template <typename ParseField>
[[gnu::always_inline]] inline void for_each_in_brackets(TextLexer& lexer, ParseField field) {
  if (!at_message(lexer)) fail_unopened(lexer);
  const char* opening = lexer.token();
  const char closing = *opening == '{' ? '}' : '>';
  lexer.advance();
  while (!lexer.take(closing)) {
    if (lexer.at_end()) lexer.fail_unclosed(opening, "message");
    field();
  }
}

// The same, with the comma or semicolon after each field.
template <typename ParseField>
void for_each_field(TextLexer& lexer, ParseField field) {
  for_each_in_brackets(lexer, [&] {
    field();
    skip_separator(lexer);
  });
}

// Where no schema says whether the value is a message, which needs no colon.
inline void take_colon_before_any_value(TextLexer& lexer) {
  if (!lexer.take(':') && !at_message(lexer) && lexer.peek() != '[') lexer.fail_expected(R"(":" or "{")");
}

// Calls `value()` for the one value that comes next, or for each in a list.
template <typename ParseValue>
void for_each_value(TextLexer& lexer, ParseValue value) {
  if (!lexer.take('[')) return value();
  if (lexer.take(']')) return;
  do {
    value();
  } while (lexer.take(','));
  if (!lexer.take(']')) lexer.fail_expected(R"("," or "]")");
}

}  // namespace pbtool
