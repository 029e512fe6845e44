// edit and fmt, which write their input back in its own form.
#include <unistd.h>

#include "command.h"
#include "console.h"
#include "options.h"

namespace pbtool {
namespace {

std::vector<Option> rewriting_options(RewriteSettings& settings, const std::string& files_help) {
  Option files = files_option(settings.files, "FILE...", files_help);
  files.access = Option::kReplaceable;
  return {files,
          {"-i,--in-place", "", "Write over each file that changes, all or nothing", &settings.in_place},
          output_option(settings.output)};
}

template <typename Settings>
Command rewriting_command(Command command, std::vector<OptionGroup> (*groups)(Settings&, std::string&),
                          Outcome (*action)(const Settings&, Reporter&)) {
  const auto settings = std::make_shared<Settings>();
  const auto config = std::make_shared<std::string>();
  command.groups = groups(*settings, *config);
  command.config = config.get();
  command.input = &settings->input;
  command.run = [settings, config, action] {
    complete(*settings);
    if (!settings->in_place) default_to_standard_input(settings->files);
    const Console::ProgressLine progress(
        Console::get(), settings->in_place || !settings->output.empty() || isatty(STDOUT_FILENO) == 0);
    return action(*settings, Console::get());
  };
  return command;
}

std::vector<OptionGroup> edit_options(EditSettings& all, std::string& config) {
  InputOptions& input = all.input;
  const auto step = [&all](Edit::Kind kind) { return Option::Step{&all.edits, kind}; };
  return {
      {"Operations, in the order given",
       {
           {"--set", "PATH=VALUE",
            "Replace a value, or create it. A string is the text itself; a message is in braces",
            step(Edit::kSet)},
           {"--append", "PATH=VALUE", "Add an element to a list", step(Edit::kAppend)},
           {"--delete", "PATH", "Remove a field, an element or a map's entry", step(Edit::kDelete)},
           {"--keep", "PATH", "Remove all but this, and what any other --keep names", step(Edit::kKeep)},
           {"--rename", "PATH=KEY", "Give a map's entry another key", step(Edit::kRename)},
           {"--redact", "", "Remove the fields that the schema marks debug_redact", step(Edit::kRedact)},
           {"--where", "TEST",
            "Edit only the records where PATH OP VALUE holds; the others pass through. Repeatable",
            &all.where},
       }},
      {"Input and output",
       rewriting_options(all, "Files or folders to edit") +
           std::vector<Option>{
               {"--from", "FORMAT", "The format, if neither the name nor the content tells", &input.from,
                format_names(Formats::kReadable)},
               {"--framing", "NAME", "How the records lie in binary", &input.framing, framing_names()},
               compression_option(input),
               flat_option(input),
               threads_option(input)}},
      {"Schema",
       type_options(input) + schema_options(all.schemas) +
           std::vector<Option>{
               {"--as", "PATH=TYPE", "Let paths lead into these bytes, as this message. Repeatable", &all.as},
               config_option(config)}},
      {"JSON and YAML, which are printed anew",
       {
           {"--proto-names", "", "Keys as the .proto spells them", &all.format.proto_names},
           {"--enum-numbers", "", "Enums as numbers", &all.format.enum_numbers},
           {"--emit-defaults", "", "With zero values and empty lists", &all.format.emit_defaults},
           dialect_option(input),
       }},
      {"Checks and messages",
       std::vector<Option>{
           strict_option(),
           {"--ignore-unknown", "",
            "Pass over names that the schema lacks. JSON and YAML that is printed anew loses them",
            &input.ignore_unknown}} +
           limit_options(input.limits) + console_options()},
  };
}

std::vector<OptionGroup> fmt_options(FmtSettings& all, std::string& config) {
  return {
      {"Input and output",
       rewriting_options(all, "Text-format files, or folders with some") +
           std::vector<Option>{{"--check", "",
                                "Only list the files that would change, and exit with 1 if there are any",
                                &all.check}}},
      {"A type to check the files against",
       type_options(all.input) + schema_options(all.schemas) + std::vector{config_option(config)}},
      {"Checks and messages", checking_options(all.input) + console_options()},
  };
}

}  // namespace

Command edit_command() {
  return rewriting_command(
      {.name = "edit",
       .summary = "Change fields by path, and leave all the rest as it is",
       .examples = {{"Fix one field",
                     "pbtool edit -i -s shop.proto -t Order order.binpb --set 'lines[0].quantity=15'"},
                    {"Drop a feature from training data",
                     "pbtool edit -i train.tfrecord.gz --delete 'features.feature[\"debug\"]'"},
                    {"Scrub a payload before sharing it",
                     "pbtool edit -s shop.proto -t Order order.binpb --redact -o shared.binpb"},
                    {"No schema at hand", "pbtool edit --raw body.bin --set '2.1=\"nut\"' -o new.bin"}},
       .common_options = "--set --append --delete --where --in-place --output --type --schema"},
      edit_options, run_edit);
}

Command fmt_command() {
  return rewriting_command({.name = "fmt",
                            .summary = "Lay out text format, and keep its comments",
                            .examples = {{"Rewrite the files in a folder", "pbtool fmt -i configs/"},
                                         {"In CI or a hook", "pbtool fmt --check configs/"}},
                            .common_options = "--in-place --check --output"},
                           fmt_options, run_fmt);
}

}  // namespace pbtool
