// inspect, guess, stats, summary and plot, for data that is not yet understood.
#include <memory>

#include "command.h"
#include "console.h"
#include "options.h"

namespace pbtool {
namespace {

using Count = Option::Count;

// What the FILE argument takes.
struct Files {
  const char* value_name;
  const char* help;
};
constexpr Files kOneFile = {"FILE", "The file to read"};
constexpr Files kFiles = {"FILE...", "Files or folders to read"};
constexpr Files kFilesOrFolders = {"FILE...", "Files, or folders of event files"};

// inspect and stats show damage, and go on past it anyway.
constexpr const char* kPastUntestable = "Go on past a record that is too damaged for --where";

struct Parts {
  Outcome (*run)(const ExploreSettings&, Reporter&);
  std::vector<Option> (*own_options)(ExploreSettings&);
  Files files;
  std::vector<std::string> to = {"text", "json"};
  std::vector<std::string> from = format_names(Formats::kReadable);
  bool takes_type = true;
  const char* keep_going = nullptr;  // its help, if the command reads records
};

Command explorer(Command command, const Parts& parts) {
  const auto settings = std::make_shared<ExploreSettings>();
  InputOptions& input = settings->input;
  input.assume_binary = true;
  const std::vector<Option> files = {
      files_option(settings->files, parts.files.value_name, parts.files.help),
      output_option(settings->output),
      {"--to", "FORMAT", "The output's format", &settings->to, parts.to},
      {"--from", "FORMAT", "The input's format", &input.from, parts.from},
      {"--framing", "NAME", "How records lie in the input", &input.framing, framing_names()},
      compression_option(input),
  };
  command.groups = {{"Input and output", files},
                    {"What to show", parts.own_options(*settings)},
                    {"Schema", (parts.takes_type ? type_options(input) : std::vector<Option>()) +
                                   schema_options(settings->schemas)},
                    {"Limits and messages",
                     limit_options(input.limits) + std::vector{strict_option()} + console_options()}};
  if (parts.keep_going != nullptr) {
    const Option keep_going = {"--keep-going", "", parts.keep_going, &settings->records.keep_going};
    command.groups.insert(
        command.groups.begin() + 2,
        {"Records",
         {where_option(settings->records), history_option(input), keep_going, threads_option(input)}});
  }
  command.run = [settings, run = parts.run] {
    complete(*settings);
    default_to_standard_input(settings->files);
    const Console::ProgressLine progress(Console::get(), true);
    return run(*settings, Console::get());
  };
  return command;
}

}  // namespace

Command inspect_command() {
  const auto options = [](ExploreSettings& settings) -> std::vector<Option> {
    return std::vector<Option>{{"--full", "", "Do not fold long values", &settings.full}} +
           range_options(settings.records);
  };
  return explorer(
      {.name = "inspect",
       .summary = "Show every byte, with its field and value, and mark damage",
       .examples = {{"Without a schema", "pbtool inspect body.bin"},
                    {"One record of a stream", "pbtool inspect train.tfrecord --skip 7 --limit 1"}},
       .common_options = "--type --schema --framing --skip --limit --full"},
      {.run = run_inspect, .own_options = options, .files = kOneFile, .keep_going = kPastUntestable});
}

Command guess_command() {
  const auto options = [](ExploreSettings& settings) -> std::vector<Option> {
    return {{"--top", "N", "Show this many types (5)", Count{&settings.top, 1, 100'000}}};
  };
  return explorer({.name = "guess",
                   .summary = "Find the types and the framing that fit some data",
                   .examples = {{"Among the bundled types", "pbtool guess mystery.bin"},
                                {"And among a program's", "pbtool guess -s ./server body.bin"}},
                   .common_options = "--schema --top --to"},
                  {.run = run_guess,
                   .own_options = options,
                   .files = kOneFile,
                   .from = format_names(Formats::kBinary),
                   .takes_type = false});
}

Command stats_command() {
  const auto options = [](ExploreSettings& settings) -> std::vector<Option> {
    return {
        {"--top", "N", "Show this many rows (20); JSON has all the paths", Count{&settings.top, 1, 100'000}},
        {"--largest", "", "Show only the largest single elements", &settings.largest},
        {"--by", "PATH", "Sum whole records by this value, such as @type or metadata.namespace",
         &settings.by}};
  };
  return explorer(
      {.name = "stats",
       .summary = "Show where the bytes go",
       .examples = {{"Which constant makes this model so big?", "pbtool stats saved_model.pb"},
                    {"Which feature, over all the shards?", "pbtool stats train-*.tfrecord"},
                    {"Which namespace fills etcd?", "pbtool stats snapshot.db --by metadata.namespace"}},
       .common_options = "--type --schema --top --largest --by --to"},
      {.run = run_stats, .own_options = options, .files = kFiles, .keep_going = kPastUntestable});
}

Command summary_command() {
  const auto options = [](ExploreSettings& settings) -> std::vector<Option> {
    return std::vector<Option>{
               {"--select", "PATH", "Describe only these values, and list the commonest. Repeatable",
                &settings.select},
               {"--top", "N", "List this many of the commonest values (10)", Count{&settings.top, 1, 10'000}},
               flat_option(settings.input),
               column_option(settings.input),
               bytes_option(settings.input),
               {"--as", "PATH=TYPE", "Read these bytes as this message. Repeatable", &settings.as}} +
           range_options(settings.records);
  };
  return explorer(
      {.name = "summary",
       .summary = "Describe the values that the records hold",
       .examples = {{"Which features are there, and which are missing?", "pbtool summary train-*-of-00064"},
                    {"How are the labels spread?", "pbtool summary train.tfrecord --select label --top 50"},
                    {"Which operations does a graph use?",
                     "pbtool summary -t GraphDef graph.pb --select node.op"}},
       .common_options = "--type --schema --select --top --where --limit --to"},
      {.run = run_summary,
       .own_options = options,
       .files = kFiles,
       .keep_going = "Go on past damage; the exit status is still 2"});
}

Command plot_command() {
  const auto options = [](ExploreSettings& settings) -> std::vector<Option> {
    return {
        {"--tag", "REGEX", "Plot only the tags that match", &settings.tag},
        {"--tags", "", "List the tags, with their kinds and steps, instead of drawing", &settings.tags},
        {"--smooth", "WEIGHT", "Smooth the curves as TensorBoard does, from 0 (not at all) to below 1",
         &settings.smooth},
        {"--select", "PATH", "Plot these numbers, in their order. Repeatable", &settings.select},
        {"--as", "PATH=TYPE", "Read these bytes as this message. Repeatable", &settings.as},
        {"--histogram", "", "Count the values into buckets, instead of drawing a curve", &settings.histogram},
        {"--log", "", "Use a log scale for values and counts", &settings.log}};
  };
  return explorer(
      {.name = "plot",
       .summary = "Draw histograms and training curves",
       .examples = {{"All the runs in a folder", "pbtool plot logs/ --tag loss --log"},
                    {"A histogram, as a picture",
                     "pbtool plot -t HistogramProto histogram.pb -o histogram.svg"},
                    {"Any numbers", "pbtool plot train.tfrecord --select '**.int64_list.value' --histogram"}},
       .common_options = "--tag --tags --smooth --log --select --histogram --output --to"},
      {.run = run_plot,
       .own_options = options,
       .files = kFilesOrFolders,
       .to = {"text", "svg", "csv", "json"},
       .keep_going = "Go on past damage; the exit status is still 2"});
}

}  // namespace pbtool
