// The imports of generated code: where their own code lies, and which they were if the generator has dropped
// them.
#pragma once

#include <filesystem>
#include <optional>

#include "schema/names.h"

namespace pbtool {

struct RecoveredFile {
  std::string descriptor;
  std::string origin;
};

// Beside shop/order_pb2.py, the code for common/money.proto is common/money_pb2.py. It is looked for under
// the import roots and around `file`, which has been generated from the .proto file `own_name`.
std::optional<std::filesystem::path> find_sibling(const std::filesystem::path& file,
                                                  std::string_view own_name, std::string_view import,
                                                  const std::vector<std::string>& import_roots);

// The generator of protobuf-es leaves out a descriptor's imports, and that for PHP all but the well-known
// ones. This gives such a file those of `files`, or else of `names`, that declare the types it refers to.
void restore_imports(std::vector<RecoveredFile>& files, const Names& names);

}  // namespace pbtool
