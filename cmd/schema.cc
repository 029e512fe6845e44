// schema list, show, sample and export.
#include <memory>

#include "console.h"
#include "options.h"

namespace pbtool {
namespace {

using Action = Outcome (*)(const SchemaSettings&, Reporter&);

Command subcommand(Command command, std::vector<Option> (*own_options)(SchemaSettings&), Action action) {
  const auto arguments = std::make_shared<SchemaSettings>();
  command.groups = {{"Options", own_options(*arguments) + schema_options(arguments->schemas) +
                                    std::vector{strict_option()} + console_options()}};
  command.run = [arguments, action] {
    add_schemas_from_environment(arguments->schemas);
    arguments->color = Console::get().color;
    return action(*arguments, Console::get());
  };
  return command;
}

Command list_command() {
  return subcommand(
      {.name = "list",
       .summary = "List message types: those that -s loads, or else the bundled ones",
       .examples = {{"Search the bundled types", "pbtool schema list histogram"},
                    {"What a program has inside", "pbtool schema list -s ./server"}}},
      [](SchemaSettings& arguments) -> std::vector<Option> {
        return {{"pattern", "PATTERN", "Part of a name in any case, or a glob such as 'k8s.*.Pod'",
                 &arguments.pattern},
                {"--services", "", "List gRPC methods instead, as --method takes them", &arguments.services},
                output_option(arguments.output)};
      },
      run_schema_list);
}

Command show_command() {
  return subcommand(
      {.name = "show",
       .summary = "Print a type, a service or a file as .proto source",
       .examples = {{"A bundled type", "pbtool schema show HistogramProto"},
                    {"A file from generated code", "pbtool schema show -s shop_pb2.py shop.proto"}}},
      [](SchemaSettings& arguments) -> std::vector<Option> {
        return {{"names",
                 "TYPE|FILE...",
                 "Messages, enums, services or .proto files",
                 &arguments.names,
                 {},
                 true,
                 Option::kTypeName},
                output_option(arguments.output)};
      },
      run_schema_show);
}

Command sample_command() {
  return subcommand(
      {.name = "sample",
       .summary = "Print a message to fill in, with every field once",
       .examples = {{"With each field's type in a comment", "pbtool schema sample -s shop.proto Order"},
                    {"A request, as JSON",
                     "pbtool schema sample -s shop.proto --method shop.Orders/Get --to json"}}},
      [](SchemaSettings& arguments) {
        const std::vector<Option> own = {
            {.names = "names",
             .value_name = "TYPE",
             .help = "The message, unless --method names it",
             .target = &arguments.names,
             .holds = Option::kTypeName},
            {"--to", "FORMAT", "The sample's format (text)", &arguments.to, format_names(Formats::kReadable)},
            output_option(arguments.output)};
        return own + method_options(arguments.method, arguments.response);
      },
      run_schema_sample);
}

Command export_command() {
  return subcommand(
      {.name = "export",
       .summary = "Write schemas, with their imports, for other tools",
       .examples = {{"A descriptor set for protoc or grpcurl",
                     "pbtool schema export GraphDef -o graph.binpb"},
                    {"The .proto files inside a program",
                     "pbtool schema export -s ./server --proto-dir protos"}}},
      [](SchemaSettings& arguments) -> std::vector<Option> {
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
      run_schema_export);
}

}  // namespace

Command schema_command() {
  return {.name = "schema",
          .summary = "List, show and export schemas, and print samples",
          .subcommands = {list_command, show_command, sample_command, export_command}};
}

}  // namespace pbtool
