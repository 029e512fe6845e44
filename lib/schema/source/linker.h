// Resolves the names in parsed files and checks them, with libprotobuf's linker.
//
// Editions files are linked as proto2, which allows all that they can say. Their features play no part in it.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>

#include "schema/catalog.h"
#include "schema/source/parsed_file.h"

namespace pbtool {

class Linker {
 public:
  // `find` gives a file that is already compiled by its name, or nullptr.
  explicit Linker(std::function<const SchemaFile*(std::string_view name)> find);

  // Returns the file as a serialized descriptor, or throws the first error with its line and column.
  // Its imports must all be there for `find`.
  std::string link(ParsedFile& file);

 private:
  void add_import(const std::string& name, std::set<std::string>& under_way);
  bool add_imports_of(const pb::FileDescriptorProto& file, std::set<std::string>& under_way);
  std::string link_in_pool(ParsedFile& file);

  std::function<const SchemaFile*(std::string_view name)> find_;
  std::unique_ptr<pb::DescriptorPool> pool_;
  std::set<std::string> lowered_;  // files that are not proto2 but were linked as such
  size_t linked_ = 0;
};

// Takes out the imports that `is_dropped` picks, keeping the others public or weak as they were.
void drop_imports(pb::FileDescriptorProto& file, const std::function<bool(const std::string&)>& is_dropped);

}  // namespace pbtool
