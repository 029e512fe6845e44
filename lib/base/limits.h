// The bounds on what an input may ask of the program, and the errors for passing them.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.h"

namespace pbtool {

struct Limits {
  // Nesting is followed by recursion. This many levels fit a stack of 8 MiB.
  static constexpr uint32_t kDeepest = 5000;

  uint32_t max_depth = 256;               // levels of messages below the root
  uint64_t max_size = uint64_t{2} << 30;  // bytes of anything that must be held in memory whole

  Error too_deep() const;
  Error too_large(std::string_view what) const;
};

}  // namespace pbtool
