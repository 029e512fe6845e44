// Parses ProtoJSON into wire bytes.
#pragma once

#include <memory>

#include "format/codec.h"
#include "format/json/lexer.h"

namespace pbtool {

std::unique_ptr<Parser> make_json_parser(const Schema& schema, const ParseOptions& options,
                                         Warnings& warnings);

// A shape's parser takes only JSON's own words.
std::unique_ptr<Parser> make_json_parser_with(JsonWords words, const Schema& schema,
                                              const ParseOptions& options, Warnings& warnings);

class ListParser;
class SharedParsing;

// After an element of a list: parses as many of the others on several threads as it can.
void share_json_list(SharedParsing& sharing, ListParser& parser, JsonLexer& lexer, const Field& field);

}  // namespace pbtool
