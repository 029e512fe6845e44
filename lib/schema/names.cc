#include "schema/names.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "schema/types.h"

namespace pbtool {
namespace {

bool imports(const SchemaFile& file, const SchemaFile& other) {
  const auto names = file.descriptor.texts(file_tag::kImport);
  return std::find(names.begin(), names.end(), other.name) != names.end();
}

// What a declaration means for data. Copies of one file differ in the rest, such as default JSON names.
std::string essence(const Declaration& type) {
  if (type.site == Site::kEnum) return std::string(type.descriptor.bytes());
  std::string text;
  for (const Descriptor field : type.descriptor.children(message_tag::kField)) {
    const std::string_view json_name = field.text(field_tag::kJsonName);
    text += format("{} {} {} {} {} {} {};", field.name(), field.number(field_tag::kNumber),
                   field.number(field_tag::kLabel), field.number(field_tag::kType),
                   field.text(field_tag::kTypeName), field.has(field_tag::kOneof),
                   json_name == to_json_name(field.name()) ? "" : json_name);
  }
  return text;
}

std::string place_of(const SchemaFile& file) {
  return file.origin.ends_with(file.name) ? file.origin : format("{} ({})", file.origin, file.name);
}

std::set<std::string_view> matching(const Catalog& catalog, std::string_view suffix, bool enums_too) {
  std::set<std::string_view> names;
  for (const Declaration& declared : catalog.declarations()) {
    if (declared.site == Site::kField || !has_suffix(declared.full_name, suffix)) continue;
    if (declared.site == Site::kEnum ? enums_too : !is_map_entry(declared.descriptor))
      names.insert(declared.full_name);
  }
  return names;
}

template <typename List>
std::string listed(std::string_view heading, const List& names) {
  constexpr size_t kMostListed = 20;
  std::string text(heading);
  size_t count = 0;
  for (const auto& name : names) {
    if (count++ < kMostListed) text += format("\n  {}", name);
  }
  return count > kMostListed ? format("{}\n  and {} more", text, count - kMostListed) : text;
}

// The types whose last parts are nearest to `name`, or failing that to its last part.
std::vector<std::string> types_like(std::string_view name, const std::vector<std::string>& all) {
  for (const std::string_view wanted : {name, last_part(name)}) {
    const auto dots = std::count(wanted.begin(), wanted.end(), '.');
    std::vector<std::string> suffixes;
    for (const std::string& full_name : all) {
      std::string_view scope = full_name;
      for (auto i = dots; i >= 0; --i) scope = scope_of(scope);
      suffixes.push_back(full_name.substr(scope.empty() ? 0 : scope.size() + 1));
    }
    const std::vector<std::string> nearest = nearest_names(wanted, suffixes);
    std::vector<std::string> found;
    for (size_t i = 0; i < all.size(); ++i) {
      if (std::find(nearest.begin(), nearest.end(), suffixes[i]) != nearest.end()) found.push_back(all[i]);
    }
    if (!found.empty()) return found;
  }
  std::vector<std::string> containing;
  std::copy_if(all.begin(), all.end(), std::back_inserter(containing),
               [part = lower_case(last_part(name))](const std::string& each) {
                 return lower_case(last_part(each)).find(part) != std::string::npos;
               });
  return containing;
}

}  // namespace

const SchemaFile* Names::find_file(std::string_view name, std::string_view origin) const {
  const SchemaFile* file = loaded_.find_file(name, origin);
  return file != nullptr ? file : Catalog::bundled().find_file(name);
}

const Declaration* Names::find_type(std::string_view full_name, const SchemaFile* from) const {
  Catalog::Declarations found = loaded_.find_types(full_name);
  if (found.empty()) found = Catalog::bundled().find_types(full_name);
  if (found.size() <= 1) return found.empty() ? nullptr : found.front();
  if (from != nullptr) {
    for (const Declaration* type : found) {
      if (type->file == from) return type;
    }
    for (const Declaration* type : found) {
      if (imports(*from, *type->file) && find_file(type->file->name, from->origin) == type->file) return type;
    }
  }
  // Google's own types only ever gain fields, and most descriptor sets carry a copy.
  if (full_name.starts_with("google.protobuf.")) return found.front();
  for (const Declaration* type : found) {
    if (essence(*type) == essence(*found.front())) continue;
    fail(format("{} is declared differently in {} and in {}", full_name, place_of(*found.front()->file),
                place_of(*type->file)),
         "load only one of them, whether with -s or in PBTOOL_SCHEMA");
  }
  return found.front();
}

const Declaration* Names::find_reference(std::string_view reference, std::string_view scope,
                                         const SchemaFile& from) const {
  if (reference.starts_with('.')) return find_type(absolute_name(reference), &from);
  for (;; scope = scope_of(scope)) {
    const Declaration* type = find_type(qualified(scope, reference), &from);
    if (type != nullptr || scope.empty()) return type;
  }
}

std::vector<const Declaration*> Names::extensions_of(std::string_view full_name) const {
  const Catalog::Declarations own = loaded_.extensions_of(full_name);
  std::vector<const Declaration*> all(own.begin(), own.end());
  // Only Google's types are extended by the bundled files, so others need not wait for their index.
  if (full_name.starts_with("google.protobuf.")) {
    const Catalog::Declarations bundled = Catalog::bundled().extensions_of(full_name);
    all.insert(all.end(), bundled.begin(), bundled.end());
  }
  return all;
}

const Declaration& Names::choose(std::string_view name, bool enums_too) const {
  name = absolute_name(name);
  // A full name needs no search.
  const bool is_full = loaded_.files().empty() && !Catalog::bundled().find_types(name).empty();
  if (const Declaration* type = is_full ? find_type(name) : nullptr;
      type != nullptr && type->site == Site::kMessage && !is_map_entry(type->descriptor))
    return *type;
  std::set<std::string_view> candidates = matching(loaded_, name, enums_too);
  if (!candidates.contains(name) && (candidates.empty() || name.find('.') != std::string_view::npos)) {
    std::set<std::string_view> bundled = matching(Catalog::bundled(), name, enums_too);
    if (candidates.empty() || bundled.contains(name)) candidates = std::move(bundled);
  }
  if (candidates.contains(name)) return *find_type(name);
  if (candidates.size() == 1) return *find_type(*candidates.begin());
  if (candidates.size() > 1) {
    fail(format("the type name {} is ambiguous", quote(name)),
         listed("give more of one of these:", candidates));
  }
  if (!matching(loaded_, name, true).empty() || !matching(Catalog::bundled(), name, true).empty()) {
    fail(format("{} is an enum, not a message type", quote(name)), "give the message that holds it");
  }
  const std::string cause = format("unknown type {}", quote(name));
  const std::vector<std::string> own = message_names(true);
  std::vector<std::string> similar = types_like(name, own);
  if (similar.empty()) similar = types_like(name, message_names());
  if (similar.size() == 1) fail(cause, format("did you mean {}?", similar.front()));
  if (!similar.empty()) fail(cause, listed("did you mean one of these?", similar));
  if (!own.empty()) fail(cause, listed("the loaded types are:", own));
  fail(cause, "`pbtool schema list` shows the bundled types; load your own with -s FILE.proto");
}

std::vector<std::string> Names::message_names(bool loaded_only) const {
  std::set<std::string_view> names;
  const auto add_from = [&names](const Catalog& catalog) {
    for (const Declaration& declared : catalog.declarations()) {
      if (declared.site == Site::kMessage && !is_map_entry(declared.descriptor))
        names.insert(declared.full_name);
    }
  };
  add_from(loaded_);
  if (!loaded_only) add_from(Catalog::bundled());
  return {names.begin(), names.end()};
}

}  // namespace pbtool
