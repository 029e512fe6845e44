// The text of the two tables under schemas/, whose README gives their form. The build embeds them.
#pragma once

#include <string_view>

namespace pbtool {

std::string_view kubernetes_json_table();  // with a line feed before each line
std::string_view kubernetes_version_table();

}  // namespace pbtool
