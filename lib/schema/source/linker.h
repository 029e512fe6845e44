// Resolves the names in parsed files and checks them, with libprotobuf's linker.
//
// Every file is linked as proto2, which allows all that proto3 and editions can say. Their own rules, on
// which the versions of libprotobuf differ, are in rules.h.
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
  enum UndefinedTypes : bool { kRefuse, kLeaveAsWritten };

  // `find` gives a file that is already compiled by its name, or nullptr.
  Linker(std::function<const SchemaFile*(std::string_view name)> find, UndefinedTypes undefined_types);

  // Returns the file as a serialized descriptor, or throws the first error with its line and column.
  // Its imports must all be there for `find`. Options that are unknown are taken out of the file.
  std::string link(ParsedFile& file);

 private:
  void add_import(const std::string& name, std::set<std::string>& under_way);
  void add_imports_of(const pb::FileDescriptorProto& file, std::set<std::string>& under_way);
  std::string link_in_pool(ParsedFile& file);
  const pb::FileDescriptor& build(ParsedFile& file);
  void start_pool();

  std::function<const SchemaFile*(std::string_view name)> find_;
  UndefinedTypes undefined_types_;
  std::unique_ptr<pb::DescriptorPool> pool_;
  size_t linked_ = 0;
};

// Takes out the imports that `is_dropped` picks, keeping the others public or weak as they were.
void drop_imports(pb::FileDescriptorProto& file, const std::function<bool(const std::string&)>& is_dropped);

}  // namespace pbtool
