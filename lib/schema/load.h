// Loads a person's schemas, of whatever kind, into a Schema.
#pragma once

#include <string>
#include <vector>

#include "base/warnings.h"
#include "pbtool/options.h"
#include "schema/schema.h"

namespace pbtool {

void load_schemas(Schema& schema, const SchemaSources& sources, Warnings& warnings);

// Loads the files that the header of the text file `naming_file` names, looking beside it, above it and under
// the import roots. Returns the package of the first.
std::string load_named_files(Schema& schema, const std::vector<std::string>& names,
                             const std::string& naming_file, const SchemaSources& sources,
                             Warnings& warnings);

}  // namespace pbtool
