// One line of a JSON report. Messages have printers of their own, which are much faster.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace pbtool {

using JsonMembers = std::vector<std::pair<const char*, std::variant<std::string, uint64_t, double>>>;

// An object with these members in this order, and a line feed. Bytes that are not UTF-8 become U+FFFD.
std::string json_line(const JsonMembers& members);

// The value at a JSON pointer, such as /error/code, in a small document: a string as it is, and anything else
// as JSON. Nothing if it is absent or null, or if the text is not JSON.
std::optional<std::string> json_member(std::string_view json, const char* pointer);

}  // namespace pbtool
