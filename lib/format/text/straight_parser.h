// Parses a straight message from text format in one pass. See format/straight_parsing.h.
#pragma once

#include "format/straight_parsing.h"
#include "format/text/lexer.h"

namespace pbtool {

class StraightTextParser : StraightParsing {
 public:
  StraightTextParser(MessageBuilder& builder, TextLexer& lexer, const ParseOptions& options)
      : StraightParsing(builder, lexer, options), lexer_(lexer), is_allowed_(options.tries_straight) {}

  // Each reads into the open message: the braces that come next, or all the input. They return false, having
  // read nothing, if the general parser has to do it.
  bool parse_braces();
  bool parse_all();

  // Goes on with the selected list of numbers, for as long as plain elements start before `stop`.
  void parse_more_numbers(const Field& list, const char* stop);

 private:
  Place parse_fields(const MessageType& type, Place place, uint32_t depth_left);
  Place parse_braces(const MessageType& type, Place place, uint32_t depth_left);
  Place parse_value(const Field& field, Place place, uint32_t depth_left);
  Place parse_by_lexer(const Field& field, Place place);
  const char* read_number(const char* at, const Field& field, uint64_t& bits) const;
  const char* skip_space(const char* at) const;
  const char* skip_colon(const char* at, const Field& field) const;
  bool take_name(const char*& at, const Field& field) const;

  TextLexer& lexer_;
  bool is_allowed_;
};

}  // namespace pbtool
