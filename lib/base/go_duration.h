// Nanoseconds as Go spells them: 1h2m0.5s, 1.5ms.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pbtool {

std::string go_duration_text(int64_t nanoseconds);

// Throws if it is not a duration, or does not fit.
int64_t parse_go_duration(std::string_view text);

}  // namespace pbtool
