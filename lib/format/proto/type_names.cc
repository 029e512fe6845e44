#include "format/proto/type_names.h"

#include "base/ascii.h"
#include "base/format.h"
#include "schema/types.h"

namespace pbtool {

TypeNames::TypeNames(const Names& names, const SchemaFile& file)
    : names_(names), package_(file.descriptor.text(file_tag::kPackage)) {
  std::set<const SchemaFile*> seen;
  add_packages(file, seen);
  const auto add_inner = [this](std::string_view full_name) {
    if (!scope_of(full_name).empty()) inner_names_.insert(last_part(full_name));
  };
  for (const std::string& package : packages_) add_inner(package);
  for (const SchemaFile* each : seen) {
    for (const Declaration* type : names.compiled().types_in(*each)) add_inner(type->full_name);
  }
}

std::string TypeNames::of_option(std::string_view full_name) const {
  const size_t dot = full_name.find('.');
  const bool is_safe = dot != std::string_view::npos && !inner_names_.contains(full_name.substr(0, dot));
  return format("({}{})", is_safe ? "" : ".", full_name);
}

void TypeNames::add_packages(const SchemaFile& file, std::set<const SchemaFile*>& seen) {
  if (!seen.insert(&file).second) return;
  for (std::string_view name = file.descriptor.text(file_tag::kPackage); !name.empty();
       name = scope_of(name)) {
    packages_.emplace(name);
  }
  for (const std::string_view name : file.descriptor.texts(file_tag::kImport)) {
    if (const SchemaFile* imported = names_.find_file(name)) add_packages(*imported, seen);
  }
}

// protoc looks for a name's first part from the innermost scope outwards, and stays with the first that it
// finds.
bool TypeNames::resolves_to(std::string_view written, std::string_view full_name,
                            std::string_view scope) const {
  const std::string_view first = written.substr(0, written.find('.'));
  for (; qualified(scope, written) != full_name; scope = scope_of(scope)) {
    const std::string rival = qualified(scope, first);
    if (scope.empty() || packages_.contains(rival) || !names_.compiled().find_types(rival).empty() ||
        !Catalog::bundled().find_types(rival).empty()) {
      return false;
    }
  }
  return true;
}

std::string TypeNames::of_field(std::string_view reference, std::string_view scope) const {
  const std::string_view full_name = absolute_name(reference);
  const bool same_package = package_.empty() || (full_name.starts_with(package_) &&
                                                 full_name.substr(package_.size()).starts_with('.'));
  if (reference.starts_with('.') && same_package) {
    for (std::string_view outer = scope_of(full_name); outer.size() >= package_.size();
         outer = scope_of(outer)) {
      const std::string_view written = full_name.substr(outer.empty() ? 0 : outer.size() + 1);
      // Keywords and scalar types are all in lower case.
      if (!is_lower(written[0]) && resolves_to(written, full_name, scope)) return std::string(written);
      if (outer.empty()) break;
    }
  }
  return in_full(reference, scope);
}

std::string TypeNames::in_full(std::string_view reference, std::string_view scope) const {
  const std::string_view full_name = absolute_name(reference);
  const bool plain =
      full_name.find('.') != std::string_view::npos && resolves_to(full_name, full_name, scope);
  return std::string(plain ? full_name : reference);
}

}  // namespace pbtool
