// YAML: the JSON form of a message in another syntax, so both directions go by way of JSON.
#pragma once

#include <memory>

#include "format/codec.h"
#include "framing/framing.h"

namespace pbtool {

std::unique_ptr<Parser> make_yaml_parser(const Schema& schema, const ParseOptions& options,
                                         Warnings& warnings);
std::unique_ptr<Printer> make_yaml_printer(Reader& reader, Buffer& out, const PrintOptions& options);

// Documents are parted by "---", and one with nothing in it is no record: an empty message is {}.
std::unique_ptr<Framer> make_yaml_splitter(const Limits& limits);

}  // namespace pbtool
