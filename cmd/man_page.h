// The manual page, made from the commands' definitions.
#pragma once

#include <string>

#include "command.h"

namespace pbtool {

std::string man_page(const Command& root);

}  // namespace pbtool
