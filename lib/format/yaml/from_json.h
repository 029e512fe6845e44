// Lays JSON out as block YAML, the way kubectl does.
#pragma once

#include <string_view>

#include "base/buffer.h"

namespace pbtool {

// `json` is one well-formed value. Every string stays a string for YAML 1.1 and 1.2 readers alike.
void append_yaml(Buffer& out, std::string_view json, size_t threads = 1);

}  // namespace pbtool
