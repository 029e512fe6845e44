
#include <fnmatch.h>

#include <algorithm>
#include <filesystem>

#include "base/format.h"
#include "base/quote.h"
#include "commands/commands.h"
#include "format/proto/source.h"
#include "format/text/sample.h"
#include "input/probe.h"
#include "io/layered_output.h"
#include "output/record_writer.h"
#include "output/report_output.h"
#include "schema/export.h"
#include "schema/services.h"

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

// A service is meant only by its full name, or by a name that no type has.
std::string declaration_source(const Schema& schema, const std::string& name) {
  const std::vector<Service> services = find_services(schema.names(), absolute_name(name));
  for (const Service& service : services) {
    if (service.full_name == absolute_name(name)) return service_source(schema, service);
  }
  try {
    return type_source(schema, schema.names().choose(name, true));
  } catch (const Error&) {
    // A bundled one gives way to the user's.
    const auto is_own = [](const Service& service) { return !service.file->origin.empty(); };
    if (services.size() != 1 && std::count_if(services.begin(), services.end(), is_own) != 1) throw;
    return service_source(schema, services.front());
  }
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

// Those that have come to light since it was loaded.
void warn_of_problems(const Schema& schema, Reporter& reporter) {
  Warnings warnings;
  schema.names().report_problems(warnings);
  warn_all(reporter, warnings);
}

}  // namespace

Outcome list_types(const SchemaSettings& settings, Reporter& reporter) {
  const std::shared_ptr<const Schema> schema = schema_for(settings, reporter);
  const bool is_glob = settings.pattern.find_first_of("*?[") != std::string::npos;
  const std::string glob = lower_case(is_glob ? settings.pattern : format("*{}*", settings.pattern));
  std::string listing;
  const bool loaded_only = !schema->names().loaded().files().empty();
  warn_of_problems(*schema, reporter);
  for (const std::string& name : settings.services ? method_names(schema->names(), loaded_only)
                                                   : schema->names().message_names(loaded_only)) {
    if (fnmatch(glob.c_str(), lower_case(name).c_str(), 0) == 0) listing += printable(name) + '\n';
  }
  if (listing.empty()) note(reporter, {.cause = settings.services ? "no method matches" : "no type matches"});
  write_report(settings.output, listing, reporter);
  return Outcome::kFine;
}

Outcome show_source(const SchemaSettings& settings, Reporter& reporter) {
  const std::shared_ptr<const Schema> schema = schema_for(settings, reporter);
  std::vector<std::string> sources;
  for (const std::string& name : settings.names) {
    const SchemaFile* file = file_named(schema->names(), name);
    sources.push_back(file != nullptr ? file_source(*schema, *file) : declaration_source(*schema, name));
  }
  warn_of_problems(*schema, reporter);
  write_report(settings.output, join(sources, "\n"), reporter);
  return Outcome::kFine;
}

Outcome print_sample(const SchemaSettings& settings, Reporter& reporter) {
  if (settings.names.size() + (settings.method.empty() ? 0 : 1) != 1)
    fail("schema sample takes one type, or one --method");
  const ReadOptions options({.type = settings.names.empty() ? "" : settings.names[0],
                             .method = settings.method,
                             .response = settings.response},
                            {});
  const std::shared_ptr<const Schema> schema = load_schema(settings.schemas, reporter);
  const RecordType type = {schema, &schema->message(options.type)};
  warn_of_problems(*schema, reporter);
  const Format* named =
      settings.to.empty() ? format_by_extension(settings.output) : &format_named(settings.to);
  const Format& to = named != nullptr ? *named : kTextFormat;
  if (to.is_table) fail("a sample is no table");
  if (to.is_verbatim) fail("a sample is a message, and no lone value", "give --to binary");
  RecordWriter writer(settings.output, to, compression_for_output(settings.output), settings.color);
  const std::string text = sample_text(*type.message);
  if (&to == &kTextFormat) {
    writer.write(format("# proto-message: {}\n\n{}", type.name(), text));
  } else {
    Warnings unread;
    const std::unique_ptr<Parser> parser = kTextFormat.parser(*schema, {}, unread);
    Reader reader(*schema, {}, UnknownFields::kKeep, unread);
    Buffer out;
    RecordEncoder({type, to, kNoFraming, {.pretty = true, .emit_defaults = true}}, reader, out)
        .add_message(*type.message, reader.start(parser->parse(*type.message, text)));
    writer.write(out.view());
  }
  writer.finish();
  return Outcome::kFine;
}

Outcome export_schemas(const SchemaSettings& settings, Reporter& reporter) {
  const std::shared_ptr<const Schema> schema = schema_for(settings, reporter);
  Warnings warnings;
  const std::vector<const SchemaFile*> files = files_to_export(schema->names(), settings.names, warnings);
  warn_of_problems(*schema, reporter);
  warn_all(reporter, warnings);
  if (!settings.proto_dir.empty()) write_sources(*schema, files, settings.proto_dir);
  if (!settings.output.empty() || settings.proto_dir.empty())
    write_set(descriptor_set_of(schema->names(), files), settings.output);
  return Outcome::kFine;
}

}  // namespace pbtool
