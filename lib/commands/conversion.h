// The one pipeline behind decode, encode and convert.
#pragma once

#include "pipeline/reporter.h"
#include "pipeline/settings.h"

namespace pbtool {

// Trouble with an input is reported, and the other inputs are still read; the result says whether there was
// none. Trouble with the settings, the schemas or the output is thrown.
bool run_conversion(ConvertSettings settings, Reporter& reporter);

}  // namespace pbtool
