// Commands and their options as plain data. Parsing and help both come from these definitions.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>
#include "pbtool/commands.h"

namespace pbtool {

struct Option {
  struct Count {
    std::variant<uint64_t*, uint32_t*> target;
    uint64_t least = 0;
    uint64_t most = UINT64_MAX - 1;
    bool takes_units = false;  // as in 64M or 2GiB
  };
  // For options that form one list in the order in which they are given.
  struct Step {
    std::vector<Edit>* edits;
    Edit::Kind kind;
  };
  using Target = std::variant<bool*, std::string*, std::vector<std::string>*, Count, double*, Step>;
  enum Holds : uint8_t { kText, kFile, kFolder, kTypeName };

  std::string names;       // "-t,--type"; without a dash, a positional argument
  std::string value_name;  // empty for a flag
  std::string help;
  Target target;
  std::vector<std::string> choices = {};
  bool is_required = false;
  Holds holds = kText;
  // What the command does with a file that it names. No output may replace one that is only read.
  enum Access : uint8_t { kRead, kWritten, kReplaceable } access = kRead;
  std::string short_help = {};  // for -h, if `help` is too long for it
};

// "--type" for "-t,--type".
std::string long_name(const Option& option);

inline bool is_positional(const Option& option) { return !option.names.starts_with('-'); }
inline bool takes_value(const Option& option) { return !option.value_name.empty(); }
inline bool is_repeatable(const Option& option) {
  return std::holds_alternative<std::vector<std::string>*>(option.target) ||
         std::holds_alternative<Option::Step>(option.target);
}

// Checks one value and stores it. Not for flags.
void assign(const Option& option, const std::string& text);

struct OptionGroup {
  std::string title;
  std::vector<Option> options;
  bool is_configurable = false;  // in check, whether a config file may set them
};

struct Example {
  std::string purpose;
  std::string command;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<OptionGroup> groups = {};
  std::vector<Example> examples = {};
  std::string common_options = {};  // the long names that -h shows, parted by spaces; if empty, it shows all
  std::vector<Command (*)()> subcommands = {};  // each is made only when it is needed
  Command (*implied_subcommand)() = nullptr;    // the one that runs if a file stands in the place of its name

  const std::string* config = nullptr;  // the target of its --config option
  InputOptions* input = nullptr;        // where that file's [[files]] go

  // Owns what the options point to.
  std::function<Outcome()> run = {};
};

// All its groups' options, in order.
std::vector<const Option*> options_of(const Command& command);

// By any of its names, or nullptr.
const Option* find_option(const Command& command, std::string_view name);

std::vector<Command> subcommands_of(const Command& command);
std::vector<std::string> subcommand_names(const Command& command);

// Calls `visit` for the command and all below it, each with the words that call it, such as "pbtool schema
// show".
void for_each_command(const Command& root,
                      const std::function<void(const Command&, const std::string&)>& visit);

Command root_command();
Command decode_command();
Command encode_command();
Command convert_command();
Command edit_command();
Command fmt_command();
Command diff_command();
Command check_command();
Command inspect_command();
Command guess_command();
Command stats_command();
Command summary_command();
Command plot_command();
Command schema_command();
Command completions_command();
Command man_command();

// Fills in the options' targets and runs the command that the arguments name.
Outcome run_command_line(const Command& root, int argc, const char* const* argv);

}  // namespace pbtool
