// inspect, guess, stats and plot, for data that is not yet understood.
#include <memory>

#include "command.h"
#include "commands/exploration.h"
#include "console.h"
#include "options.h"

namespace pbtool {
namespace {

using Count = Option::Count;

struct Parts {
  std::vector<Option> (*own_options)(ExploreSettings&);
  std::vector<std::string> formats;
  bool takes_type;
  bool (*run)(const ExploreSettings&, Reporter&);
};

Command explorer(Command command, const Parts& parts) {
  const auto settings = std::make_shared<ExploreSettings>();
  InputSettings& input = settings->input;
  input.assume_binary = true;
  input.reads_stored_json = parts.run == run_plot;
  Option file_names = files_option(settings->files);
  if (parts.run == run_plot)
    file_names.help = "Files, or folders of event files; standard input if there is none, or for -";
  if (parts.run == run_inspect || parts.run == run_guess) {
    file_names.value_name = "FILE";
    file_names.help = "The file to read; standard input if there is none, or for -";
  }
  const std::vector<std::string> from =
      parts.run == run_guess ? std::vector<std::string>{"binary", "hex", "base64"} : format_names(true);
  const std::vector<Option> files = {
      file_names,
      output_option(settings->output),
      {"--to", "FORMAT", "The output's format", &settings->to, parts.formats},
      {"--from", "FORMAT", "The input's format", &input.from, from},
      {"--framing", "NAME", "How records lie in the input", &input.framing, framing_names()},
  };
  command.groups = {{"Input and output", files},
                    {"What to show", parts.own_options(*settings)},
                    {"Schema", (parts.takes_type ? type_options(input) : std::vector<Option>()) +
                                   schema_options(input.schemas)},
                    {"Limits and messages",
                     limit_options(input.limits) + std::vector{strict_option()} + console_options()}};
  command.run = [settings, run = parts.run] {
    settings->color = Console::get().settings().color;
    add_schemas_from_environment(settings->input.schemas);
    default_to_standard_input(settings->files);
    const Console::ProgressLine progress(Console::get(), true);
    return run(*settings, Console::get()) ? kExitFine : kExitTrouble;
  };
  return command;
}

}  // namespace

Command inspect_command() {
  const auto options = [](ExploreSettings& settings) -> std::vector<Option> {
    return {{"--full", "", "Do not fold long values", &settings.full},
            {"--skip", "N", "Leave out the first N records", Count{&settings.skip}},
            {"--limit", "N", "Stop after N records", Count{&settings.limit}}};
  };
  return explorer(
      {.name = "inspect",
       .summary = "Show every byte, with its field and value, and mark damage",
       .examples = {{"Without a schema", "pbtool inspect body.bin"},
                    {"One record of a stream", "pbtool inspect train.tfrecord --skip 7 --limit 1"}}},
      {options, {"text", "json"}, true, run_inspect});
}

Command guess_command() {
  const auto options = [](ExploreSettings& settings) -> std::vector<Option> {
    return {{"--top", "N", "Show this many types (5)", Count{&settings.top, 1, 100'000}}};
  };
  return explorer({.name = "guess",
                   .summary = "Find the types and the framing that fit some data",
                   .examples = {{"Among the bundled types", "pbtool guess mystery.bin"},
                                {"And among a program's", "pbtool guess -s ./server body.bin"}}},
                  {options, {"text", "json"}, false, run_guess});
}

Command stats_command() {
  const auto options = [](ExploreSettings& settings) -> std::vector<Option> {
    return {
        {"--top", "N", "Show this many rows (20); JSON has all the paths", Count{&settings.top, 1, 100'000}},
        {"--largest", "", "Show only the largest single elements", &settings.largest}};
  };
  return explorer({.name = "stats",
                   .summary = "Show where the bytes go",
                   .examples = {{"Which constant makes this model so big?", "pbtool stats saved_model.pb"},
                                {"Which feature, over all the shards?", "pbtool stats train-*.tfrecord"}}},
                  {options, {"text", "json"}, true, run_stats});
}

Command plot_command() {
  const auto options = [](ExploreSettings& settings) -> std::vector<Option> {
    return {
        {"--tag", "REGEX", "Plot only the tags that match", &settings.tag},
        {"--select", "PATH", "Plot these numbers, in their order. Repeatable", &settings.select},
        {"--as", "PATH=TYPE", "Read these bytes as this message. Repeatable", &settings.as},
        {"--histogram", "", "Count the values into buckets, instead of drawing a curve", &settings.histogram},
        {"--log", "", "Use a log scale for values and counts", &settings.log}};
  };
  return explorer({.name = "plot",
                   .summary = "Draw histograms and training curves",
                   .examples = {{"All the runs in a folder", "pbtool plot logs/ --tag loss --log"},
                                {"A histogram, as a picture",
                                 "pbtool plot -t HistogramProto histogram.pb -o histogram.svg"},
                                {"Any numbers",
                                 "pbtool plot train.tfrecord --select '**.int64_list.value' --histogram"}}},
                  {options, {"text", "svg", "csv"}, true, run_plot});
}

}  // namespace pbtool
