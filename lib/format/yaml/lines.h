// Tells the lines that part YAML's documents, and those that can come before one, from its content.
#pragma once

#include <string_view>

#include "base/ascii.h"
#include "base/block.h"
#include "base/format.h"

namespace pbtool {

// The offset of the first line feed or carriage return from `from` on, or the size of the text.
inline size_t find_yaml_line_end(std::string_view text, size_t from) {
  const char* end = find_match(text.data() + from, text.data() + text.size(),
                               [](Block b) { return (b == '\n') | (b == '\r'); });
  return static_cast<size_t>(end - text.data());
}

// `marker` is "---" or "...". Neither can start a line inside a scalar.
inline bool starts_with_yaml_marker(std::string_view line, std::string_view marker) {
  return line.starts_with(marker) && (line.size() == marker.size() || is_space(line[marker.size()]));
}

// Whether a line that no content precedes has more than a marker, a directive and a comment.
inline bool starts_yaml_content(std::string_view line) {
  if (line.starts_with('%')) return false;
  if (starts_with_yaml_marker(line, "---") || starts_with_yaml_marker(line, "...")) line.remove_prefix(3);
  line = trim(line);
  return !line.empty() && line[0] != '#';
}

}  // namespace pbtool
