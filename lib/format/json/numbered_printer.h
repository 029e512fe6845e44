// JSON for fields that no schema explains: an object keyed by field number. docs/exploring.md gives the
// shape.
#pragma once

#include "format/json/writer.h"
#include "wire/cursor.h"

namespace pbtool {

// Bytes from the first that are no field on are kept under "damaged".
void print_numbered_json(JsonWriter& json, std::string_view fields, uint32_t depth_left);

// The value of one field.
void print_numbered_json_value(JsonWriter& json, const WireField& field, uint32_t depth_left);

}  // namespace pbtool
