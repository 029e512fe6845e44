// JSON for fields that no schema explains: an object keyed by field number. docs/exploring.md gives the
// shape.
#pragma once

#include "format/json/writer.h"
#include "wire/cursor.h"

#include <functional>

namespace pbtool {

// May print a field's value in place of the functions below, and returns whether it has.
using ValueOverride = std::function<bool(const WireField&)>;

// Bytes from the first that are no field on are kept under "damaged".
void print_numbered_json(JsonWriter& json, std::string_view fields, uint32_t depth_left,
                         const ValueOverride& print_instead = {});

// The same as members of an object that is open.
void print_numbered_json_members(JsonWriter& json, std::vector<WireField> fields, uint32_t depth_left,
                                 const ValueOverride& print_instead);

// The value of one field.
void print_numbered_json_value(JsonWriter& json, const WireField& field, uint32_t depth_left,
                               const ValueOverride& print_instead = {});

}  // namespace pbtool
