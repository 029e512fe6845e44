// Prints text format, with protoc's layout and digits.
#pragma once

#include <memory>

#include "format/codec.h"

namespace pbtool {

std::unique_ptr<Printer> make_text_printer(Reader& reader, Buffer& out, const PrintOptions& options);

}  // namespace pbtool
