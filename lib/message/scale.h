// Messages that stand for an amount, as a Timestamp and a Duration do. They compare by that amount.
#pragma once

#include <optional>
#include <string_view>

#include "message/view.h"

namespace pbtool {

// In billionths of the unit.
__extension__ using Amount = __int128;
constexpr Amount kUnitAmount = 1'000'000'000;

struct Scale {
  std::string_view example;  // of its usual spelling

  // Each gives nothing for what is no such amount.
  std::optional<Amount> (*parse)(std::string_view text);
  std::optional<Amount> (*read)(const MessageView& message);
};

// Both are for messages whose first two fields are seconds and nanoseconds.
extern const Scale kTimestampScale;
extern const Scale kDurationScale;

}  // namespace pbtool
