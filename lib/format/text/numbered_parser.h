// Reads what numbered_printer.h prints: fields by number, which need no schema.
#pragma once

#include "base/buffer.h"
#include "base/limits.h"
#include "format/text/lexer.h"

namespace pbtool {

inline bool at_numbered_field(TextLexer& lexer) {
  const char c = lexer.peek();
  return is_digit(c) || c == '!';
}

// For a place where no name has been found. It throws, with the likely slip, unless such a field is there.
void require_numbered_field(TextLexer& lexer);

// Takes `!raw`, if that is next.
bool take_raw_keyword(TextLexer& lexer);

uint32_t parse_field_number(TextLexer& lexer);

// Appends the field that comes next as wire bytes.
void parse_numbered_field(TextLexer& lexer, Buffer& out, const Limits& limits, uint32_t depth_left);

}  // namespace pbtool
