// The one user of CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cstdio>

#include "base/error.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "command.h"
#include "help.h"
#include "io/output.h"

namespace pbtool {
namespace {

std::string long_name(const Option& option) {
  const std::vector<std::string_view> names = split(option.names, ',');
  const auto found =
      std::find_if(names.begin(), names.end(), [](auto name) { return name.starts_with("--"); });
  return std::string(found != names.end() ? *found : names.front());
}

uint64_t parse_count(const Option& option, const Option::Count& count, const std::string& text) {
  uint64_t value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  const std::string unit = lower_case(trim({stop, end}));
  const size_t power = unit.empty() ? std::string::npos : std::string_view("kmgt").find(unit[0]);
  const bool scaled = count.takes_units && power != std::string::npos &&
                      (unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib");
  const bool overflows = scaled && __builtin_mul_overflow(value, uint64_t{1} << (10 * (power + 1)), &value);
  if (error == std::errc() && (unit.empty() || scaled) && !overflows && value >= count.least &&
      value <= count.most)
    return value;
  std::string wanted =
      count.takes_units ? "a size such as 4096, 64M or 8GiB" : format("a whole number from {}", count.least);
  if (!count.takes_units && count.most != Option::Count{}.most) wanted += format(" to {}", count.most);
  fail(format("{} takes {}, not {}", long_name(option), wanted, quote(text)));
}

std::string checked_choice(const Option& option, const std::string& text) {
  std::string choice = lower_case(text);
  if (std::find(option.choices.begin(), option.choices.end(), choice) != option.choices.end()) return choice;
  fail(format("{} does not take {}", long_name(option), quote(text)),
       suggestion(text, option.choices, "choices"));
}

CLI::Option* bind_option(CLI::App& app, const Option& option) {
  if (bool* const* flag = std::get_if<bool*>(&option.target)) return app.add_flag(option.names, **flag);
  if (const auto* list = std::get_if<std::vector<std::string>*>(&option.target)) {
    // Unparsed, so that CLI11 does not take a value in brackets for a list.
    const auto store = [target = *list](const CLI::results_t& values) {
      *target = values;
      return true;
    };
    const bool positional = !option.names.starts_with('-');
    return app.add_option(option.names, store, "")
        ->expected(1, positional ? -1 : 1)
        ->allow_extra_args(positional)
        ->take_all();
  }
  const auto store = [&option](const CLI::results_t& values) {
    if (const auto* count = std::get_if<Option::Count>(&option.target)) {
      *count->target = parse_count(option, *count, values.back());
    } else {
      *std::get<std::string*>(option.target) =
          option.choices.empty() ? values.back() : checked_choice(option, values.back());
    }
    return true;
  };
  return app.add_option(option.names, store, "")->take_last();
}

[[noreturn]] void fail_extra(const Command& command, const std::string& path, const std::string& extra) {
  const std::string help = format("`{} --help` lists them", path);
  if (!extra.starts_with('-'))
    fail(format("unexpected argument {}", quote(extra)), format("see `{} --help`", path));
  std::vector<std::string> names;
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) names.push_back(long_name(option));
  }
  const std::string name = extra.substr(0, extra.find('='));
  const std::vector<std::string> nearest = nearest_names(name, names);
  fail(format("unknown option {}", name),
       nearest.empty() ? help : format("did you mean {}?", join(nearest, " or ")));
}

int run_leaf(const Command& command, const std::string& path, std::vector<std::string> arguments) {
  CLI::App app;
  app.allow_extras()->set_help_flag("-h,--help");
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) bind_option(app, option)->required(option.is_required);
  }
  std::reverse(arguments.begin(), arguments.end());
  try {
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    write_file("-", help_text(command, path));
    return kExitFine;
  } catch (const CLI::ParseError& error) {
    fail(error.what(), format("see `{} --help`", path));
  }
  for (const std::string& extra : app.remaining()) {
    if (extra != "--") fail_extra(command, path, extra);
  }
  return command.run();
}

int dispatch(const Command& command, const std::string& path, std::vector<std::string> arguments) {
  if (command.subcommands.empty()) return run_leaf(command, path, std::move(arguments));
  if (arguments.empty()) {
    std::fputs(help_text(command, path).c_str(), stderr);
    return kExitTrouble;
  }
  const std::string word = arguments.front();
  arguments.erase(arguments.begin());
  if (word == "help" && !arguments.empty()) {
    arguments.emplace_back("--help");
    return dispatch(command, path, std::move(arguments));
  }
  if (word == "-h" || word == "--help" || word == "help" || word == "--version") {
    write_file("-", word == "--version" ? "pbtool " PBTOOL_VERSION "\n" : help_text(command, path));
    return kExitFine;
  }
  std::vector<std::string> names;
  for (const Command& subcommand : command.subcommands) {
    if (subcommand.name == word)
      return dispatch(subcommand, format("{} {}", path, word), std::move(arguments));
    names.push_back(subcommand.name);
  }
  fail(word.starts_with('-') ? format("a command must come before {}", word)
                             : format("unknown command {}", quote(word)),
       suggestion(word, names, "commands"));
}

}  // namespace

int run_command_line(const Command& root, int argc, const char* const* argv) {
  return dispatch(root, root.name, {argv + std::min(argc, 1), argv + argc});
}

}  // namespace pbtool
