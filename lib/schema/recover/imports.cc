#include "schema/recover/imports.h"

#include <algorithm>

#include "base/format.h"
#include "schema/source/source_files.h"
#include "wire/cursor.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

void add_references(Descriptor scope, bool is_file, std::set<std::string_view>& references) {
  std::vector<Descriptor> fields = scope.children(is_file ? file_tag::kExtension : message_tag::kExtension);
  for (const Descriptor field : is_file ? std::vector<Descriptor>() : scope.children(message_tag::kField))
    fields.push_back(field);
  for (const Descriptor field : fields)
    references.insert({field.text(field_tag::kTypeName), field.text(field_tag::kExtendee)});
  for (const Descriptor message : scope.children(is_file ? file_tag::kMessage : message_tag::kMessage))
    add_references(message, false, references);
  for (const Descriptor service : is_file ? scope.children(file_tag::kService) : std::vector<Descriptor>()) {
    for (const Descriptor method : service.children(service_tag::kMethod))
      references.insert({method.text(method_tag::kInput), method.text(method_tag::kOutput)});
  }
}

std::string with_imports(Descriptor file, std::set<std::string_view> imports) {
  Buffer out;
  Cursor cursor(file.bytes());
  for (WireField field; cursor.read(field); out.append(field.whole())) {
    if (field.number <= file_tag::kImport) continue;
    for (const std::string_view name : std::exchange(imports, {}))
      append_bytes_field(out, file_tag::kImport, name);
  }
  return std::string(out.view());
}

}  // namespace

std::optional<std::filesystem::path> find_sibling(const std::filesystem::path& file,
                                                  std::string_view own_name, std::string_view import,
                                                  const std::vector<std::string>& import_roots) {
  const auto without_extension = [](std::string_view name) { return name.substr(0, name.rfind(".proto")); };
  const std::string_view own = without_extension(own_name);
  const std::string path = file.filename();
  const size_t stem = own.size() - (own.rfind('/') + 1);
  std::vector<std::filesystem::path> roots(import_roots.begin(), import_roots.end());
  const std::vector<std::filesystem::path> around = folders_around(file);
  if (const auto levels = static_cast<size_t>(std::count(own.begin(), own.end(), '/'));
      levels < around.size())
    roots.push_back(around[levels]);
  roots.insert(roots.end(), around.begin(), around.end());
  // A Python module cannot have a dash or a dot in its name.
  const bool is_python = path.ends_with("_pb2.py");
  if (!is_python && stem >= path.size()) return std::nullopt;
  return find_under(roots, is_python
                               ? replaced(without_extension(import), {{"-", "_"}, {".", "/"}}) + "_pb2.py"
                               : std::string(without_extension(import)) + path.substr(stem));
}

void restore_imports(std::vector<RecoveredFile>& files, const Names& names) {
  const auto has_imports = [](const RecoveredFile& file) {
    return std::ranges::any_of(Descriptor(file.descriptor).texts(file_tag::kImport),
                               [](std::string_view name) { return !name.starts_with("google/protobuf/"); });
  };
  if (std::all_of(files.begin(), files.end(), has_imports)) return;
  Catalog own;
  for (const RecoveredFile& file : files) own.add(file.descriptor, file.origin);
  for (RecoveredFile& file : files) {
    if (has_imports(file)) continue;
    const Descriptor descriptor(file.descriptor);
    std::set<std::string_view> references;
    add_references(descriptor, true, references);
    std::set<std::string_view> imports;
    for (const std::string_view reference : references) {
      for (const Catalog* catalog : {&std::as_const(own), &names.compiled(), &Catalog::bundled()}) {
        const Catalog::Declarations found = catalog->find_types(absolute_name(reference));
        if (found.empty()) continue;
        const auto is_here = [&](const Declaration* type) { return type->file->name == descriptor.name(); };
        if (std::none_of(found.begin(), found.end(), is_here)) imports.insert(found.front()->file->name);
        break;
      }
    }
    for (const std::string_view kept : descriptor.texts(file_tag::kImport)) imports.erase(kept);
    if (!imports.empty()) file.descriptor = with_imports(descriptor, imports);
  }
}

}  // namespace pbtool
