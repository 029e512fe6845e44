#include "commands/schema_listing.h"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>

#include "base/format.h"
#include "base/quote.h"
#include "format/proto/source.h"
#include "io/layered_output.h"
#include "schema/export.h"

namespace pbtool {
namespace {

namespace fs = std::filesystem;

// The names come from a file that anyone may have made, and must not lead out of the folder.
fs::path place_under(const fs::path& folder, std::string_view name) {
  const fs::path relative = fs::path(name).lexically_normal();
  if (relative.is_absolute() || relative.empty() || *relative.begin() == ".." ||
      name.find('\0') != std::string_view::npos) {
    fail(format("the schema has a file named {}, which would lie outside {}", quote(name), folder.string()),
         "export a descriptor set with -o instead");
  }
  return folder / relative;
}

// Every protoc has its own of these, which should not be hidden by another version's.
bool comes_with_protoc(const SchemaFile* file) {
  const std::string_view name = file->name;
  return name.starts_with("google/protobuf/") &&
         (Catalog::bundled().find_file(name) != nullptr || name.ends_with("_features.proto"));
}

void write_sources(const Schema& schema, const std::vector<const SchemaFile*>& files,
                   const fs::path& folder) {
  std::vector<std::pair<fs::path, std::string>> sources;
  const bool only_those = std::all_of(files.begin(), files.end(), comes_with_protoc);
  for (const SchemaFile* file : files) {
    if (only_those || !comes_with_protoc(file))
      sources.emplace_back(place_under(folder, file->name), file_source(schema, *file));
  }
  for (const auto& [path, source] : sources) {
    std::error_code ignored;  // writing the file reports it
    fs::create_directories(path.parent_path(), ignored);
    write_file(path, source);
  }
}

void write_set(const std::string& set, const std::string& path) {
  LayeredOutput output(path, compression_for_output(path));
  if (output.file().is_terminal())
    fail("a descriptor set is binary, which is not written to a terminal", "give -o FILE or --proto-dir DIR");
  output.write(set);
  output.finish();
}

}  // namespace

void add_named_files(SchemaSources& sources, const std::vector<std::string>& names) {
  if (!sources.paths.empty()) return;
  std::copy_if(names.begin(), names.end(), std::back_inserter(sources.paths), [](const std::string& name) {
    std::error_code ignored;
    return name.ends_with(".proto") && fs::is_regular_file(name, ignored);
  });
}

std::string list_types(const Schema& schema, const std::string& pattern) {
  const bool is_glob = pattern.find_first_of("*?[") != std::string::npos;
  const std::string glob = lower_case(is_glob ? pattern : format("*{}*", pattern));
  std::string listing;
  for (const std::string& name : schema.names().message_names(!schema.names().loaded().files().empty())) {
    if (fnmatch(glob.c_str(), lower_case(name).c_str(), 0) == 0) listing += printable(name) + '\n';
  }
  return listing;
}

std::string show_source(const Schema& schema, const std::vector<std::string>& names) {
  std::vector<std::string> sources;
  for (const std::string& name : names) {
    const SchemaFile* file = file_named(schema.names(), name);
    sources.push_back(file != nullptr ? file_source(schema, *file)
                                      : type_source(schema, schema.names().choose(name, true)));
  }
  return join(sources, "\n");
}

void export_schemas(const Schema& schema, const std::vector<std::string>& names, const std::string& set_path,
                    const std::string& proto_dir, Reporter& reporter) {
  Warnings warnings;
  const std::vector<const SchemaFile*> files = files_to_export(schema.names(), names, warnings);
  reporter.warn_all(warnings.take());
  if (!proto_dir.empty()) write_sources(schema, files, proto_dir);
  if (!set_path.empty() || proto_dir.empty()) write_set(descriptor_set_of(schema.names(), files), set_path);
}

}  // namespace pbtool
