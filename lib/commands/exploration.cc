#include "commands/exploration.h"

#include "base/format.h"
#include "io/compression.h"

namespace pbtool {

std::string ExploreSettings::output_format() const {
  if (!to.empty()) return to;
  const Format* named = format_by_extension(output);
  return lower_case(without_compression_extension(output)).ends_with(".svg") ? "svg"
         : named == &kJsonFormat || named == &kCsvFormat                     ? std::string(named->name)
                                                                             : "text";
}

}  // namespace pbtool
