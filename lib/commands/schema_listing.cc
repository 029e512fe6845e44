
#include <fnmatch.h>

#include <algorithm>
#include <filesystem>

#include "base/format.h"
#include "base/quote.h"
#include "commands/commands.h"
#include "format/proto/source.h"
#include "input/probe.h"
#include "io/layered_output.h"
#include "output/report_output.h"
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

// With no -s, the names that are .proto files at hand are loaded.
std::shared_ptr<const Schema> schema_for(const SchemaSettings& settings, Reporter& reporter) {
  SchemaSources sources = settings.schemas;
  for (const std::string& name : settings.names) {
    std::error_code ignored;
    if (settings.schemas.paths.empty() && name.ends_with(".proto") && fs::is_regular_file(name, ignored))
      sources.paths.push_back(name);
  }
  return load_schema(sources, reporter);
}

}  // namespace

Outcome list_types(const SchemaSettings& settings, Reporter& reporter) {
  const std::shared_ptr<const Schema> schema = schema_for(settings, reporter);
  const bool is_glob = settings.pattern.find_first_of("*?[") != std::string::npos;
  const std::string glob = lower_case(is_glob ? settings.pattern : format("*{}*", settings.pattern));
  std::string listing;
  for (const std::string& name : schema->names().message_names(!schema->names().loaded().files().empty())) {
    if (fnmatch(glob.c_str(), lower_case(name).c_str(), 0) == 0) listing += printable(name) + '\n';
  }
  if (listing.empty()) note(reporter, {.cause = "no type matches"});
  write_report(settings.output, listing, reporter);
  return Outcome::kFine;
}

Outcome show_source(const SchemaSettings& settings, Reporter& reporter) {
  const std::shared_ptr<const Schema> schema = schema_for(settings, reporter);
  std::vector<std::string> sources;
  for (const std::string& name : settings.names) {
    const SchemaFile* file = file_named(schema->names(), name);
    sources.push_back(file != nullptr ? file_source(*schema, *file)
                                      : type_source(*schema, schema->names().choose(name, true)));
  }
  write_report(settings.output, join(sources, "\n"), reporter);
  return Outcome::kFine;
}

Outcome export_schemas(const SchemaSettings& settings, Reporter& reporter) {
  const std::shared_ptr<const Schema> schema = schema_for(settings, reporter);
  Warnings warnings;
  const std::vector<const SchemaFile*> files = files_to_export(schema->names(), settings.names, warnings);
  warn_all(reporter, warnings);
  if (!settings.proto_dir.empty()) write_sources(*schema, files, settings.proto_dir);
  if (!settings.output.empty() || settings.proto_dir.empty())
    write_set(descriptor_set_of(schema->names(), files), settings.output);
  return Outcome::kFine;
}

}  // namespace pbtool
