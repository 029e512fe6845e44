// Parses text format into wire bytes.
#pragma once

#include <memory>

#include "format/codec.h"

namespace pbtool {

std::unique_ptr<Parser> make_text_parser(const Schema& schema, const ParseOptions& options,
                                         Warnings& warnings);

}  // namespace pbtool
