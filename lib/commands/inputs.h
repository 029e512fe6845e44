// The files that a command's arguments stand for.
#pragma once

#include <string>
#include <vector>

namespace pbtool {

// A folder stands for the files below it, in order of name. Hidden ones are left out, as are `output` and
// those that are only a part of another.
std::vector<std::string> files_of(const std::vector<std::string>& paths, const std::string& output);

}  // namespace pbtool
