// Formatting of messages. fmt's engine is compiled once, in format.cc, so this header stays light.
#pragma once

#if __has_include(<fmt/base.h>)
#include <fmt/base.h>
#else
#include <fmt/core.h>
#endif

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pbtool {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

// An object, because a function of this name would be ambiguous with std::format for std::string arguments.
inline constexpr struct {
  template <typename... Args>
  std::string operator()(fmt::format_string<const Args&...> pattern, const Args&... arguments) const {
#if FMT_VERSION >= 100000
    return format_arguments(pattern.get(), fmt::make_format_args(arguments...));
#else
    return format_arguments(pattern, fmt::make_format_args(arguments...));
#endif
  }
} format;

// "1 byte", "2 bytes".
std::string count_of(uint64_t count, std::string_view noun);

// "512 bytes", "1.5 MiB".
std::string size_text(uint64_t bytes);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

// The pieces of `text` between separators. Empty text has none.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

// With each %XX turned into its byte, as in a URL.
std::string percent_decoded(std::string_view text);
// The lines without their indentation, parted by spaces.
std::string joined_lines(std::string_view text);

// In one pass, so nothing is replaced twice.
std::string replaced(std::string_view text,
                     std::initializer_list<std::pair<std::string_view, std::string_view>> replacements);

}  // namespace pbtool
