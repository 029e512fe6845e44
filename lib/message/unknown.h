// What can be said of a value that no schema declares.
#pragma once

#include <string_view>

#include "schema/types.h"
#include "wire/cursor.h"

namespace pbtool {

// Whether a payload is better shown as fields than as a string. Its fields then read back to the same bytes.
bool reads_as_message(std::string_view payload, uint32_t depth_left);

// A nameless singular field of this kind. The message of kMessage is MessageType::schemaless().
const Field& stand_in(Kind kind);

// The one for a field on the wire: an unsigned number, bytes, a message or a group.
const Field& stand_in(const WireField& wire, uint32_t depth_left);

// A varint in decimal, and a fixed-width value as 8 or 16 hex digits, followed by any other likely reading.
std::string unknown_number_text(WireType type, uint64_t bits);

inline bool is_stand_in(const Field& field) { return field.owner == nullptr; }

}  // namespace pbtool
