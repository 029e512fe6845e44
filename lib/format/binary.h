// The binary format: already wire bytes on the way in, canonical on the way out.
#pragma once

#include <memory>

#include "format/codec.h"

namespace pbtool {

std::unique_ptr<Printer> make_binary_printer(Reader& reader, Buffer& out, const PrintOptions& options);

}  // namespace pbtool
