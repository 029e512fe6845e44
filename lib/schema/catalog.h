// An index of the declarations in a set of files. Whatever a schema came from, each file is held as one
// serialized FileDescriptorProto, and nothing is linked until a type is asked for.
#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/error.h"
#include "schema/descriptor.h"
#include "schema/features.h"

namespace pbtool {

struct SchemaFile {
  Descriptor descriptor;
  std::string_view name;  // by which it is imported
  std::string origin;     // the path that it was loaded from; empty if bundled
  std::string storage;    // of the descriptor, unless bundled

  // The missing or broken import that has left some of its types unresolved, or those of a file that it
  // imports.
  std::optional<Diagnostic> gap;
};

// 1 for the files that the first release bundled, and more for those that came later.
int generation_of(const SchemaFile& bundled);

struct Declaration {
  Site site;  // kMessage, kEnum or, for an extension, kField
  std::string full_name;
  Descriptor descriptor;
  const SchemaFile* file;
  Features features;  // resolved for the declaration itself
};

// Its look-ups may run beside each other and beside add(), but files() may not.
class Catalog {
 public:
  using Declarations = std::vector<const Declaration*>;

  Catalog() = default;
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  // The schemas compiled into the program.
  static const Catalog& bundled();

  // The descriptor must be well-formed. Adding the same one again changes nothing.
  const SchemaFile& add(std::string descriptor, std::string origin, std::optional<Diagnostic> gap = {});

  const std::deque<SchemaFile>& files() const { return files_; }

  // Of several with that name, one from `origin`, or else the first.
  const SchemaFile* find_file(std::string_view name, std::string_view origin = {}) const;

  // Messages and enums. Files from different sources may each declare the name.
  Declarations find_types(std::string_view full_name) const;
  Declarations types_ending_in(std::string_view suffix) const;
  Declarations types_in(const SchemaFile& file) const;
  Declarations all_types() const;
  Declarations extensions_of(std::string_view full_name) const;

 private:
  using Index = std::unordered_map<std::string_view, Declarations>;

  template <typename IsWanted>
  void index_waiting(IsWanted is_wanted) const;
  void index_types(const SchemaFile& file) const;
  void index_scope(const SchemaFile& file, Site site, Descriptor scope, std::string_view name,
                   Features features) const;

  std::deque<SchemaFile> files_;
  std::unordered_map<std::string_view, std::vector<const SchemaFile*>> files_by_name_;

  // A bundled file is indexed only when it may be wanted, so start-up does not pay for the others.
  mutable std::unordered_map<std::string_view, std::vector<const SchemaFile*>> waiting_;  // by package
  mutable std::deque<Declaration> declarations_;
  mutable Index types_;
  mutable Index types_by_last_part_;
  mutable Index extensions_;
  mutable std::unordered_map<const SchemaFile*, Declarations> types_by_file_;
  mutable std::mutex mutex_;
};

bool is_map_entry(Descriptor message);

// A type_name or extendee without its leading dot.
std::string_view absolute_name(std::string_view reference);

}  // namespace pbtool
