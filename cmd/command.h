// Commands and their options as plain data. Parsing and help both come from these definitions.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace pbtool {

constexpr int kExitFine = 0;
constexpr int kExitTrouble = 2;

struct Option {
  struct Count {
    uint64_t* target;
    uint64_t least = 0;
    uint64_t most = UINT64_MAX - 1;
    bool takes_units = false;  // as in 64M or 2GiB
  };
  using Target = std::variant<bool*, std::string*, std::vector<std::string>*, Count>;

  std::string names;       // "-t,--type"; without a dash, a positional argument
  std::string value_name;  // empty for a flag
  std::string help;
  Target target;
  std::vector<std::string> choices = {};
  bool is_required = false;
};

struct OptionGroup {
  std::string title;
  std::vector<Option> options;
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
  std::vector<Command> subcommands = {};

  // Owns what the options point to, and returns the exit status.
  std::function<int()> run = {};
};

Command decode_command();
Command encode_command();
Command convert_command();
Command schema_command();

// Fills in the options' targets and runs the command that the arguments name.
int run_command_line(const Command& root, int argc, const char* const* argv);

}  // namespace pbtool
