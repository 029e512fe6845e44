// The one place outside their own folders that names the ecosystems.
#include <array>

#include "ecosystem/ecosystem.h"

namespace pbtool {

const Ecosystem& kubernetes_ecosystem();
const Ecosystem& tensorflow_ecosystem();

std::span<const Ecosystem* const> all_ecosystems() {
  static const std::array rows = {&kubernetes_ecosystem(), &tensorflow_ecosystem()};
  return rows;
}

}  // namespace pbtool
