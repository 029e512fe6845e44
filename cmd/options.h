// The groups of options that several commands share.
#pragma once

#include "command.h"
#include "schema/load.h"

namespace pbtool {

// -s and -I.
std::vector<Option> schema_options(SchemaSources& sources);

// Call after parsing: adds the paths in PBTOOL_SCHEMA.
void add_schemas_from_environment(SchemaSources& sources);

// -q and --color.
std::vector<Option> console_options();

inline std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace pbtool
