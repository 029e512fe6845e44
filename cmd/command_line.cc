// The one user of CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "arguments.h"
#include "base/error.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "command.h"
#include "config.h"
#include "help.h"
#include "io/output.h"

namespace pbtool {
namespace {

CLI::Option* bind_option(CLI::App& app, const Option& option) {
  if (bool* const* flag = std::get_if<bool*>(&option.target)) return app.add_flag(option.names, **flag);
  if (std::holds_alternative<Option::Step>(option.target)) {
    const auto add_step = [&option](const std::string& value) { assign(option, without_mark(value)); };
    return (takes_value(option) ? app.add_option_function<std::string>(option.names, add_step)
                                : app.add_flag_callback(option.names, [add_step] { add_step(""); }))
        ->trigger_on_parse();
  }
  const auto store = [&option](const CLI::results_t& values) {
    for (const std::string& marked : values) {
      const std::string value = without_mark(marked);
      if (value.empty() && option.holds == Option::kFile && !is_repeatable(option))
        fail(format("the name given for {} is empty",
                    is_positional(option) ? option.value_name : long_name(option)));
      assign(option, value);
    }
    return true;
  };
  CLI::Option* bound = app.add_option(option.names, store, "");
  if (!is_repeatable(option)) return is_positional(option) ? bound : bound->take_last();
  return bound->expected(1, is_positional(option) ? -1 : 1)
      ->allow_extra_args(is_positional(option))
      ->take_all();
}

[[noreturn]] void fail_extra(const Command& command, const std::string& path, const std::string& extra) {
  const std::string help = format("`{} --help` lists them", path);
  if (!extra.starts_with('-'))
    fail(format("unexpected argument {}", quote(extra)), format("see `{} --help`", path));
  std::vector<std::string> names;
  for (const Option* option : options_of(command)) names.push_back(long_name(*option));
  const std::string name = extra.substr(0, extra.find('='));
  const std::vector<std::string> nearest = nearest_names(name, names);
  std::vector<std::string> others;
  for (const Command& other : subcommands_of(root_command())) {
    if (find_option(other, name) != nullptr) others.push_back(other.name);
  }
  fail(format("unknown option {}", name),
       !nearest.empty() ? format("did you mean {}?", join(nearest, " or "))
       : others.empty() ? help
                        : format("it is an option of other commands: {}", join(others, ", ")));
}

Outcome run_leaf(const Command& command, const std::string& path, std::vector<std::string> arguments) {
  CLI::App app;
  app.allow_extras()->set_help_flag("-h,--help");
  for (const Option* option : options_of(command)) bind_option(app, *option)->required(option->is_required);
  arguments = with_marked_values(command, arguments);
  const bool wants_all_help = std::find(arguments.begin(), arguments.end(), "--help") != arguments.end();
  std::reverse(arguments.begin(), arguments.end());
  try {
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    write_file("-", (wants_all_help ? help_text : short_help_text)(command, path));
    return Outcome::kFine;
  } catch (const CLI::ParseError& error) {
    fail(error.what(), format("see `{} --help`", path));
  }
  for (const std::string& extra : app.remaining()) {
    fail_extra(command, path, without_mark(extra));
  }
  if (command.config != nullptr && !command.config->empty())
    apply_config(command, *command.config, [&app](const std::string& name) {
      const CLI::Option* option = app.get_option_no_throw(name);
      return option != nullptr && option->count() != 0;
    });
  refuse_overwritten_inputs(command);
  return command.run();
}

// Whether arguments that do not start with a command are those of the implied one. A misspelled command is no
// file, and options may not come before a command.
bool imply_command(const Command& implied, const std::vector<std::string>& arguments,
                   const std::vector<std::string>& commands) {
  const std::string& first = arguments.front();
  if (first.starts_with('-')) {
    for (auto word = arguments.begin(); word < arguments.end(); ++word) {
      if (std::find(commands.begin(), commands.end(), *word) != commands.end()) return false;
      if (const Option* option = find_option(implied, *word);
          option != nullptr && takes_value(*option) && word + 1 != arguments.end() && !is_positional(*option))
        ++word;
    }
    return true;
  }
  std::error_code ignored;
  return first.find_first_of("./") != std::string::npos || std::filesystem::exists(first, ignored);
}

Outcome dispatch(const Command& command, const std::string& path, std::vector<std::string> arguments) {
  if (command.subcommands.empty()) return run_leaf(command, path, std::move(arguments));
  if (arguments.empty()) {
    std::fputs(help_text(command, path).c_str(), stderr);
    return Outcome::kTrouble;
  }
  const std::string word = arguments.front();
  arguments.erase(arguments.begin());
  if (word == "help" && !arguments.empty()) {
    arguments.emplace_back("--help");
    return dispatch(command, path, std::move(arguments));
  }
  if (word == "-h" || word == "--help" || word == "help" || word == "--version") {
    write_file("-", word == "--version" ? "pbtool " PBTOOL_VERSION "\n" : help_text(command, path));
    return Outcome::kFine;
  }
  std::vector<std::string> names;
  for (const auto make : command.subcommands) {
    const Command subcommand = make();
    if (subcommand.name == word)
      return dispatch(subcommand, format("{} {}", path, word), std::move(arguments));
    names.push_back(subcommand.name);
  }
  arguments.insert(arguments.begin(), word);
  if (command.implied_subcommand != nullptr) {
    const Command implied = command.implied_subcommand();
    if (arguments.size() == 1 && word.starts_with('-') && word != "-" &&
        find_option(implied, word.substr(0, word.find('='))) == nullptr)
      fail(format("unknown option {}", word), format("see `{0} --help` or `{0} --version`", path));
    if (imply_command(implied, arguments, names))
      return dispatch(implied, format("{} {}", path, implied.name), std::move(arguments));
  }
  fail(word.starts_with('-') ? format("a command must come before {}", word)
                             : format("unknown command {}", quote(word)),
       suggestion(word, names, "commands"));
}

}  // namespace

Outcome run_command_line(const Command& root, int argc, const char* const* argv) {
  return dispatch(root, root.name, {argv + std::min(argc, 1), argv + argc});
}

}  // namespace pbtool
