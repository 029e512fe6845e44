// Lays JSON text out anew.
#pragma once

#include "format/json/lexer.h"
#include "format/json/writer.h"

namespace pbtool {

// Copies the value that comes next, with the writer's spacing. Strings and numbers keep their spelling.
void copy_json(JsonLexer& lexer, JsonWriter& writer, const Limits& limits, uint32_t depth_left);

}  // namespace pbtool
