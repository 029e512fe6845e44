#include "message/scale.h"

#include "base/go_duration.h"
#include "base/time_text.h"

namespace pbtool {
namespace {

Amount amount_of(Time time) { return time.seconds * kUnitAmount + time.nanos; }

std::optional<Amount> read_seconds_and_nanos(const MessageView& message) {
  return amount_of({message.value_at(0).as_signed(), message.value_at(1).as_int32()});
}

// A date alone is its midnight in UTC.
std::optional<Amount> parse_point_in_time(std::string_view text) {
  std::optional<Time> time = parse_timestamp(text);
  if (!time) time = parse_timestamp(std::string(text) + "T00:00:00Z");
  return time ? std::optional(amount_of(*time)) : std::nullopt;
}

std::optional<Amount> parse_span_of_time(std::string_view text) {
  if (const std::optional<Time> time = parse_duration(text)) return amount_of(*time);
  try {
    return parse_go_duration(text);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

const Scale kTimestampScale = {"2026-01-31T09:30:00Z or 2026-01-31", parse_point_in_time,
                               read_seconds_and_nanos};
const Scale kDurationScale = {"90s, 250ms or 1h30m", parse_span_of_time, read_seconds_and_nanos};

}  // namespace pbtool
