// Terminal colours.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>

namespace pbtool {

enum class Color : uint8_t { kFaint, kRed, kGreen, kYellow, kBlue, kCyan, kBold, kMagenta };

constexpr std::string_view kColorReset = "\x1b[0m";

constexpr size_t kColorCodeRoom = 8;

// Returns the end of the code.
inline char* write_color_code(char* to, Color color) {
  static constexpr struct {
    char text[kColorCodeRoom];
    uint8_t size;
  } kCodes[] = {{"\x1b[2m", 4},    {"\x1b[1;31m", 7}, {"\x1b[32m", 5}, {"\x1b[1;33m", 7},
                {"\x1b[1;34m", 7}, {"\x1b[36m", 5},   {"\x1b[1m", 4},  {"\x1b[35m", 5}};
  const auto& code = kCodes[static_cast<size_t>(color)];
  std::memcpy(to, code.text, sizeof code.text);
  return to + code.size;
}

inline std::string colored(Color color, std::string_view text) {
  char code[kColorCodeRoom];
  return std::string(code, write_color_code(code, color)).append(text).append(kColorReset);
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
