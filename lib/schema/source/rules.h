// The rules that proto3 and editions add to proto2's. The linker sees only proto2, so they are checked here,
// which also makes them the same with every libprotobuf.
#pragma once

#include "schema/source/parsed_file.h"

namespace pbtool {

// Throws the first breach, with its line and column.
void check_rules(ParsedFile& file);

}  // namespace pbtool
