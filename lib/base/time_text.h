// Points in time as RFC 3339 text, and spans of time as decimal seconds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pbtool {

struct Time {
  int64_t seconds = 0;
  int32_t nanos = 0;
};

constexpr int64_t kEarliestTimestamp = -62'135'596'800;  // 0001-01-01T00:00:00Z
constexpr int64_t kLatestTimestamp = 253'402'300'799;    // 9999-12-31T23:59:59Z
constexpr int64_t kLongestDuration = 315'576'000'000;    // 10,000 years
constexpr int32_t kMostNanos = 999'999'999;

// In UTC, with `fraction_digits` digits, or else the fewest of 0, 3, 6 and 9 that lose nothing.
// The time must be within the bounds above, with nanos not negative.
std::string timestamp_text(Time time, std::optional<int> fraction_digits = std::nullopt);
std::optional<Time> parse_timestamp(std::string_view text);

// Such as "-1.500s". Seconds and nanos must not differ in sign.
std::string duration_text(Time time);
std::optional<Time> parse_duration(std::string_view text);

}  // namespace pbtool
