// The errors for passing a limit.
#pragma once

#include <string_view>

#include "base/error.h"
#include "pbtool/options.h"

namespace pbtool {

Error too_deep(const Limits& limits);
Error too_large(const Limits& limits, std::string_view what);

}  // namespace pbtool
