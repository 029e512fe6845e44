// The texts of -h and --help.
#pragma once

#include <string>

#include "command.h"

namespace pbtool {

// `path` is how the command is called, such as "pbtool schema show".
std::string help_text(const Command& command, const std::string& path);

// Only the common options and the first examples, if the command has many.
std::string short_help_text(const Command& command, const std::string& path);

// Their parts, which the manual page has too.
std::string usage(const Command& command, const std::string& path);
std::string option_term(const Option& option);
std::string option_help(const Option& option);

}  // namespace pbtool
