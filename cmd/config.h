// Options from a TOML file, whose keys are their long names.
#pragma once

#include <functional>
#include <string>

#include "command.h"

namespace pbtool {

// Lists grow by what the file has. Any other option is left alone if its long name `was_given` on the command
// line. One file serves every command: the keys are check's, and a command passes over those that it lacks.
void apply_config(const Command& command, const std::string& path,
                  const std::function<bool(const std::string&)>& was_given);

}  // namespace pbtool
