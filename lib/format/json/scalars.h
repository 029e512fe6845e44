// Reads ProtoJSON's booleans, and its numbers, which may be bare or quoted, as the bits of a Value.
#pragma once

#include <cstdint>
#include <string_view>

#include "format/json/lexer.h"
#include "schema/types.h"

namespace pbtool {

// For a field of an integer domain or an enum.
uint64_t read_json_integer(JsonLexer& lexer, const Field& field);

bool read_json_bool(JsonLexer& lexer);

// For a float or a double.
uint64_t read_json_real(JsonLexer& lexer, const Field& field);

// For the key of a map whose keys are not strings.
uint64_t parse_json_key(const Field& key_field, std::string_view key);

// `text` is a JSON number.
uint64_t parse_json_integer(const Field& field, std::string_view text);

}  // namespace pbtool
