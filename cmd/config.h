// Options from a TOML file, whose keys are their long names.
#pragma once

#include <functional>
#include <string>

#include "command.h"

namespace pbtool {

// Lists grow by what the file has. Any other option is left alone if `was_given` on the command line.
void apply_config(const Command& command, const std::string& path,
                  const std::function<bool(const Option&)>& was_given);

}  // namespace pbtool
