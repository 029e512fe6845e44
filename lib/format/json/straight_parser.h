// Parses a straight message from ProtoJSON in one pass. See format/straight_parsing.h.
#pragma once

#include "format/json/lexer.h"
#include "format/straight_parsing.h"

namespace pbtool {

class StraightJsonParser : StraightParsing {
 public:
  StraightJsonParser(MessageBuilder& builder, JsonLexer& lexer, const ParseOptions& options)
      : StraightParsing(builder, lexer, options), lexer_(lexer), options_(options) {}

  // Reads the object that comes next into the open message. Returns false, having read nothing, if the
  // general parser has to do it.
  bool parse();

 private:
  Place parse_object(const MessageType& type, Place place, uint32_t depth_left);
  Place parse_list(const Field& field, Place place, uint32_t depth_left);
  Place parse_map(const Field& map, Place place, uint32_t depth_left);
  Place parse_value(const Field& field, Place place, uint32_t depth_left);
  Place parse_well_known(const MessageType& type, Place place);
  Place parse_string(const Field& field, Place place);
  Place parse_by_lexer(const Field& field, Place place);
  const char* read_number(const char* at, const Field& field, uint64_t& bits) const;
  const char* read_name(const char* at, std::string_view& name) const;
  bool take(const char*& at, char mark) const;

  JsonLexer& lexer_;
  ParseOptions options_;
  Buffer bytes_;
};

}  // namespace pbtool
