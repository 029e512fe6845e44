// A message to fill in, as text format: every field once with its zero, and a comment that gives its type.
#pragma once

#include <string>

#include "schema/types.h"

namespace pbtool {

// A list or a map has one element, and a oneof its first member. A message inside one of its own type has
// only its required fields, and so have the deepest ones of a sample that would be very long.
std::string sample_text(const MessageType& type);

}  // namespace pbtool
