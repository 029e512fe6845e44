// Whether two schemas mean the same by a type.
#pragma once

#include <string>

#include "schema/schema.h"

namespace pbtool {

// The first thing that the two define differently, such as "field 1 of box.Size", or nothing. It covers all
// that `left` reaches and, if that includes an Any, each other message that both schemas have loaded.
std::string find_different_definition(const Schema& left_schema, const MessageType& left,
                                      const Schema& right_schema, const MessageType& right);

// Whether bytes mean the same for both types, whatever else their schemas hold. So neither reaches an Any.
bool reads_alike(const MessageType& left, const MessageType& right);

}  // namespace pbtool
