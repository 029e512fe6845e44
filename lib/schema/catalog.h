// An index of the declarations in a set of files. Whatever a schema came from, each file is held as one
// serialized FileDescriptorProto, and nothing is linked until a type is asked for.
#pragma once

#include <deque>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "schema/descriptor.h"
#include "schema/features.h"

namespace pbtool {

struct SchemaFile {
  Descriptor descriptor;
  std::string_view name;  // by which it is imported
  std::string origin;     // the path that it was loaded from; empty if bundled
  std::string storage;    // of the descriptor, unless bundled
};

struct Declaration {
  Site site;  // kMessage, kEnum or, for an extension, kField
  std::string full_name;
  Descriptor descriptor;
  const SchemaFile* file;
  Features features;  // resolved for the declaration itself
};

class Catalog {
 public:
  using Declarations = std::span<const Declaration* const>;

  Catalog() = default;
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  // The schemas compiled into the program.
  static const Catalog& bundled();

  // The descriptor must be well-formed. Adding the same one again changes nothing.
  const SchemaFile& add(std::string descriptor, std::string origin);

  const std::deque<SchemaFile>& files() const { return files_; }
  const std::deque<Declaration>& declarations() const;

  // Of several with that name, one from `origin`, or else the first.
  const SchemaFile* find_file(std::string_view name, std::string_view origin = {}) const;

  // Messages and enums. Files from different sources may each declare the name.
  Declarations find_types(std::string_view full_name) const;
  Declarations extensions_of(std::string_view full_name) const;

 private:
  using Index = std::unordered_map<std::string_view, std::vector<const Declaration*>>;

  void index_file(SchemaFile& file);
  void index_types(const SchemaFile& file);
  void index_deferred() const;
  void index_scope(const SchemaFile& file, Site site, Descriptor scope, std::string_view name,
                   Features features);

  std::deque<SchemaFile> files_;
  std::deque<Declaration> declarations_;
  std::unordered_map<std::string_view, std::vector<const SchemaFile*>> files_by_name_;
  Index types_;
  Index extensions_;

  // One family of packages is over half of the bundled types, so its files wait until one of them may be
  // wanted. They have an index of their own, which lets other threads go on using the first.
  std::string_view deferred_prefix_;
  std::vector<const SchemaFile*> deferred_;
  Index deferred_types_;
  mutable std::once_flag is_deferred_indexed_;
};

bool is_map_entry(Descriptor message);

// A type_name or extendee without its leading dot.
std::string_view absolute_name(std::string_view reference);

}  // namespace pbtool
