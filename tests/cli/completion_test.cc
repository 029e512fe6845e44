// The completion scripts, each in its own shell.
#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

// What is typed after "pbtool ", and what Tab makes of its last word.
constexpr std::pair<const char*, const char*> kCompletions[] = {
    {"dec", "decode"},
    {"schema ex", "export"},
    {"diff --abs", "--abs-tol"},
    {"decode --to y", "yaml"},
    {"decode -t HistogramPr", "HistogramProto"},
    {"encode -s kinds3.proto --type kinds3.I", "kinds3.Item"},
    {"schema show -s kinds3.proto Ite", "Item"},
    {"order.binpb --sel", "--select"}};

// Bash leaves these to readline.
constexpr std::pair<const char*, const char*> kFileCompletions[] = {
    {"decode ord", "order.binpb"}, {"encode -s kinds3.p", "kinds3.proto"}, {"order.b", "order.binpb"}};

void add_files(const Shell& shell) { shell.out("cp $SCHEMAS/kinds3.proto .; touch order.binpb"); }

template <typename Complete>
void check_completions(Complete complete) {
  for (const auto& [typed, completed] : kCompletions) CHECK(complete(typed) == std::string(completed) + "\n");
  for (const auto& [typed, completed] : kFileCompletions)
    CHECK(complete(typed) == std::string(completed) + "\n");
}

TEST_CASE("bash completes commands, options, choices and type names") {
  const Shell shell;
  add_files(shell);
  const auto offers = [&](const std::string& words) {
    return shell.out(format(
        "source <(pbtool completions bash); COMP_WORDS=(pbtool {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))\n"
        "compopt() {{ :; }}; _pbtool; echo \"${{COMPREPLY[*]}}\"",
        words));
  };
  for (const auto& [typed, completed] : kCompletions) CHECK(offers(typed) == std::string(completed) + "\n");
  CHECK(offers("d") == "decode diff\n");
  CHECK(offers("decode --to = y") == "yaml\n");
}

TEST_CASE("fish completes them, and files") {
  const Shell shell;
  add_files(shell);
  const auto offers = [&](const std::string& words) {
    return shell.out(
        format("HOME=$PWD/.home fish --no-config -c 'pbtool completions fish | source; complete -C \"pbtool "
               "{}\"' | cut -f1",
               words));
  };
  check_completions(offers);
  CHECK(offers("decode --limit ord").empty());
}

// Zsh completes only in its line editor, so this types at one, and has Ctrl-T write down the last word, less
// the = that follows an option.
TEST_CASE("zsh completes them, and files") {
  const Shell shell;
  add_files(shell);
  shell.out("mkdir .functions; pbtool completions zsh >.functions/_pbtool");
  shell.write(".zshrc", R"(
    fpath=($PWD/.functions $fpath); autoload -U compinit; compinit -u
    report() { print -r -- ${${${(z)BUFFER}[-1]}%=} >.word; BUFFER=exit; zle accept-line }
    zle -N report; bindkey -e; bindkey '^T' report; PS1=ready)");
  shell.write(".type", R"(
    zmodload zsh/zpty
    zpty shell TERM=xterm ZDOTDIR=$PWD zsh -d -i
    zpty -r shell line '*ready*'
    zpty -w -n shell "pbtool $1"$'\t\C-t'
    while zpty -r shell line; do :; done
    cat .word; rm .word)");
  const auto completes_to = [&](const std::string& words) {
    return shell.out(format("zsh -f .type '{}'", words));
  };
  check_completions(completes_to);
  CHECK(completes_to("decode --to=y") == "--to=yaml\n");
  CHECK(completes_to("decode --limit ord") == "ord\n");
}

}  // namespace
}  // namespace pbtool::test
