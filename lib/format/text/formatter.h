// Lays text format out as decode does. Comments, single blank lines, the order of fields, lists and the
// spelling of values stay, as do a byte order mark and CRLF.
#pragma once

#include <string_view>

#include "base/buffer.h"
#include "base/limits.h"

namespace pbtool {

// `text` is one message. Throws for bad syntax.
void append_formatted_text(Buffer& out, std::string_view text, const Limits& limits);

}  // namespace pbtool
