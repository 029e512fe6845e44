#include "dialect/dialect.h"

#include <array>

namespace pbtool {

std::span<const Dialect* const> all_dialects() {
  static constexpr std::array kDialects = {&kKubernetesDialect, &kTensorFlowDialect};
  return kDialects;
}

}  // namespace pbtool
