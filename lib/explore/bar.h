// A horizontal bar of block characters.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

namespace pbtool {

// Padded to `width` characters. Any share above 0 shows.
inline std::string bar(double share, size_t width) {
  constexpr const char* kEighths[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
  size_t left =
      share > 0 ? std::max<size_t>(1, std::lround(std::min(share, 1.0) * 8 * static_cast<double>(width))) : 0;
  std::string text;
  for (size_t cell = 0; cell < width; ++cell) {
    const size_t eighths = std::min<size_t>(left, 8);
    text += kEighths[eighths];
    left -= eighths;
  }
  return text;
}

}  // namespace pbtool
