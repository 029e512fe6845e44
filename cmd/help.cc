#include "help.h"

#include <span>

#include "base/error.h"
#include "base/format.h"

namespace pbtool {
namespace {

constexpr size_t kWidth = 80;
constexpr size_t kHelpColumn = 26;

// A term, and its explanation wrapped in a column beside it.
std::string entry(std::string_view term, std::string_view explanation, size_t column) {
  std::string text;
  std::string line = format("  {}", term);
  for (const std::string_view word : split(explanation, ' ')) {
    if (line.size() + 1 + word.size() > kWidth ||
        (text.empty() && line.size() == term.size() + 2 && line.size() + 2 > column)) {
      text += line + '\n';
      line.clear();
    }
    line.resize(std::max(line.size() + 1, column), ' ');
    line += word;
  }
  return text + line + '\n';
}

std::string heading(const Command& command, const std::string& path) {
  std::string text = format("{}.\n\nUsage: {}\n", command.summary, usage(command, path));
  if (command.implied_subcommand != nullptr)
    text += format("       {0} FILE [OPTIONS]    (short for: {0} {1} FILE)\n", path,
                   command.implied_subcommand().name);
  return text;
}

// They come last, so that they are what stays on the screen.
std::string example_lines(std::span<const Example> examples) {
  std::string text = examples.empty() ? "" : "\nExamples:\n";
  for (const Example& example : examples) text += format("  # {}\n  {}\n", example.purpose, example.command);
  return text;
}

}  // namespace

std::string option_term(const Option& option) {
  if (is_positional(option)) return option.value_name;
  std::vector<std::string> names;
  for (const std::string_view name : split(option.names, ',')) {
    if (names.empty() || !names.back().starts_with("--")) names.emplace_back(name);
  }
  return std::string(trim(format("{} {}", join(names, ", "), option.value_name)));
}

std::string option_help(const Option& option) {
  std::string help = option.help;
  if (!option.choices.empty()) help += ": " + join(option.choices, ", ");
  const size_t aliases = option.names.find(',', option.names.find("--"));
  return aliases == std::string::npos
             ? help
             : format("{} (also {})", help, replaced(option.names.substr(aliases + 1), {{",", ", "}}));
}

std::string usage(const Command& command, const std::string& path) {
  std::string text = format("{} {}[OPTIONS]", path, command.subcommands.empty() ? "" : "COMMAND ");
  for (const Option* option : options_of(command)) {
    if (is_positional(*option))
      text += option->is_required ? " " + option->value_name : format(" [{}]", option->value_name);
  }
  return text;
}

std::string help_text(const Command& command, const std::string& path) {
  std::string text = heading(command, path);
  if (!command.subcommands.empty()) text += "\nCommands:\n";
  for (const Command& subcommand : subcommands_of(command))
    text += entry(subcommand.name, subcommand.summary, 15);
  for (const OptionGroup& group : command.groups) {
    text += format("\n{}:\n", group.title);
    for (const Option& option : group.options)
      text += entry(option_term(option), option_help(option), kHelpColumn);
  }
  text += example_lines(command.examples);
  if (!command.subcommands.empty())
    text += format("\n`{} COMMAND -h` shows its common options, and --help all of them.\n", path);
  return text;
}

std::string short_help_text(const Command& command, const std::string& path) {
  constexpr size_t kExamples = 2;
  if (command.common_options.empty()) return help_text(command, path);
  std::string text = heading(command, path) + "\nCommon options:\n";
  for (const std::string_view name : split(command.common_options, ' ')) {
    const Option* option = find_option(command, name);
    if (option == nullptr) fail(format("{} has no option {}", path, name));
    text += entry(option_term(*option),
                  option->short_help.empty() ? option_help(*option) : option->short_help, kHelpColumn);
  }
  return text +
         example_lines(std::span(command.examples).first(std::min(command.examples.size(), kExamples))) +
         format("\n`{} --help` shows all the options.\n", path);
}

}  // namespace pbtool
