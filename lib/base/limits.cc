#include "base/limits.h"

#include "base/format.h"

namespace pbtool {

Error too_deep(const Limits& limits) {
  return Error({.cause = format("messages are nested more than {} deep (--max-depth)", limits.max_depth),
                .remedy = "if the data really is that deep, raise --max-depth"},
               Fault::kLimit);
}

Error too_large(const Limits& limits, std::string_view what) {
  return Error({.cause = format("{} is larger than {} (--max-size)", what, size_text(limits.max_size)),
                .remedy = "if the data really is that large, raise --max-size"},
               Fault::kLimit);
}

}  // namespace pbtool
