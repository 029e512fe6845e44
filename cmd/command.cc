// The values of options, wherever they are given.
#include "command.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.h"
#include "base/format.h"
#include "base/number_text.h"
#include "base/quote.h"
#include "base/suggest.h"

namespace pbtool {
namespace {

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

double parse_amount(const Option& option, const std::string& text) {
  const std::optional<double> value = parse_real<double>(text);
  if (!value || !std::isfinite(*value) || *value < 0)
    fail(format("{} takes a number from 0, such as 0.01 or 1e-6, not {}", long_name(option), quote(text)));
  return *value;
}

}  // namespace

std::string long_name(const Option& option) {
  const std::vector<std::string_view> names = split(option.names, ',');
  const auto found =
      std::find_if(names.begin(), names.end(), [](auto name) { return name.starts_with("--"); });
  return std::string(found != names.end() ? *found : names.front());
}

std::vector<const Option*> options_of(const Command& command) {
  std::vector<const Option*> options;
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) options.push_back(&option);
  }
  return options;
}

const Option* find_option(const Command& command, std::string_view name) {
  for (const Option* option : options_of(command)) {
    if (option->names.find(name) == std::string::npos) continue;
    const std::vector<std::string_view> names = split(option->names, ',');
    if (std::find(names.begin(), names.end(), name) != names.end()) return option;
  }
  return nullptr;
}

std::vector<std::string> subcommand_names(const Command& command) {
  std::vector<std::string> names;
  names.reserve(command.subcommands.size());
  for (const auto make : command.subcommands) names.push_back(make().name);
  return names;
}

std::vector<Command> subcommands_of(const Command& command) {
  std::vector<Command> all;
  all.reserve(command.subcommands.size());
  for (const auto make : command.subcommands) all.push_back(make());
  return all;
}

void for_each_command(const Command& root,
                      const std::function<void(const Command&, const std::string&)>& visit) {
  visit(root, root.name);
  for (const Command& subcommand : subcommands_of(root))
    for_each_command(subcommand, [&](const Command& command, const std::string& path) {
      visit(command, format("{} {}", root.name, path));
    });
}

void assign(const Option& option, const std::string& text) {
  if (const auto* count = std::get_if<Option::Count>(&option.target)) {
    const uint64_t value = parse_count(option, *count, text);
    std::visit(
        [value](auto* target) { *target = static_cast<std::remove_pointer_t<decltype(target)>>(value); },
        count->target);
  } else if (double* const* amount = std::get_if<double*>(&option.target)) {
    **amount = parse_amount(option, text);
  } else if (const auto* step = std::get_if<Option::Step>(&option.target)) {
    step->edits->push_back({step->kind, text});
  } else if (is_repeatable(option)) {
    std::get<std::vector<std::string>*>(option.target)->push_back(text);
  } else {
    *std::get<std::string*>(option.target) = option.choices.empty() ? text : checked_choice(option, text);
  }
}

}  // namespace pbtool
