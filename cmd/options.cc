#include "options.h"

#include <unistd.h>

#include <cstdlib>

#include "console.h"

namespace pbtool {

Option files_option(std::vector<std::string>& files, std::string value_name, const std::string& help) {
  return {.names = "files",
          .value_name = std::move(value_name),
          .help = help + "; standard input if there is none, or for -",
          .target = &files,
          .holds = Option::kFile};
}

void default_to_standard_input(std::vector<std::string>& files) {
  if (!files.empty()) return;
  files = {"-"};
  if (isatty(STDIN_FILENO) != 0)
    Console::get().report(Severity::kNote,
                          {.cause = "no file is given, so reading standard input; Ctrl-D ends it"});
}

Option output_option(std::string& path, std::string help) {
  return {.names = "-o,--output",
          .value_name = "FILE",
          .help = std::move(help),
          .target = &path,
          .holds = Option::kFile,
          .access = Option::kWritten,
          .short_help = "Write to this file"};
}

Option dialect_option(InputOptions& input) {
  return {"--dialect", "SHAPE", "The shape of JSON and YAML, if not the data's own", &input.dialect,
          dialect_names()};
}

Option flat_option(InputOptions& input) {
  return {"--flat", "", R"(Examples as {"label":[3]}, in JSON and CSV, and a feature's name as a path)",
          &input.flat};
}

Option column_option(InputOptions& input) {
  return {"--column", "NAME=KIND", "Read this feature of flat input as int64, float or bytes. Repeatable",
          &input.columns};
}

Option bytes_option(InputOptions& input) {
  return {"--bytes", "SPELLING", "How JSON, YAML and CSV spell bytes", &input.bytes, bytes_names()};
}

Option compression_option(InputOptions& input) {
  return {"--compression", "NAME", "The input's compression, if it does not show it", &input.compression,
          compression_names()};
}

Option history_option(InputOptions& input) {
  return {"--history", "", "Every revision that an etcd snapshot keeps, deletions too", &input.history};
}

Option config_option(std::string& path, std::string help) {
  return {.names = "--config",
          .value_name = "FILE",
          .help = std::move(help),
          .target = &path,
          .holds = Option::kFile};
}

std::vector<Option> method_options(std::string& method, bool& response) {
  return {{"--method", "NAME", "Take the request of this gRPC method, such as shop.Orders/Get, for the type",
           &method},
          {"--response", "", "Take that method's reply instead", &response}};
}

std::vector<Option> type_options(InputOptions& input) {
  const Option type = {.names = "-t,--type",
                       .value_name = "NAME",
                       .help = "The message type, such as shop.Order or just Order",
                       .target = &input.type,
                       .holds = Option::kTypeName};
  return std::vector{type} + method_options(input.method, input.response) +
         std::vector<Option>{{"--raw", "", "Use no schema: fields go by number", &input.raw}};
}

std::vector<Option> limit_options(Limits& limits) {
  return {
      {"--max-depth", "N", "Refuse messages nested deeper than this (256)",
       Option::Count{&limits.max_depth, 0, Limits::kDeepest}},
      {"--max-size", "SIZE", "Refuse to buffer more than this at once (2GiB)",
       Option::Count{.target = &limits.max_size, .most = uint64_t{1} << 62, .takes_units = true}},
  };
}

Option strict_option() { return {"--strict", "", "Make warnings errors", &Console::get().is_strict}; }

std::vector<Option> checking_options(InputOptions& input) {
  const std::vector<Option> checks = {
      strict_option(),
      {"--ignore-unknown", "", "Drop unknown fields and enum names, without a warning",
       &input.ignore_unknown},
  };
  return checks + limit_options(input.limits);
}

Option where_option(RecordSelection& records) {
  return {.names = "--where",
          .value_name = "TEST",
          .help =
              "Keep records that pass: PATH OP VALUE (== != < <= > >= ~), PATH, !PATH, len(PATH) OP N, or "
              "several with ||. Repeatable",
          .target = &records.where,
          .short_help = "Keep the records that pass a test, such as 'step > 5'"};
}

Option threads_option(InputOptions& input) {
  return {"-j,--threads", "N", "Use this many threads (one on each core)",
          Option::Count{&input.threads, 1, 1024}};
}

std::vector<Option> range_options(RecordSelection& records) {
  return {{"--skip", "N", "Leave out the first N records", Option::Count{&records.skip}},
          {"--limit", "N", "Stop after N records", Option::Count{&records.limit}}};
}

std::vector<Option> schema_options(SchemaSources& sources) {
  return {
      {.names = "-s,--schema,--proto,--descriptor_set_in",
       .value_name = "PATH",
       .help = "Load a .proto file, a folder of them, a descriptor set, generated source, a jar or an "
               "executable. "
               "Repeatable; PBTOOL_SCHEMA adds more",
       .target = &sources.paths,
       .holds = Option::kFile,
       .short_help = "Load a .proto file, a folder or a descriptor set"},
      {"-I,--proto_path",
       "DIR",
       "Look for imports here, instead of around the file. Repeatable",
       &sources.import_roots,
       {},
       false,
       Option::kFolder},
  };
}

void add_schemas_from_environment(SchemaSources& sources) {
  const char* paths = std::getenv("PBTOOL_SCHEMA");
  if (paths != nullptr && *paths != 0) sources.paths.emplace_back(paths);
}

void complete(CommandSettings& settings) {
  settings.color = Console::get().color;
  add_schemas_from_environment(settings.schemas);
}

std::vector<Option> console_options() {
  Console& console = Console::get();
  return {
      {"-q,--quiet", "", "Hide warnings and progress", &console.is_quiet},
      {"--color", "WHEN", "Use colour", &console.color, {"auto", "always", "never"}},
  };
}

}  // namespace pbtool
