// Which bytes are to be read as the messages that they hold, for --expand and --as.
#pragma once

#include <map>
#include <vector>

#include "schema/types.h"

namespace pbtool {

struct EmbeddedTypes {
  struct Rule {
    const Field* field;
    const MessageType* type;
    bool is_everywhere;  // if not, it applies only to the values below
  };

  std::vector<Rule> rules;
  std::map<const char*, const MessageType*> values;  // by where their payloads lie in the current message

  // The type that the payload of an unknown field is to be read as, or nullptr.
  const MessageType* type_at(const char* payload) const {
    const auto found = values.find(payload);
    return found == values.end() ? nullptr : found->second;
  }

  // Whether such a payload lies in these fields.
  bool has_value_in(std::string_view fields) const {
    const auto first = values.upper_bound(fields.data());
    return first != values.end() && std::less_equal()(first->first, fields.data() + fields.size());
  }
};

}  // namespace pbtool
