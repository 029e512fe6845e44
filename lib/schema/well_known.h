// Recognises the well-known types, and names their fields for the code that gives them special forms.
#pragma once

#include <string_view>

#include "schema/types.h"

namespace pbtool {

// A type counts only if it has the standard fields as well as the name, so users of the result may rely on
// them.
WellKnown classify(const MessageType& type);

inline bool is_time(WellKnown kind) { return kind == WellKnown::kTimestamp || kind == WellKnown::kDuration; }

// Indexes into MessageType::fields.
constexpr size_t kAnyUrl = 0, kAnyValue = 1;
constexpr size_t kSeconds = 0, kNanos = 1;
constexpr size_t kNullValue = 0, kNumberValue = 1, kStringValue = 2, kBoolValue = 3, kStructValue = 4,
                 kListValue = 5;
constexpr size_t kOnlyField = 0;  // of Struct, ListValue, FieldMask and the wrappers

// What follows the last slash of an Any's URL. Empty if there is no slash.
std::string_view type_name_in_url(std::string_view url);

}  // namespace pbtool
