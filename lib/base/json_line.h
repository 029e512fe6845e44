// One line of a JSON report. Messages have printers of their own, which are much faster.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace pbtool {

using JsonMembers = std::vector<std::pair<const char*, std::variant<std::string, uint64_t, double>>>;

// An object with these members in this order, and a line feed. Bytes that are not UTF-8 become U+FFFD.
std::string json_line(const JsonMembers& members);

}  // namespace pbtool
