// completions and man.
#include <memory>

#include "command.h"
#include "completions.h"
#include "io/output.h"
#include "man_page.h"

namespace pbtool {

Command completions_command() {
  const auto shell = std::make_shared<std::string>();
  return {
      .name = "completions",
      .summary = "Print a script that completes commands, options and type names",
      .groups = {{"Options", {{"shell", "SHELL", "The shell", shell.get(), {"bash", "zsh", "fish"}, true}}}},
      .examples = {{"For this shell only", "source <(pbtool completions bash)"},
                   {"For good", "pbtool completions fish > ~/.config/fish/completions/pbtool.fish"}},
      .run = [shell] {
        write_file("-", (*shell == "bash"  ? bash_completions
                         : *shell == "zsh" ? zsh_completions
                                           : fish_completions)(root_command()));
        return Outcome::kFine;
      }};
}

Command man_command() {
  return {.name = "man",
          .summary = "Print the manual page",
          .examples = {{"Read it without installing it", "pbtool man | man -l -"}},
          .run = [] {
            write_file("-", man_page(root_command()));
            return Outcome::kFine;
          }};
}

}  // namespace pbtool
