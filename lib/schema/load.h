// Loads a person's schemas, of whatever kind, into a Schema.
#pragma once

#include <string>
#include <vector>

#include "base/warnings.h"
#include "pbtool/options.h"
#include "schema/schema.h"

namespace pbtool {

void load_schemas(Schema& schema, const SchemaSources& sources, Warnings& warnings);

// The files that the header of the text file `naming_file` names. They are looked for under the import roots,
// beside it and above it. `given` has `sources` loaded, and `with_given` loads those too. Headers that name
// the same files get the same schema.
NamedSchema load_named_files(const Schema& given, const std::vector<std::string>& names,
                             const std::string& naming_file, const SchemaSources& sources, bool with_given,
                             Warnings& warnings);

}  // namespace pbtool
