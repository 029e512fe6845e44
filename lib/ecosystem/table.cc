// The one place outside their own folders that names the ecosystems.
#include <array>

#include "ecosystem/ecosystem.h"

namespace pbtool {

const Ecosystem& kubernetes_ecosystem();
const Ecosystem& onnx_ecosystem();
const Ecosystem& opentelemetry_ecosystem();
const Ecosystem& tensorflow_ecosystem();

std::span<const Ecosystem* const> all_ecosystems() {
  // All that pprof needs is the name of its files.
  static constexpr KnownFile kProfiles[] = {{"*.pprof", "perftools.profiles.Profile"},
                                            {"*.pprof.gz", "perftools.profiles.Profile"}};
  static constexpr Ecosystem kPprof = {.known_files = kProfiles};
  static const std::array rows = {&kubernetes_ecosystem(), &tensorflow_ecosystem(), &onnx_ecosystem(),
                                  &opentelemetry_ecosystem(), &kPprof};
  return rows;
}

}  // namespace pbtool
