// Each script gets type names from `pbtool schema list`, with the -s and -I that are already on the line. It
// offers the full names, and the last parts that are unique.
#include "completions.h"

#include "base/format.h"

namespace pbtool {
namespace {

constexpr std::string_view kHeading = "# Made by `pbtool completions`. Do not edit.";

std::vector<std::string> names_of(const Option& option) {
  const std::vector<std::string_view> names = split(option.names, ',');
  return {names.begin(), names.end()};
}

// Its first sentence.
std::string brief_help(const Option& option) { return option.help.substr(0, option.help.find(". ")); }

std::string bash_action(const Option& option) {
  if (!option.choices.empty()) return format("words='{}'", join(option.choices, " "));
  constexpr const char* kActions[] = {":", "compopt -o default", "compopt -o dirnames",
                                      "words=$(_pbtool_types)"};
  return kActions[option.holds];
}

std::string bash_case(const Command& command, const std::string& path) {
  std::string text = format("    '{}')\n", path);
  if (!command.subcommands.empty())
    return text + format("      {}words='{}' ;;\n",
                         command.implied_subcommand != nullptr ? "compopt -o default; " : "",
                         join(subcommand_names(command), " "));
  std::vector<std::string> flags = {"--help"};
  std::string positional = ":";
  text += "      case $previous in\n";
  for (const Option* option : options_of(command)) {
    if (is_positional(*option)) {
      positional = bash_action(*option);
      continue;
    }
    flags.push_back(long_name(*option));
    if (takes_value(*option))
      text += format("        {}) {} ;;\n", join(names_of(*option), " | "), bash_action(*option));
  }
  return text + format("        *) if [[ $current == -* ]]; then words='{}'; else {}; fi ;;\n      esac ;;\n",
                       join(flags, " "), positional);
}

std::string zsh_quoted(std::string_view text) { return format("'{}'", replaced(text, {{"'", "'\\''"}})); }

std::string zsh_action(const Option& option) {
  if (!option.choices.empty()) return format("({})", join(option.choices, " "));
  constexpr const char* kActions[] = {" ", "_files", "_files -/", "_pbtool_types"};
  return kActions[option.holds];
}

std::string zsh_case(const Command& command, const std::string& path) {
  std::string text = format("    '{}')\n", path);
  if (!command.subcommands.empty()) {
    text += "      local -a commands=(\n";
    for (const Command& each : subcommands_of(command))
      text += format("        {}\n", zsh_quoted(format("{}:{}", each.name, each.summary)));
    return text + format("      )\n      _describe command commands{} ;;\n",
                         command.implied_subcommand != nullptr ? " || _files" : "");
  }
  text += "      _arguments -S '--help[Show the options]'";
  for (const Option* option : options_of(command)) {
    const std::string value =
        takes_value(*option) ? format(":{}:{}", option->value_name, zsh_action(*option)) : "";
    const std::string_view many = is_repeatable(*option) ? "*" : "";
    const std::string help = replaced(brief_help(*option), {{"[", "\\["}, {"]", "\\]"}, {":", "\\:"}});
    for (const std::string& name : names_of(*option)) {
      const std::string_view joint = !takes_value(*option) ? "" : name.starts_with("--") ? "=" : "+";
      text += " \\\n        " + zsh_quoted(is_positional(*option)
                                               ? format("{}{}", many, value)
                                               : format("{}{}{}[{}]{}", many, name, joint, help, value));
      if (name == long_name(*option)) break;
    }
  }
  return text + " ;;\n";
}

std::string fish_quoted(std::string_view text) {
  return format("'{}'", replaced(text, {{"\\", "\\\\"}, {"'", "\\'"}}));
}

std::string fish_action(const Option& option) {
  if (!option.choices.empty()) return format(" -a '{}'", join(option.choices, " "));
  constexpr const char* kActions[] = {"", " -F", " -a '(__fish_complete_directories)'",
                                      " -a '(__pbtool_types)'"};
  return kActions[option.holds];
}

std::string fish_lines(const Command& command, const std::string& path) {
  const std::string start =
      format("complete -c pbtool -n '__pbtool_{} {}'", command.subcommands.empty() ? "in" : "at", path);
  std::string text;
  for (const Command& each : subcommands_of(command))
    text += format("{} -a {} -d {}\n", start, each.name, fish_quoted(each.summary));
  for (const Option* option : options_of(command)) {
    std::string names;
    for (const std::string& name : is_positional(*option) ? std::vector<std::string>() : names_of(*option)) {
      names += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      if (name.starts_with("--")) break;
    }
    if (is_positional(*option)) {
      if (!fish_action(*option).empty()) text += format("{}{}\n", start, fish_action(*option));
    } else {
      const std::string value =
          takes_value(*option) ? (option->holds == Option::kFile ? " -r" : " -x") + fish_action(*option) : "";
      text += format("{}{}{} -d {}\n", start, names, value, fish_quoted(brief_help(*option)));
    }
  }
  return text;
}

std::string for_all(const Command& root, std::string (*part)(const Command&, const std::string&)) {
  std::string text;
  for_each_command(root,
                   [&](const Command& command, const std::string& path) { text += part(command, path); });
  return text;
}

// The paths that more words of a command follow, parted by " | ".
std::string branching_paths(const Command& root) {
  std::vector<std::string> paths;
  for_each_command(root, [&](const Command& command, const std::string& path) {
    if (!command.subcommands.empty()) paths.push_back(format("'{}'", path));
  });
  return join(paths, " | ");
}

}  // namespace

std::string bash_completions(const Command& root) {
  return format(R"sh({}
# shellcheck shell=bash

_pbtool_types() {{
  local schemas=() index value names
  for ((index = 1; index < COMP_CWORD - 1; index++)); do
    value=${{COMP_WORDS[index + 1]}}
    [[ $value != = ]] || value=${{COMP_WORDS[index + 2]}}
    case ${{COMP_WORDS[index]}} in
      -s | --schema | --proto | --descriptor_set_in | -I | --proto_path) schemas+=("${{COMP_WORDS[index]}}" "${{value/#\~/$HOME}}") ;;
    esac
  done
  names=$(command pbtool schema list "${{schemas[@]}}" 2>/dev/null)
  echo "$names"
  awk -F. '{{ print $NF }}' <<<"$names" | sort | uniq -u
}}

_pbtool() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} path=pbtool index words=
  # Readline parts --to=json at the sign.
  [[ $current != = ]] || current=
  [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  case ${{COMP_WORDS[1]}} in
    {}) ;;
    *) ((COMP_CWORD == 1)) || path+=' {}' ;;
  esac
  for ((index = 1; index < COMP_CWORD; index++)); do
    case $path in {}) path+=" ${{COMP_WORDS[index]}}" ;; esac
  done
  case $path in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}

complete -F _pbtool pbtool
)sh",
                kHeading, join(subcommand_names(root), " | "), root.implied_subcommand().name,
                branching_paths(root), for_all(root, bash_case));
}

std::string zsh_completions(const Command& root) {
  return format(R"sh(#compdef pbtool
{}

_pbtool_types() {{
  local -a schemas names
  local index
  for ((index = 1; index < $#words; index++)); do
    case $words[index] in
      -s | --schema | --proto | --descriptor_set_in | -I | --proto_path) schemas+=($words[index] ${{(Q)~words[index + 1]}}) ;;
      --schema=* | --proto_path=*) schemas+=(${{(Q)words[index]}}) ;;
    esac
  done
  names=(${{(f)"$(command pbtool schema list $schemas 2>/dev/null)"}})
  names+=(${{(f)"$(print -rl -- ${{names##*.}} | sort | uniq -u)"}})
  compadd "$@" -a names
}}

_pbtool() {{
  local named=pbtool
  case $words[2] in
    {}) ;;
    *) ((CURRENT == 2)) || named+=' {}' ;;
  esac
  while ((CURRENT > 2)); do
    case $named in
      {}) named+=" $words[2]"; shift words; ((CURRENT--)) ;;
      *) break ;;
    esac
  done
  case $named in
{}  esac
}}

if [[ $funcstack[1] == _pbtool ]]; then _pbtool "$@"; else compdef _pbtool pbtool; fi
)sh",
                kHeading, join(subcommand_names(root), " | "), root.implied_subcommand().name,
                branching_paths(root), for_all(root, zsh_case));
}

std::string fish_completions(const Command& root) {
  return format(R"sh({}

# Whether the line starts with these words of a command; and whether it has no others.
function __pbtool_in
    set -l words (commandline -opc)
    set -l last (count $argv)
    if set -q words[2]; and not contains -- $words[2] {}
        set words[2] {}
    end
    test (count $words) -ge $last; and test "$words[2..$last]" = "$argv[2..$last]"
end

function __pbtool_at
    test (count (commandline -opc)) -eq (count $argv); and begin
        test (count $argv) -eq 1; or __pbtool_in $argv
    end
end

function __pbtool_types
    set -l words (commandline -opc)
    set -l schemas
    for index in (seq (math (count $words) - 1))
        switch $words[$index]
            case -s --schema --proto --descriptor_set_in -I --proto_path
                set -a schemas $words[$index] (string replace -r '^~' $HOME -- $words[(math $index + 1)])
            case '--schema=*' '--proto_path=*'
                set -a schemas $words[$index]
        end
    end
    set -l names (command pbtool schema list $schemas 2>/dev/null)
    printf '%s\n' $names
    string replace -r '.*\.' '' -- $names | sort | uniq -u
end

complete -c pbtool -f
complete -c pbtool -n '__pbtool_at pbtool; and string match -qr "[./]" -- (commandline -ct)' -F
{})sh",
                kHeading, join(subcommand_names(root), " "), root.implied_subcommand().name,
                for_all(root, fish_lines));
}

}  // namespace pbtool
