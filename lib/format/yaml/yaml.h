// YAML: the JSON form of a message in another syntax, so both directions go by way of JSON.
#pragma once

#include <memory>
#include <string_view>

#include "format/codec.h"
#include "framing/framing.h"

namespace pbtool {

std::unique_ptr<Parser> make_yaml_parser(const Schema& schema, const ParseOptions& options,
                                         Warnings& warnings);
std::unique_ptr<Printer> make_yaml_printer(Reader& reader, Buffer& out, const PrintOptions& options);

// A document ends before a "---" or after a "...". One with nothing in it is no record: an empty message is
// {}. A record's payload has all that leads up to its content: comments, directives and markers.
std::unique_ptr<Framer> make_yaml_splitter(const Limits& limits);

// The offset of the first comment's #, or npos. The search ends at a syntax error.
size_t find_yaml_comment(std::string_view document);

}  // namespace pbtool
