// Terminal colours.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

namespace pbtool {

enum class Color : uint8_t { kFaint, kRed, kGreen, kYellow, kBlue, kCyan, kBold, kMagenta };

inline std::string colored(Color color, std::string_view text) {
  constexpr std::string_view kCodes[] = {"2", "1;31", "32", "1;33", "1;34", "36", "1", "35"};
  return std::string("\x1b[")
      .append(kCodes[static_cast<size_t>(color)])
      .append("m")
      .append(text)
      .append("\x1b[0m");
}

// `when` is "auto", "always" or "never".
inline bool wants_color(std::string_view when, bool is_terminal) {
  if (when != "auto") return when == "always";
  const char* no_color = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return is_terminal && (no_color == nullptr || *no_color == 0) &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace pbtool
