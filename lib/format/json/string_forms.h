// The well-known types that ProtoJSON writes as one string: Timestamp, Duration and FieldMask.
#pragma once

#include <string>
#include <string_view>

#include "base/time_text.h"
#include "message/builder.h"
#include "message/view.h"

namespace pbtool {

// For a Timestamp or a Duration. Each gives nothing if the time is out of range or misspelled.
std::optional<std::string> time_form(WellKnown kind, Time time);
std::optional<Time> time_in_form(WellKnown kind, std::string_view text);

// Throws if the value has no such form. `message` is what `view` was opened on.
std::string to_string_form(const Reader& reader, const MessageView& view, const Value& message);

// Fills in the builder's open message.
void from_string_form(MessageBuilder& builder, std::string_view text);

}  // namespace pbtool
