// Colours finished text format or JSON for a terminal, so that the printers need know nothing of colour.
#pragma once

#include <memory>

#include "base/buffer.h"

namespace pbtool {

std::unique_ptr<Sink> highlighting_sink(Sink& out);

}  // namespace pbtool
