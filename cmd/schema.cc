// schema list, schema show and schema export.
#include <memory>

#include "commands/report_output.h"
#include "commands/schema_listing.h"
#include "console.h"
#include "options.h"
#include "pipeline/opened_input.h"

namespace pbtool {
namespace {

struct Arguments {
  SchemaSources sources;
  std::string pattern;
  std::vector<std::string> names;
  std::string output;
  std::string proto_dir;
};

using Action = void (*)(const Schema&, const Arguments&);

Command subcommand(Command command, std::vector<Option> (*own_options)(Arguments&), Action action) {
  const auto arguments = std::make_shared<Arguments>();
  command.groups = {{"Options", own_options(*arguments) + schema_options(arguments->sources) +
                                    std::vector{strict_option()} + console_options()}};
  command.run = [arguments, action] {
    add_schemas_from_environment(arguments->sources);
    add_named_files(arguments->sources, arguments->names);
    action(*load_schema(arguments->sources, Console::get()), *arguments);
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
                 &arguments.pattern},
                output_option(arguments.output)};
      },
      [](const Schema& schema, const Arguments& arguments) {
        const std::string listing = list_types(schema, arguments.pattern);
        if (listing.empty()) Console::get().note({.cause = "no type matches"});
        write_report(arguments.output, listing, Console::get());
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
                 Option::kTypeName},
                output_option(arguments.output)};
      },
      [](const Schema& schema, const Arguments& arguments) {
        write_report(arguments.output, show_source(schema, arguments.names), Console::get());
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
      [](const Schema& schema, const Arguments& arguments) {
        export_schemas(schema, arguments.names, arguments.output, arguments.proto_dir, Console::get());
      });
}

}  // namespace

Command schema_command() {
  return {.name = "schema",
          .summary = "List, show and export schemas",
          .subcommands = {list_command(), show_command(), export_command()}};
}

}  // namespace pbtool
