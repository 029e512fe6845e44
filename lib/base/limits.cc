#include "base/limits.h"

#include "base/format.h"

namespace pbtool {

Error Limits::too_deep() const {
  return Error({.cause = format("messages are nested more than {} deep (--max-depth)", max_depth),
                .remedy = "if the data really is that deep, raise --max-depth"},
               Fault::kLimit);
}

Error Limits::too_large(std::string_view what) const {
  return Error({.cause = format("{} is larger than {} (--max-size)", what, size_text(max_size)),
                .remedy = "if the data really is that large, raise --max-size"},
               Fault::kLimit);
}

}  // namespace pbtool
