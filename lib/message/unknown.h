// What can be said of a value that no schema declares.
#pragma once

#include <optional>
#include <string_view>

#include "schema/types.h"
#include "wire/cursor.h"

namespace pbtool {

// Whether a payload is better shown as fields than as a string. Its fields then read back to the same bytes.
bool reads_as_message(std::string_view payload, uint32_t depth_left);

// `rest` starts with a field that is not whole. If that is a group, or seems to be a message that is cut
// short, this reads its tag into `field` and returns all that follows the tag and the length.
std::optional<std::string_view> fields_in_unfinished(std::string_view rest, WireField& field);

// A nameless singular field of this kind. The message of kMessage is MessageType::schemaless().
const Field& stand_in(Kind kind);

// The one for a field on the wire: an unsigned number, bytes, a message or a group.
const Field& stand_in(const WireField& wire, uint32_t depth_left);

inline bool is_stand_in(const Field& field) { return field.owner == nullptr; }

}  // namespace pbtool
