// The text of --help.
#pragma once

#include <string>

#include "command.h"

namespace pbtool {

// `path` is how the command is called, such as "pbtool schema show".
std::string help_text(const Command& command, const std::string& path);

}  // namespace pbtool
