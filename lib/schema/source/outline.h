// What a .proto file declares, found by one quick look at its text. That is enough to tell which of a
// folder's thousands of files have to be compiled, and it also works on most files that do not parse.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "schema/features.h"

namespace pbtool {

struct Outline {
  struct Entry {
    Site site;         // kMessage, kEnum, kService or, for an `extend` block, kField
    std::string name;  // in full; for kField, the extended message as it is written
  };

  std::string package;
  std::vector<std::string> imports;
  std::vector<Entry> entries;
  bool is_reliable = true;  // not if braces, quotes or comments are left open, or it is no plain text
};

Outline outline_of(std::string_view source);

}  // namespace pbtool
