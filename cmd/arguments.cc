#include "arguments.h"

#include <algorithm>
#include <filesystem>

#include "base/format.h"
#include "base/utf8.h"
#include "io/input.h"
#include "io/output.h"

namespace pbtool {
namespace {

constexpr char kMark = '\x01';

bool takes_value(const Option* option) { return option != nullptr && pbtool::takes_value(*option); }

// Some people give their data the extension .proto too.
bool is_proto_source(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  Input input = Input::open(path);
  const std::string_view start = input.peek(1).substr(0, size_t{64} << 10);
  return !has_control_bytes(start) && start.find(';') != std::string_view::npos &&
         (start.find('=') != std::string_view::npos || start.find("message ") != std::string_view::npos);
}

// The shell turns `-s *.proto` into one value and further arguments.
void refuse_second_schema(const Command& command, const std::string& schema, const std::string& next) {
  const std::vector<const Option*> options = options_of(command);
  const auto takes_names = [](const Option* option) {
    return is_positional(*option) && option->holds == Option::kTypeName;
  };
  const std::string extension = std::filesystem::path(schema).extension();
  const std::vector<std::string_view> generated = split(".java .py .cc .go .cs .jar .desc .protoset", ' ');
  if (extension.empty() || !next.ends_with(extension) || next.starts_with('-') ||
      std::any_of(options.begin(), options.end(), takes_names))
    return;
  if (extension == ".proto" ? !is_proto_source(next)
                            : std::count(generated.begin(), generated.end(), extension) == 0)
    return;
  fail(format("{} is a schema, but -s takes one file, so it would be read as data", next),
       "give each file its own -s, or give their folder, as in: -s .");
}

std::vector<std::string> files_named_by(const Option& option) {
  if (option.holds != Option::kFile) return {};
  if (!is_repeatable(option)) return {*std::get<std::string*>(option.target)};
  const std::vector<std::string>& files = *std::get<std::vector<std::string>*>(option.target);
  return files.empty() && is_positional(option) ? std::vector<std::string>{"-"} : files;
}

}  // namespace

std::vector<std::string> with_marked_values(const Command& command,
                                            const std::vector<std::string>& arguments) {
  std::vector<std::string> marked;
  bool has_options = true;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string& argument = *next++;
    if (!has_options || argument.size() < 2 || argument[0] != '-') {
      marked.push_back(kMark + argument);
      continue;
    }
    has_options = argument != "--";
    // Short flags may come before the option that takes the value, as in -qo FILE.
    const bool is_long = argument[1] == '-';
    size_t end = is_long ? std::min(argument.find('='), argument.size()) : 2;
    const auto option = [&] {
      return find_option(command, is_long ? argument.substr(0, end) : std::string{'-', argument[end - 1]});
    };
    while (!is_long && end < argument.size() && option() != nullptr && !takes_value(option())) ++end;
    if (!takes_value(option()) || (end == argument.size() && next == arguments.end())) {
      if (has_options) marked.push_back(argument);
      continue;
    }
    const std::string value =
        end == argument.size() ? *next++ : argument.substr(end + (argument[end] == '=' ? 1 : 0));
    if (long_name(*option()) == "--schema" && next != arguments.end())
      refuse_second_schema(command, value, *next);
    marked.insert(marked.end(), {argument.substr(0, end), kMark + value});
  }
  return marked;
}

std::string without_mark(std::string_view value) {
  return std::string(value.substr(value.starts_with(kMark) ? 1 : 0));
}

void refuse_overwritten_inputs(const Command& command) {
  for (const Option* output : options_of(command)) {
    if (output->access != Option::kWritten) continue;
    const std::string& written = *std::get<std::string*>(output->target);
    for (const Option* other : options_of(command)) {
      if (other == output || other->access == Option::kReplaceable) continue;
      for (const std::string& path : files_named_by(*other)) {
        if (other->access == Option::kRead) refuse_to_replace(path, written);
        if (other->access == Option::kWritten && path == written && !path.empty() && path != "-" &&
            !path.starts_with("/dev/"))
          fail(format("{} and {} both name {}", long_name(*output), long_name(*other), path),
               "give each a name of its own");
      }
    }
  }
}

}  // namespace pbtool
