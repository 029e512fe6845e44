// Which bytes are to be read as the messages that they hold, for --expand and --as.
#pragma once

#include <map>
#include <vector>

#include "schema/types.h"

namespace pbtool {

struct Nesting {
  struct Rule {
    const Field* field;
    const MessageType* type;
    bool is_everywhere;  // if not, it applies only to the values below
  };

  std::vector<Rule> rules;
  std::map<const char*, const MessageType*> values;  // by where their payloads lie in the current message
};

}  // namespace pbtool
