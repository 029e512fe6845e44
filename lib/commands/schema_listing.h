// What the schema commands do.
#pragma once

#include <string>
#include <vector>

#include "pipeline/reporter.h"
#include "schema/load.h"

namespace pbtool {

// So that `schema show x.proto` needs no -s: adds those of `names` that are .proto files on disk, if nothing
// else is to be loaded.
void add_named_files(SchemaSources& sources, const std::vector<std::string>& names);

// One name a line: the loaded message types or, if there are none, the bundled ones.
std::string list_types(const Schema& schema, const std::string& pattern);

std::string show_source(const Schema& schema, const std::vector<std::string>& names);

// With neither place given, the descriptor set goes to standard output.
void export_schemas(const Schema& schema, const std::vector<std::string>& names, const std::string& set_path,
                    const std::string& proto_dir, Reporter& reporter);

}  // namespace pbtool
