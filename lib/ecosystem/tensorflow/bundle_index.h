// Reads the pairs of a checkpoint's index, with libleveldb.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace pbtool {

// Such a table has its magic at the end.
bool is_bundle_index(std::string_view file);

// Calls `visit(key, value)` in order of key; both are valid only during the call. Blocks that are damaged are
// passed over, and added to `faults`. Throws if none can be found.
void read_bundle_index(std::string_view file, std::vector<Error>& faults,
                       const std::function<void(std::string_view, std::string_view)>& visit);

}  // namespace pbtool
