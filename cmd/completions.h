// Completion scripts for the shells, made from the commands' definitions.
#pragma once

#include <string>

#include "command.h"

namespace pbtool {

std::string bash_completions(const Command& root);
std::string zsh_completions(const Command& root);
std::string fish_completions(const Command& root);

}  // namespace pbtool
