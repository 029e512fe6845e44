// schema list, schema show and schema export.
#include <memory>

#include "commands/schema_listing.h"
#include "console.h"
#include "io/output.h"
#include "options.h"

namespace pbtool {
namespace {

struct Arguments {
  SchemaSources sources;
  std::string pattern;
  std::vector<std::string> names;
  std::string output;
  std::string proto_dir;
};

using Action = void (*)(const Schema&, const Arguments&, Warnings&);

Command subcommand(Command command, std::vector<Option> (*own_options)(Arguments&), Action action) {
  const auto arguments = std::make_shared<Arguments>();
  command.groups = {
      {"Options", own_options(*arguments) + schema_options(arguments->sources) + console_options()}};
  command.run = [arguments, action] {
    add_schemas_from_environment(arguments->sources);
    add_named_files(arguments->sources, arguments->names);
    Schema schema;
    Warnings warnings;
    load_schemas(schema, arguments->sources, warnings);
    Console::get().warn_all(warnings.take());
    action(schema, *arguments, warnings);
    Console::get().warn_all(warnings.take());
    return kExitFine;
  };
  return command;
}

Command list_command() {
  return subcommand(
      {.name = "list",
       .summary = "List message types: those that -s loads, or else the bundled ones",
       .examples = {{"Search the bundled types", "pbtool schema list histogram"},
                    {"What a program has inside", "pbtool schema list -s ./server"}}},
      [](Arguments& arguments) -> std::vector<Option> {
        return {{"pattern", "PATTERN", "Part of a name in any case, or a glob such as 'k8s.*.Pod'",
                 &arguments.pattern}};
      },
      [](const Schema& schema, const Arguments& arguments, Warnings&) {
        const std::string listing = list_types(schema, arguments.pattern);
        if (listing.empty()) Console::get().report(Severity::kNote, {.cause = "no type matches"});
        write_file("-", listing);
      });
}

Command show_command() {
  return subcommand(
      {.name = "show",
       .summary = "Print a type or a file as .proto source",
       .examples = {{"A bundled type", "pbtool schema show HistogramProto"},
                    {"A file from generated code", "pbtool schema show -s shop_pb2.py shop.proto"}}},
      [](Arguments& arguments) -> std::vector<Option> {
        return {{"names",
                 "TYPE|FILE...",
                 "Messages, enums or .proto files",
                 &arguments.names,
                 {},
                 true,
                 Option::kTypeName}};
      },
      [](const Schema& schema, const Arguments& arguments, Warnings&) {
        write_file("-", show_source(schema, arguments.names));
      });
}

Command export_command() {
  return subcommand(
      {.name = "export",
       .summary = "Write schemas, with their imports, for other tools",
       .examples = {{"A descriptor set for protoc or grpcurl",
                     "pbtool schema export GraphDef -o graph.binpb"},
                    {"The .proto files inside a program",
                     "pbtool schema export -s ./server --proto-dir protos"}}},
      [](Arguments& arguments) -> std::vector<Option> {
        return {{"names",
                 "TYPE...",
                 "What to export; if nothing, all that -s loads, or else all that is bundled",
                 &arguments.names,
                 {},
                 false,
                 Option::kTypeName},
                output_option(arguments.output, "Write a descriptor set here"),
                {"--proto-dir",
                 "DIR",
                 "Write .proto files under this folder",
                 &arguments.proto_dir,
                 {},
                 false,
                 Option::kFolder}};
      },
      [](const Schema& schema, const Arguments& arguments, Warnings& warnings) {
        export_schemas(schema, arguments.names, arguments.output, arguments.proto_dir, warnings);
      });
}

}  // namespace

Command schema_command() {
  return {.name = "schema",
          .summary = "List, show and export schemas",
          .subcommands = {list_command(), show_command(), export_command()}};
}

}  // namespace pbtool
