// Checks of a command line that CLI11 cannot make, and the preparation that keeps it from altering values.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "command.h"

namespace pbtool {

// CLI11 takes `--output=` for an option without its value, keeps the = of `-I=dir`, and reads a file named
// [1] as a list. So each value becomes an argument of its own with a mark in front, in which CLI11 sees no
// syntax.
std::vector<std::string> with_marked_values(const Command& command,
                                            const std::vector<std::string>& arguments);
std::string without_mark(std::string_view value);

// Call after parsing. Throws if an output would replace a file that the command reads, or another output.
void refuse_overwritten_inputs(const Command& command);

}  // namespace pbtool
