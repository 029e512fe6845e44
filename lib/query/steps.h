// What fitting a path to a type and following it through a message share.
#pragma once

#include "query/path.h"
#include "schema/types.h"

namespace pbtool {

inline const Field& element_of(const Field& field) { return field.is_map ? field.map_value() : field; }

inline bool is_packed_type_step(const MessageType& type, const Step& step) {
  return type.well_known == WellKnown::kAny && step.name.starts_with('[');
}

inline std::string_view unbracketed(std::string_view name) { return name.substr(1, name.size() - 2); }

}  // namespace pbtool
