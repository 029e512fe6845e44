// diff and check, which share the options that say what a difference is.
#include <cstdlib>
#include <memory>

#include "base/format.h"
#include "command.h"
#include "console.h"
#include "options.h"

namespace pbtool {
namespace {

std::vector<OptionGroup> shared_options(DiffSettings& settings, std::string& config) {
  CompareOptions& compare = settings.compare;
  InputOptions& input = settings.input;
  auto& [left, right] = settings.sides;
  const std::vector<Option> reading = {
      {"--as", "PATH=TYPE", "Compare these bytes as this message. Repeatable", &compare.as},
      {"--from", "FORMAT", "The format of a file whose name does not tell", &input.from,
       format_names(Formats::kReadable)},
      {"--framing", "NAME", "The framing of a file that does not show its own", &input.framing,
       framing_names()},
      {"--left-from", "FORMAT", "The first side's format", &left.from, format_names(Formats::kReadable)},
      {"--right-from", "FORMAT", "The second side's format", &right.from, format_names(Formats::kReadable)},
      {"--left-schema",
       "PATH",
       "The first side's own schema; fields are then paired by name. Repeatable",
       &left.schemas,
       {},
       false,
       Option::kFile},
      {"--right-schema",
       "PATH",
       "The second side's own schema. Repeatable",
       &right.schemas,
       {},
       false,
       Option::kFile},
      {"--left-framing", "NAME", "The first side's framing", &left.framing, framing_names()},
      {"--right-framing", "NAME", "The second side's framing", &right.framing, framing_names()},
      compression_option(input),
      flat_option(input),
      dialect_option(input),
  };
  return {
      {"What counts",
       {
           {"--ignore", "PATH", "Leave this out, such as '**.wall_time'. Repeatable", &compare.ignore},
           {"--abs-tol", "X", "Floats this far apart are equal", &compare.abs_tol},
           {"--rel-tol", "X", "Likewise, as a fraction of the larger of the two", &compare.rel_tol},
           {"--unordered", "PATH", "This list's order does not count; . is a stream's records. Repeatable",
            &compare.unordered},
           {"--key", "PATH=FIELD", "Match this list's elements by this field, in any order. Repeatable",
            &compare.keys},
           {"--partial", "", "Compare only what the first side sets", &compare.partial},
           {"--scrub", "REGEX", "Blank out matches in strings and map keys. Repeatable", &compare.scrub},
       },
       true},
      {"Schema", type_options(input) + schema_options(settings.schemas), true},
      {"Input", reading, true},
      {"Checks", checking_options(input), true},
      {"Other", std::vector<Option>{config_option(config, "Take the options above from this TOML file too"),
                                    output_option(settings.output)} +
                    console_options()},
  };
}

Option side_option(const std::string& name, std::string help, std::string& path) {
  return {.names = lower_case(name),
          .value_name = name,
          .help = std::move(help),
          .target = &path,
          .is_required = true,
          .holds = Option::kFile};
}

}  // namespace

Command diff_command() {
  struct Arguments {
    DiffSettings settings;
    std::string config;
  };
  const auto arguments = std::make_shared<Arguments>();
  DiffSettings& settings = arguments->settings;
  Command command = {
      .name = "diff",
      .summary = "Compare the meaning of two messages or streams, in any formats",
      .groups = shared_options(settings, arguments->config),
      .examples = {{"Binary against text, up to rounding",
                    "pbtool diff old.pb new.pbtxt -t GraphDef --abs-tol 1e-6"},
                   {"Two training runs",
                    "pbtool diff a/*tfevents* b/*tfevents* --ignore '**.wall_time' --rel-tol 1e-3"},
                   {"Does the cluster hold what the manifest sets?",
                    "etcdctl get /registry/deployments/a/b | pbtool diff --partial app.yaml -"}},
      .common_options = "--type --schema --ignore --abs-tol --rel-tol --unordered --partial --to",
      .config = &arguments->config,
      .input = &settings.input};
  command.groups.insert(command.groups.begin(),
                        {"Files",
                         {side_option("LEFT", "The old side; - is standard input", settings.sides[0].path),
                          side_option("RIGHT", "The new side", settings.sides[1].path),
                          {"--to", "FORMAT", "The report's format", &settings.to, {"text", "json"}}}});
  command.run = [arguments] {
    complete(arguments->settings);
    const Console::ProgressLine progress(Console::get(), true);
    return run_diff(arguments->settings, Console::get());
  };
  return command;
}

Command check_command() {
  const auto settings = std::make_shared<CheckSettings>();
  Command command = {
      .name = "check",
      .summary = "Check files or folders against their goldens",
      .groups = shared_options(*settings, settings->config),
      .examples = {{"Make the goldens, or accept a change",
                    "pbtool check testdata/golden out/ -s api.proto -t Reply --update"},
                   {"In CI", "pbtool check testdata/golden out/ --ignore '**.wall_time' --junit report.xml"}},
      .common_options = "--update --junit --type --schema --ignore --abs-tol --rel-tol --config",
      .config = &settings->config,
      .input = &settings->input};
  command.groups.insert(
      command.groups.begin(),
      {"Files",
       {side_option("GOLDEN", "The expected file or folder", settings->sides[0].path),
        side_option("ACTUAL", "The file or folder to check", settings->sides[1].path),
        {"--update", "", "Rewrite the goldens that differ, and add the missing ones", &settings->update},
        {.names = "--junit",
         .value_name = "FILE",
         .help = "Write a JUnit XML report",
         .target = &settings->junit,
         .holds = Option::kFile,
         .access = Option::kWritten}}});
  command.run = [settings] {
    complete(*settings);
    const char* actions = std::getenv("GITHUB_ACTIONS");
    settings->annotates = actions != nullptr && std::string_view(actions) == "true";
    const Console::ProgressLine progress(Console::get(), true);
    return run_check(*settings, Console::get());
  };
  return command;
}

}  // namespace pbtool
