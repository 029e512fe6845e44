#include "base/go_duration.h"

#include <algorithm>

#include "base/error.h"
#include "base/format.h"
#include "base/quote.h"

namespace pbtool {
namespace {

constexpr uint64_t kMicrosecond = 1000, kMillisecond = 1000 * kMicrosecond, kSecond = 1000 * kMillisecond,
                   kMinute = 60 * kSecond, kHour = 60 * kMinute;

// The micro sign and the Greek letter look alike, and Go takes both.
constexpr std::pair<std::string_view, uint64_t> kUnits[] = {{"ns", 1},
                                                            {"us", kMicrosecond},
                                                            {"\u00b5s", kMicrosecond},
                                                            {"\u03bcs", kMicrosecond},
                                                            {"ms", kMillisecond},
                                                            {"s", kSecond},
                                                            {"m", kMinute},
                                                            {"h", kHour}};

// `unit` is a power of ten.
std::string in_units(uint64_t amount, uint64_t unit) {
  const std::string fraction = std::to_string(unit + amount % unit).replace(0, 1, ".");
  return std::to_string(amount / unit) + fraction.substr(0, fraction.find_last_not_of("0.") + 1);
}

[[noreturn]] void refuse_duration(std::string_view text) {
  fail(format("{} is not a duration", excerpt(text)), "write it as 90s, 1h30m or 250ms, up to 292 years");
}

}  // namespace

std::string go_duration_text(int64_t nanoseconds) {
  const char* sign = nanoseconds < 0 ? "-" : "";
  const uint64_t size = nanoseconds < 0 ? 0 - static_cast<uint64_t>(nanoseconds) : nanoseconds;
  if (size == 0) return "0s";
  if (size < kMicrosecond) return format("{}{}ns", sign, size);
  if (size < kMillisecond) return format("{}{}\u00b5s", sign, in_units(size, kMicrosecond));
  if (size < kSecond) return format("{}{}ms", sign, in_units(size, kMillisecond));
  return format("{}{}{}{}s", sign, size >= kHour ? format("{}h", size / kHour) : "",
                size >= kMinute ? format("{}m", size % kHour / kMinute) : "",
                in_units(size % kMinute, kSecond));
}

int64_t parse_go_duration(std::string_view text) {
  const bool negative = text.starts_with('-');
  std::string_view rest = text.substr(negative || text.starts_with('+') ? 1 : 0);
  if (rest == "0") return 0;
  const uint64_t most = uint64_t{INT64_MAX} + (negative ? 1 : 0);
  uint64_t total = 0;
  do {
    const std::string_view number = rest.substr(0, rest.find_first_not_of("0123456789."));
    rest.remove_prefix(number.size());
    const std::string_view name = rest.substr(0, rest.find_first_of("0123456789."));
    rest.remove_prefix(name.size());
    const auto* unit = std::find_if(std::begin(kUnits), std::end(kUnits),
                                    [name](const auto& each) { return each.first == name; });
    const size_t point = std::min(number.find('.'), number.size());
    if (unit == std::end(kUnits) || number.empty() || number == "." ||
        number.find('.', point + 1) != std::string_view::npos)
      refuse_duration(text);

    uint64_t whole = 0;
    for (const char digit : number.substr(0, point)) {
      if (whole > most / 10) refuse_duration(text);
      whole = 10 * whole + (digit - '0');
    }
    uint64_t part = 0;  // what is finer than a nanosecond is dropped
    for (size_t at = number.size(); at-- > point + 1;) part = (part + (number[at] - '0') * unit->second) / 10;
    if (whole > (most - total) / unit->second || part > most - total - whole * unit->second)
      refuse_duration(text);
    total += whole * unit->second + part;
  } while (!rest.empty());
  return static_cast<int64_t>(negative ? 0 - total : total);
}

}  // namespace pbtool
