// decode, encode and convert: three presets of one pipeline, with the same options.
#include <unistd.h>

#include <memory>

#include "console.h"
#include "options.h"

namespace pbtool {
namespace {

std::vector<OptionGroup> conversion_options(ConvertSettings& all, std::string& config) {
  using Count = Option::Count;
  InputOptions& input = all.input;
  Option files = files_option(all.files);
  files.access = Option::kReplaceable;
  return {
      {"Input and output",
       {
           files,
           output_option(all.output, "Write here, all or nothing; .gz, .zst, .lz4 and .sz compress"),
           {"--from", "FORMAT", "The input's format", &input.from, format_names(Formats::kReadable)},
           {"--to", "FORMAT", "The output's format", &all.to, format_names(Formats::kAll)},
           {"--split", "TEMPLATE",
            "Write each record or value to the file that this names, as in out/{label}/{@index}.{ext}",
            &all.split},
           {"--shards", "N", "Deal the records out in turn, to {shard} of {shards} in that template",
            Count{&all.shards, 1, 99'999}},
           compression_option(input),
           {"--out-compression", "NAME", "The output's compression, whatever its name", &all.out_compression,
            compression_names()},
       }},
      {"Schema", type_options(input) + schema_options(all.schemas) + std::vector{config_option(config)}},
      {"Style",
       {
           {"--protoc-style", "", "Text exactly as protoc --decode prints it", &all.format.protoc_style},
           {"--pretty", "", "Indent JSON, as on a terminal", &all.format.pretty},
           {"--proto-names", "", "JSON keys as the .proto spells them", &all.format.proto_names},
           {"--enum-numbers", "", "JSON enums as numbers", &all.format.enum_numbers},
           {"--emit-defaults", "", "JSON with zero values and empty lists", &all.format.emit_defaults},
           {"--int64-numbers", "", "JSON with 64-bit integers unquoted", &all.format.int64_numbers},
           bytes_option(input),
           {"--brief", "", "Cut long values and lists, for reading only", &all.format.brief},
       }},
      {"Kubernetes and TensorFlow",
       {
           flat_option(input),
           column_option(input),
           dialect_option(input),
           history_option(input),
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
           {"--keep-going", "", "Go on past damage; the exit status is still 2", &all.records.keep_going},
           threads_option(input),
       }},
      {"Selection",
       std::vector<Option>{
           {"--select", "PATH", "Print only this, such as node[*].op or @key. Repeatable", &all.select},
           {"--with-origin", "", "Print each record's file, index, offset, size, type and key too",
            &all.with_origin},
           where_option(all.records),
           {"--sample", "N", "Keep N records, each as likely, in their order", Count{&all.sample, 1}},
           {"--seed", "N", "Choose another sample (0)", Count{&all.seed}}} +
           range_options(all.records) +
           std::vector<Option>{{"--count", "", "Print only the number of records", &all.count}}},
      {"Checks and messages", checking_options(input) + console_options()},
  };
}

Outcome run(ConvertSettings& settings) {
  Console& console = Console::get();
  complete(settings);
  settings.format.bytes = settings.input.bytes;
  default_to_standard_input(settings.files);
  // Output that scrolls past on the terminal is its own sign of progress.
  const bool shows_output =
      settings.output.empty() && settings.split.empty() && !settings.count && isatty(STDOUT_FILENO) != 0;
  const Console::ProgressLine progress(console, !shows_output && !settings.input.follow);
  return run_convert(settings, console);
}

Command preset(Command command, std::string_view to, bool assume_binary) {
  const auto settings = std::make_shared<ConvertSettings>();
  settings->usual_to = to;
  settings->input.assume_binary = assume_binary;
  const auto config = std::make_shared<std::string>();
  command.groups = conversion_options(*settings, *config);
  command.config = config.get();
  command.input = &settings->input;
  command.run = [settings, config] { return run(*settings); };
  return command;
}

}  // namespace

Command decode_command() {
  return preset(
      {.name = "decode",
       .summary = "Print binary protobuf as text format, JSON or YAML",
       .examples = {{"A bundled type, by its short name", "pbtool decode -t HistogramProto histogram.pb"},
                    {"Your own schema, as JSON",
                     "pbtool decode -s shop.proto -t Order order.binpb --to json"},
                    {"The first records of a stream", "pbtool decode train.tfrecord.gz --to json --limit 5"},
                    {"The records that lack a label",
                     "pbtool decode train.tfrecord --flat --where '!label' --select @index"},
                    {"An etcd value, as kubectl shows it",
                     "etcdctl get /registry/leases/a/b | pbtool decode --to yaml"},
                    {"The secrets in an etcd snapshot",
                     "pbtool decode snapshot.db --where '@key ~ ^/registry/secrets/' --to yaml"},
                    {"No schema at hand", "pbtool decode --raw body.bin"}},
       .common_options = "--type --schema --raw --to --output --select --where --limit --brief"},
      "text", true);
}

Command encode_command() {
  return preset({.name = "encode",
                 .summary = "Turn text format, JSON, YAML or CSV into binary protobuf",
                 .examples = {{"From JSON", "pbtool encode -s shop.proto -t Order order.json -o order.binpb"},
                              {"From a pipe, shown as hex",
                               "echo 'min: 1.5' | pbtool encode -t HistogramProto --to hex"},
                              {"A table to training data", "pbtool encode --flat rows.csv -o rows.tfrecord"},
                              {"JSON Lines to a stream",
                               "pbtool encode -t Example rows.jsonl --framing tfrecord -o rows.tfrecord"}},
                 .common_options = "--type --schema --output --from --framing --flat --ignore-unknown"},
                "binary", false);
}

Command convert_command() {
  return preset(
      {.name = "convert",
       .summary = "Convert between any two formats, going by the files' names",
       .examples = {{"Text format to JSON", "pbtool convert -t GraphDef graph.pbtxt -o graph.json"},
                    {"A body copied from a browser",
                     "pbtool convert -s api.proto -t Reply --from base64 --to json"},
                    {"Another framing", "pbtool convert train.tfrecord --out-framing varint -o train.bin"}},
       .common_options = "--type --schema --output --from --to --framing"},
      "", false);
}

}  // namespace pbtool
