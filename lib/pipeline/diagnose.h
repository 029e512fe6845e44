// Why bytes that were meant to be a message are not one. Each explanation is checked against the bytes:
// it is offered only if undoing what it describes gives a valid message of the type.
#pragma once

#include <string>
#include <string_view>

#include "pipeline/trial.h"

namespace pbtool {

// The explanation with its remedy, or nothing. `tried` is the framing under which reading failed.
std::string explain_failure(const Trial& trial, std::string_view input, const Framing& tried);

}  // namespace pbtool
