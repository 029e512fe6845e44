// Which declaration a name means, when the user's files shadow the bundled ones.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "schema/catalog.h"

namespace pbtool {

class Names {
 public:
  Catalog& loaded() { return loaded_; }
  const Catalog& loaded() const { return loaded_; }

  const SchemaFile* find_file(std::string_view name, std::string_view origin = {}) const;

  // A message or enum, or nullptr. Where loaded files disagree on it, one that `from` is or imports is taken;
  // failing that, this throws.
  const Declaration* find_type(std::string_view full_name, const SchemaFile* from = nullptr) const;

  // The type that a field declared in `scope` refers to, or nullptr.
  const Declaration* find_reference(std::string_view reference, std::string_view scope,
                                    const SchemaFile& from) const;

  // The loaded ones first.
  std::vector<const Declaration*> extensions_of(std::string_view full_name) const;

  // The type that a person means by a full name or a unique suffix. Throws, listing candidates, if there is
  // none or more than one.
  const Declaration& choose(std::string_view name, bool enums_too = false) const;

  // Sorted, without map entries.
  std::vector<std::string> message_names(bool loaded_only = false) const;

 private:
  Catalog loaded_;
};

}  // namespace pbtool
