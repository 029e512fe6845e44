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

}  // namespace

void apply_config(const Command& command, const std::string& path,
                  const std::function<bool(const Option&)>& was_given) {
  const std::string bytes = read_file(path);
  toml::source_region region = {};
  try {
    for (const auto& [key, value] : toml::parse(checked_text(bytes))) {
      region = key.source();
      const Option& option = option_for(command, key.str());
      if (is_repeatable(option) || !was_given(option))
        apply_value(option, value, std::filesystem::path(path).parent_path());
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
