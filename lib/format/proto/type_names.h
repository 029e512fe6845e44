// Shortens the names of types for .proto source, as far as protoc still resolves them to the same type.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "schema/names.h"

namespace pbtool {

class TypeNames {
 public:
  TypeNames(const Names& names, const SchemaFile& file);

  // `reference` is a descriptor's type_name, to be written inside `scope`.
  std::string of_field(std::string_view reference, std::string_view scope) const;

  // Where any symbol could capture a short name: an extendee, or a method's input or output.
  std::string in_full(std::string_view reference, std::string_view scope) const;

  // An extension's name as a custom option, wherever in the file it stands.
  std::string of_option(std::string_view full_name) const;

 private:
  bool resolves_to(std::string_view written, std::string_view full_name, std::string_view scope) const;
  void add_packages(const SchemaFile& file, std::set<const SchemaFile*>& seen);

  const Names& names_;
  std::string_view package_;
  std::set<std::string, std::less<>> packages_;  // in sight, with all their prefixes
  std::set<std::string_view> inner_names_;       // of all that is declared inside a package or a message
};

}  // namespace pbtool
