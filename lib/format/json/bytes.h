// A bytes value in JSON, in each of the spellings of --bytes.
#pragma once

#include "format/codec.h"
#include "format/json/lexer.h"

namespace pbtool {

void append_json_bytes(Buffer& out, std::string_view bytes, BytesSpelling spelling, bool is_brief = false);
void append_json_bytes(Buffer& out, const Field& field, std::string_view bytes, const PrintOptions& options);

// The result may lie in `scratch` or in the lexer.
std::string_view read_json_bytes(JsonLexer& lexer, Buffer& scratch,
                                 BytesSpelling spelling = BytesSpelling::kBase64);

// The same, but for the fields that hold ids, which may be in hex whatever the spelling.
std::string_view read_json_bytes(JsonLexer& lexer, Buffer& scratch, const Field& field,
                                 const ParseOptions& options);

// Whether the text spells an id for this field in hex. Base64 of an id never has that length.
bool is_hex_id(std::string_view text, const Field& field, HexIdSize id_size);

// The same as read_json_bytes(), for a string that has been read.
std::string_view decode_spelled_bytes(std::string_view text, Buffer& scratch, BytesSpelling spelling);

}  // namespace pbtool
