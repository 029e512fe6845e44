// The paths that start with @. They say where a record comes from, and need none of its payload.
#pragma once

#include <optional>
#include <span>

#include "framing/record.h"
#include "message/value.h"

namespace pbtool {

struct OriginPath {
  std::string_view name;  // with its @
  Kind kind;

  // Nothing if it does not apply to the record. Text that is not UTF-8 is escaped, into `scratch`.
  std::optional<Value> (*value_in)(const Record& record, std::string& scratch);

  bool needs_type = false;  // which only a look at the payload may tell

  const Field& field() const;

  // False is also what a flag is when it is absent.
  bool is_absent(const Value& value) const { return kind == Kind::kBool && value.bits == 0; }
};

std::span<const OriginPath> origin_paths();

// Of a path, or of a condition that starts with one.
bool is_origin_path(std::string_view text);

// Throws, with a suggestion, if there is none.
const OriginPath& origin_path_named(std::string_view name);

}  // namespace pbtool
