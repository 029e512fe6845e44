// The text of --help.
#pragma once

#include <string>

#include "command.h"

namespace pbtool {

// `path` is how the command is called, such as "pbtool schema show".
std::string help_text(const Command& command, const std::string& path);

// Its parts, which the manual page has too.
std::string usage(const Command& command, const std::string& path);
std::string option_term(const Option& option);
std::string option_help(const Option& option);

}  // namespace pbtool
