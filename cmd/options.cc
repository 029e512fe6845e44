#include "options.h"

#include <cstdlib>

#include "console.h"

namespace pbtool {

std::vector<Option> schema_options(SchemaSources& sources) {
  return {
      {"-s,--schema,--proto,--descriptor_set_in", "PATH",
       "Load a .proto file, a folder of them, a descriptor set, generated source, a jar or an executable. "
       "Repeatable; PBTOOL_SCHEMA adds more",
       &sources.paths},
      {"-I,--proto_path", "DIR", "Look for imports here, instead of around the file. Repeatable",
       &sources.import_roots},
  };
}

void add_schemas_from_environment(SchemaSources& sources) {
  const char* paths = std::getenv("PBTOOL_SCHEMA");
  if (paths != nullptr && *paths != 0) sources.paths.emplace_back(paths);
}

std::vector<Option> console_options() {
  ConsoleSettings& settings = Console::get().settings();
  return {
      {"-q,--quiet", "", "Hide warnings and progress", &settings.quiet},
      {"--color", "WHEN", "Use colour", &settings.color, {"auto", "always", "never"}},
  };
}

}  // namespace pbtool
