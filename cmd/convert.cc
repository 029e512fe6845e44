// decode, encode and convert: three presets of one pipeline, with the same options.
#include <unistd.h>

#include <memory>

#include "console.h"
#include "format/formats.h"
#include "options.h"
#include "pipeline/conversion.h"

namespace pbtool {
namespace {

struct Arguments {
  ConvertSettings settings;
  uint64_t max_depth = Limits().max_depth;
};

std::vector<std::string> format_names(bool to_read) {
  std::vector<std::string> names;
  for (const Format* row : all_formats()) {
    if (!to_read || row->is_readable()) names.emplace_back(row->name);
  }
  return names;
}

std::vector<std::string> framing_names() {
  std::vector<std::string> names;
  for (const Framing* framing : all_framings()) names.emplace_back(framing->name);
  return names;
}

std::vector<OptionGroup> conversion_options(Arguments& arguments) {
  using Count = Option::Count;
  ConvertSettings& all = arguments.settings;
  InputSettings& input = all.input;
  const std::vector<Option> type = {
      {"-t,--type", "NAME", "The message type: its full name or a unique suffix", &input.type},
      {"--raw", "", "Use no schema: fields go by number", &input.raw},
  };
  const std::vector<Option> checks = {
      {"--strict", "", "Make warnings errors", &all.strict},
      {"--ignore-unknown", "", "Drop unknown fields and enum names, without a warning",
       &input.ignore_unknown},
      {"--max-depth", "N", "Refuse messages nested deeper than this (256)",
       Count{&arguments.max_depth, 0, Limits::kDeepest}},
      {"--max-size", "SIZE", "Refuse to buffer more than this at once (2GiB)",
       Count{.target = &input.limits.max_size, .most = uint64_t{1} << 62, .takes_units = true}},
  };
  return {
      {"Input and output",
       {
           {"files", "FILE...", "Files to read; standard input if there is none, or for -", &all.files},
           {"-o,--output", "FILE", "Write here, all or nothing; .gz and .zst compress", &all.output},
           {"--from", "FORMAT", "The input's format", &input.from, format_names(true)},
           {"--to", "FORMAT", "The output's format", &all.to, format_names(false)},
       }},
      {"Schema", type + schema_options(input.schemas)},
      {"Style",
       {
           {"--protoc-style", "", "Text exactly as protoc --decode prints it", &all.print.protoc_style},
           {"--pretty", "", "Indent JSON, as on a terminal", &all.print.pretty},
           {"--proto-names", "", "JSON keys as the .proto spells them", &all.print.proto_names},
           {"--enum-numbers", "", "JSON enums as numbers", &all.print.enum_numbers},
           {"--emit-defaults", "", "JSON with zero values and empty lists", &all.print.emit_defaults},
       }},
      {"Kubernetes and TensorFlow",
       {
           {"--dialect",
            "SHAPE",
            "The shape of JSON and YAML, if not the data's own",
            &input.dialect,
            {"k8s", "proto"}},
           {"--expand", "", "Show tensor_content as values, and known bytes as messages", &all.expand},
           {"--as", "PATH=TYPE", "Show these bytes as this message. Repeatable", &all.as},
       }},
      {"Streams",
       {
           {"--framing", "NAME", "How records lie on the binary side", &input.framing, framing_names()},
           {"--out-framing", "NAME", "Reframe binary records, untouched", &all.out_framing, framing_names()},
           {"--schema-id", "N", "The registry's id, to write a Confluent header",
            Count{&all.schema_id, 0, UINT32_MAX}},
           {"--follow", "", "Wait for a file to grow, like tail -f", &input.follow},
           {"--keep-going", "", "Go on past damage; the exit status is still 2", &all.keep_going},
           {"-j,--threads", "N", "Use this many threads (one on each core)", Count{&all.threads, 1, 1024}},
       }},
      {"Selection",
       {
           {"--select", "PATH", "Print only this, such as node[*].op. Repeatable", &all.select},
           {"--where", "TEST",
            "Keep records where PATH OP VALUE holds (== != < <= > >= ~), or PATH is present. Repeatable",
            &all.where},
           {"--skip", "N", "Leave out the first N records", Count{&all.skip}},
           {"--limit", "N", "Stop after N records", Count{&all.limit}},
           {"--count", "", "Print only the number of records", &all.count},
       }},
      {"Checks and messages", checks + console_options()},
  };
}

int run(Arguments& arguments) {
  ConvertSettings& settings = arguments.settings;
  Console& console = Console::get();
  settings.input.limits.max_depth = static_cast<uint32_t>(arguments.max_depth);
  settings.color = console.settings().color;
  add_schemas_from_environment(settings.input.schemas);
  if (settings.files.empty()) {
    settings.files = {"-"};
    if (isatty(STDIN_FILENO) != 0) {
      console.report(Severity::kNote,
                     {.cause = "no file is given, so reading standard input; Ctrl-D ends it"});
    }
  }
  // Output that scrolls past on the terminal is its own sign of progress.
  const bool shows_output = settings.output.empty() && !settings.count && isatty(STDOUT_FILENO) != 0;
  const Console::ProgressLine progress(console, !shows_output && !settings.input.follow);
  return run_conversion(settings, console) ? kExitFine : kExitTrouble;
}

Command preset(Command command, std::string_view to, bool assume_binary) {
  const auto arguments = std::make_shared<Arguments>();
  arguments->settings.to = to;
  arguments->settings.input.assume_binary = assume_binary;
  command.groups = conversion_options(*arguments);
  command.run = [arguments] { return run(*arguments); };
  return command;
}

}  // namespace

Command decode_command() {
  return preset(
      {.name = "decode",
       .summary = "Print binary protobuf as text format, or as JSON",
       .examples = {{"A bundled type, by its short name", "pbtool decode -t HistogramProto histogram.pb"},
                    {"Your own schema, as JSON",
                     "pbtool decode -s shop.proto -t Order order.binpb --to json"},
                    {"The first records of a stream", "pbtool decode train.tfrecord.gz --to json --limit 5"},
                    {"An etcd value, as kubectl shows it",
                     "etcdctl get /registry/leases/a/b | pbtool decode --to yaml"},
                    {"No schema at hand", "pbtool decode --raw body.bin"}}},
      "text", true);
}

Command encode_command() {
  return preset({.name = "encode",
                 .summary = "Turn text format or JSON into binary protobuf",
                 .examples = {{"From JSON", "pbtool encode -s shop.proto -t Order order.json -o order.binpb"},
                              {"From a pipe, shown as hex",
                               "echo 'min: 1.5' | pbtool encode -t HistogramProto --to hex"},
                              {"JSON Lines to a stream",
                               "pbtool encode -t Example rows.jsonl --framing tfrecord -o rows.tfrecord"}}},
                "binary", false);
}

Command convert_command() {
  return preset(
      {.name = "convert",
       .summary = "Convert between any two formats, going by the files' names",
       .examples = {{"Text format to JSON", "pbtool convert -t GraphDef graph.pbtxt -o graph.json"},
                    {"A body copied from a browser",
                     "pbtool convert -s api.proto -t Reply --from base64 --to json"},
                    {"Another framing", "pbtool convert train.tfrecord --out-framing varint -o train.bin"}}},
      "", false);
}

}  // namespace pbtool
