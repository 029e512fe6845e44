// Prints ProtoJSON.
#pragma once

#include <memory>

#include "format/codec.h"

namespace pbtool {

std::unique_ptr<Printer> make_json_printer(Reader& reader, Buffer& out, const PrintOptions& options);

}  // namespace pbtool
