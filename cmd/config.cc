// The one user of toml++, which is slow to compile.
#include "config.h"

#include <toml++/toml.h>

#include <filesystem>

#include "base/format.h"
#include "base/quote.h"
#include "base/source_text.h"
#include "base/suggest.h"
#include "io/input.h"

namespace pbtool {
namespace {

void place(Diagnostic& diagnostic, const toml::source_region& region) {
  diagnostic.line = region.begin.line;
  diagnostic.column = region.begin.column;
}

const Option& option_for(const Command& command, std::string_view key) {
  const std::string wanted = "--" + replaced(key, {{"_", "-"}});
  std::vector<std::string> keys;
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) {
      const std::string name = long_name(option);
      const bool is_wanted = replaced(name, {{"_", "-"}}) == wanted;
      if (is_wanted && !group.is_configurable) fail(format("{} can be given only on the command line", name));
      if (is_wanted) return option;
      if (group.is_configurable) keys.push_back(name.substr(2));
    }
  }
  if (!command.name.empty()) keys.emplace_back("files");
  const std::string remedy = suggestion(key, keys, "keys");
  fail(format("unknown key {}", quote(key)),
       remedy.empty() ? "the keys are the long names of options, as in: abs-tol = 1e-6" : remedy);
}

// As it would be typed on the command line. A file's name is relative to the config file.
std::string text_of(const Option& option, const toml::node& value, const std::filesystem::path& folder) {
  if (const auto* text = value.as_string()) {
    // In double quotes, a pattern's \b is a backspace.
    if (printable(text->get()) != text->get())
      fail("the string has a control character", "put a pattern in single quotes, as in '\\bid\\b'");
    return option.holds == Option::kFile || option.holds == Option::kFolder ? (folder / text->get()).string()
                                                                            : text->get();
  }
  if (const auto* integer = value.as_integer()) return std::to_string(integer->get());
  if (const auto* real = value.as_floating_point()) return format("{}", real->get());
  fail(format("{} takes {}", long_name(option).substr(2), option.value_name));
}

void apply_value(const Option& option, const toml::node& value, const std::filesystem::path& folder) {
  if (bool* const* flag = std::get_if<bool*>(&option.target)) {
    if (!value.is_boolean()) fail(format("{} takes true or false", long_name(option).substr(2)));
    **flag = value.as_boolean()->get();
  } else if (value.is_array() && is_repeatable(option)) {
    for (const toml::node& element : *value.as_array()) assign(option, text_of(option, element, folder));
  } else {
    assign(option, text_of(option, value, folder));
  }
}

// A table of [[files]].
FileRule read_rule(const toml::table& table, const std::filesystem::path& folder,
                   toml::source_region& region) {
  FileRule rule;
  const Command keys = {.name = "",
                        .summary = "",
                        .groups = {{"",
                                    {{"--match", "GLOB", "", &rule.match},
                                     {"--type", "NAME", "", &rule.type},
                                     {"--framing", "NAME", "", &rule.framing, framing_names()},
                                     {"--from", "FORMAT", "", &rule.from, format_names(Formats::kReadable)},
                                     {.names = "--schema",
                                      .value_name = "PATH",
                                      .help = "",
                                      .target = &rule.schemas,
                                      .holds = Option::kFile}},
                                    true}}};
  for (const auto& [key, value] : table) {
    region = key.source();
    apply_value(option_for(keys, key.str()), value, folder);
  }
  region = table.source();
  if (rule.match.empty()) fail("[[files]] needs a pattern", "as in: match = '*.order.binpb'");
  if (rule.match.find('/') != std::string::npos) fail("match fits a file's base name, which has no /");
  return rule;
}

void apply_rules(const Command& command, const toml::node& rules, const std::filesystem::path& folder,
                 const std::function<bool(const std::string&)>& is_overridden, toml::source_region& region) {
  if (!rules.is_array_of_tables()) fail("files takes tables, each under a line [[files]]");
  for (const toml::node& table : *rules.as_array()) {
    FileRule& rule = command.input->files.emplace_back(read_rule(*table.as_table(), folder, region));
    if (is_overridden("--type")) rule.type.clear();
    if (is_overridden("--framing")) rule.framing.clear();
    if (is_overridden("--from")) rule.from.clear();
  }
}

}  // namespace

void apply_config(const Command& command, const std::string& path,
                  const std::function<bool(const std::string&)>& was_given) {
  const std::string bytes = read_file(path);
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  const Command check = check_command();
  // These all say what the type is, so any of them on the command line takes the place of the others.
  const auto is_overridden = [&](const std::string& name) {
    const bool names_type = name == "--type" || name == "--method" || name == "--response";
    return was_given(name) || (names_type && (was_given("--type") || was_given("--method")));
  };
  toml::source_region region = {};
  try {
    for (const auto& [key, value] : toml::parse(checked_text(bytes))) {
      region = key.source();
      if (key.str() == "files") {
        apply_rules(command, value, folder, is_overridden, region);
        continue;
      }
      const std::string name = long_name(option_for(check, key.str()));
      for (const Option* option : options_of(command)) {
        if (long_name(*option) == name && (is_repeatable(*option) || !is_overridden(name)))
          apply_value(*option, value, folder);
      }
    }
  } catch (const toml::parse_error& error) {
    Diagnostic diagnostic = {
        .cause = std::string(error.description()),
        .remedy = R"(the file is TOML, as in: ignore = ['**.wall_time', 'labels["app"]'])",
        .input = path};
    place(diagnostic, error.source());
    throw Error(diagnostic);
  } catch (Error& error) {
    error.diagnostic().input = path;
    if (region.begin.line != 0) place(error.diagnostic(), region);
    throw;
  }
}

}  // namespace pbtool
