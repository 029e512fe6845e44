#include "schema/export.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/format.h"
#include "wire/cursor.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

class Closure {
 public:
  Closure(const Names& names, Warnings& warnings) : names_(names), warnings_(warnings) {}

  void add(const SchemaFile& file) {
    const auto [known, is_new] = by_name_.try_emplace(file.name, &file);
    if (!is_new && known->second != &file)
      warn(file, format("two different files are named {}; only the first is exported", file.name));
    if (!is_new) return;
    for (const uint32_t kind : {file_tag::kImport, file_tag::kOptionImport}) {
      for (const std::string_view name : file.descriptor.texts(kind)) {
        if (by_name_.contains(name)) continue;
        if (const SchemaFile* imported = names_.find_file(name, file.origin)) {
          add(*imported);
        } else {
          warn(file,
               format("{} imports {}, which is not loaded, so that import is left out", file.name, name));
        }
      }
    }
    files.push_back(&file);
  }

  std::vector<const SchemaFile*> files;

 private:
  void warn(const SchemaFile& file, std::string cause) {
    warnings_.add({}, {.cause = std::move(cause), .input = file.origin});
  }

  const Names& names_;
  Warnings& warnings_;
  std::map<std::string_view, const SchemaFile*> by_name_;
};

void append_without_missing_imports(Buffer& out, const Names& names, Descriptor file) {
  std::vector<bool> kept;
  for (const std::string_view name : file.texts(file_tag::kImport))
    kept.push_back(names.find_file(name) != nullptr);
  Cursor cursor(file.bytes());
  for (WireField field; cursor.read(field);) {
    const bool is_import = field.number == file_tag::kImport || field.number == file_tag::kOptionImport;
    const bool is_index = field.number == file_tag::kPublicImport || field.number == file_tag::kWeakImport;
    if (is_index && field.type == WireType::kVarint) {
      if (field.value >= kept.size() || !kept[field.value]) continue;
      const auto index = std::count(kept.begin(), kept.begin() + static_cast<ptrdiff_t>(field.value), true);
      append_scalar_field(out, field.number, field.type, static_cast<uint64_t>(index));
    } else if (!is_import || !field.has_bytes() || names.find_file(field.bytes()) != nullptr) {
      out.append(field.whole());
    }
  }
}

}  // namespace

const SchemaFile* file_named(const Names& names, const std::string& name) {
  if (const SchemaFile* file = names.loaded().find_file(name)) return file;
  for (const SchemaFile& file : names.loaded().files()) {
    std::error_code ignored;
    if (std::filesystem::equivalent(file.origin, name, ignored) && name.ends_with(".proto")) return &file;
  }
  if (const SchemaFile* file = names.find_file(name)) return file;
  std::vector<const SchemaFile*> found;
  std::vector<std::string> found_names;
  for (const Catalog* catalog : {&names.loaded(), &Catalog::bundled()}) {
    for (const SchemaFile& file : catalog->files()) {
      if (!file.name.ends_with("/" + name)) continue;
      found.push_back(&file);
      found_names.emplace_back(file.name);
    }
    if (found.size() == 1) return found.front();
    if (found.size() > 1)
      fail(format("several files are named {}", name),
           "give more of one of these:\n  " + join(found_names, "\n  "));
  }
  if (name.ends_with(".proto"))
    fail(format("no loaded or bundled file is named {}", name), format("to load it, give -s {}", name));
  return nullptr;
}

std::vector<const SchemaFile*> files_to_export(const Names& names, const std::vector<std::string>& wanted,
                                               Warnings& warnings) {
  Closure closure(names, warnings);
  for (const std::string& name : wanted) {
    const SchemaFile* file = file_named(names, name);
    closure.add(file != nullptr ? *file : *names.choose(name, true).file);
  }
  if (wanted.empty()) {
    const Catalog& all = names.loaded().files().empty() ? Catalog::bundled() : names.loaded();
    for (const SchemaFile& file : all.files()) closure.add(file);
  }
  return closure.files;
}

std::string descriptor_set_of(const Names& names, const std::vector<const SchemaFile*>& files) {
  Buffer set;
  for (const SchemaFile* file : files) {
    const size_t start = open_field(set, set_tag::kFile, WireType::kLen);
    append_without_missing_imports(set, names, file->descriptor);
    close_field(set, set_tag::kFile, WireType::kLen, start);
  }
  return std::string(set.view());
}

}  // namespace pbtool
