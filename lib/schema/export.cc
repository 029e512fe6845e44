#include "schema/export.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/format.h"
#include "schema/types.h"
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

// protoc gives every field in a descriptor set its JSON name, and readers such as protobuf-es count on that.
// Source and generated code have one only where it is not the default.
void append_field_with_json_name(Buffer& out, Descriptor field) {
  bool has_name = field.has(field_tag::kJsonName);
  const auto append_name = [&] {
    if (!std::exchange(has_name, true))
      append_bytes_field(out, field_tag::kJsonName, to_json_name(field.name()));
  };
  Cursor cursor(field.bytes());
  for (WireField part; cursor.read(part); out.append(part.whole())) {
    if (part.number > field_tag::kJsonName) append_name();
  }
  append_name();
}

// Appends one member of a file or of a message.
void append_member(Buffer& out, const WireField& member, Site scope) {
  const bool in_file = scope == Site::kFile;
  const bool is_message = member.number == (in_file ? file_tag::kMessage : message_tag::kMessage);
  const bool is_field =
      in_file ? member.number == file_tag::kExtension
              : member.number == message_tag::kField || member.number == message_tag::kExtension;
  if (member.type != WireType::kLen || (!is_message && !is_field)) return out.append(member.whole());
  const size_t start = open_field(out, member.number, member.type);
  if (is_field) append_field_with_json_name(out, Descriptor(member.bytes()));
  Cursor cursor(member.bytes());
  for (WireField inner; is_message && cursor.read(inner);) append_member(out, inner, Site::kMessage);
  close_field(out, member.number, member.type, start);
}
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
      append_member(out, field, Site::kFile);
    }
  }
}

}  // namespace

const SchemaFile* file_named(const Names& names, const std::string& name) {
  names.compile_files(name.substr(name.rfind('/') + 1));
  if (const SchemaFile* file = names.compiled().find_file(name)) return file;
  for (const SchemaFile& file : names.compiled().files()) {
    std::error_code ignored;
    if (name.ends_with(".proto") && std::filesystem::equivalent(file.origin, name, ignored)) return &file;
  }
  if (const SchemaFile* file = names.find_file(name)) return file;
  std::vector<const SchemaFile*> found;
  std::vector<std::string> found_names;
  for (const Catalog* catalog : {&names.compiled(), &Catalog::bundled()}) {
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
    if (file == nullptr) file = names.choose(name, true).file;
    if (file->gap) throw Error(*file->gap);
    closure.add(*file);
  }
  if (wanted.empty()) {
    // No tool would take a file whose types are not all there.
    const std::deque<SchemaFile>& all = (names.has_loaded() ? names.loaded() : Catalog::bundled()).files();
    for (const SchemaFile& file : all) {
      if (!file.gap) closure.add(file);
    }
    for (const SchemaFile& file : all) {
      if (file.gap && (closure.files.empty() || names.is_required(file))) throw Error(*file.gap);
    }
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
