// The manual's examples give the output that it shows, and the generated files are current.
#include <re2/re2.h>

#include <filesystem>

#include "base/format.h"
#include "io/input.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

namespace fs = std::filesystem;

struct Shown {
  std::string command;
  std::string output;  // it may end in a line of dots
};

// A line of a code block that starts with "$ ", and the lines after it. scripts/run is pbtool itself.
std::vector<Shown> examples_in(const std::string& page) {
  std::vector<Shown> examples;
  bool is_in_example = false;
  for (const std::string_view line : split(page, '\n')) {
    if (line.starts_with("$ "))
      examples.push_back({replaced(line.substr(2), {{"scripts/run", "pbtool"}}), ""});
    is_in_example = line.starts_with("$ ") || (is_in_example && !line.starts_with("```"));
    if (is_in_example && !line.starts_with("$ ")) examples.back().output.append(line).push_back('\n');
  }
  std::erase_if(examples, [](const Shown& example) { return example.command.starts_with("scripts/"); });
  return examples;
}

std::vector<fs::path> page_paths() {
  std::vector<fs::path> paths = {source_path("README.md")};
  for (const fs::directory_entry& entry : fs::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") paths.push_back(entry.path());
  }
  return paths;
}

std::vector<std::string> pages() {
  std::vector<std::string> texts;
  for (const fs::path& path : page_paths()) texts.push_back(read_file(path));
  return texts;
}

// Messages count where an example shows some, or shows nothing at all.
TEST_CASE("each example in the manual prints what it shows") {
  size_t count = 0;
  for (const std::string& page : pages()) {
    const Shell shell;
    shell.out(format("ln -s '{}' docs; cp docs/samples/* .", source_path("docs")));
    for (const auto& [command, output] : examples_in(page)) {
      const std::string_view shown = command;  // a lambda, as in INFO, cannot capture a structured binding
      INFO(shown);
      const Ran ran = shell.run(command);
      const bool has_messages = output.empty() || output.find("pbtool: ") != std::string::npos;
      const size_t size = output.ends_with("\n...\n") ? output.size() - 4 : std::string::npos;
      CHECK((ran.out + (has_messages ? ran.err : "")).substr(0, size) == output.substr(0, size));
      if (output.empty()) CHECK(ran.status == 0);
      ++count;
    }
  }
  CHECK(count >= 30);
}

// The other examples need a server or a trained model. Their arguments are parsed, up to a last one that is
// wrong on purpose.
TEST_CASE("each command line in the manual is one that pbtool takes") {
  const Shell shell;
  size_t count = 0;
  for (const std::string& page : pages()) {
    const std::string joined = replaced(page, {{"\\\n", ""}});
    bool is_code = false;
    for (const std::string_view line : split(joined, '\n')) {
      is_code = is_code != line.starts_with("```");
      std::string command;
      if (!is_code || line.starts_with("$ ") ||
          !RE2::PartialMatch(std::string(line), R"((?:^|[|:] | {2})(pbtool (?:'[^']*'|[^|>&#'])*))",
                             &command))
        continue;
      CHECK_MESSAGE(shell.err(command + " --last") == Has{"unknown option --last"}, command);
      ++count;
    }
  }
  CHECK(count >= 20);
}

// As GitHub makes them.
bool has_anchor(const std::string& page, std::string_view anchor) {
  for (const std::string_view line : split(page, '\n')) {
    std::string heading;
    if (!RE2::FullMatch(std::string(line), "#+ (.*)", &heading)) continue;
    RE2::GlobalReplace(&heading, "[^\\w -]", "");
    if (replaced(lower_case(heading), {{" ", "-"}}) == anchor) return true;
  }
  return false;
}

TEST_CASE("each link in the manual leads to a file, and to a heading in it") {
  const RE2 link(R"(\]\(([^):#]*)#?([^):]*)\))");
  size_t count = 0;
  for (const fs::path& path : page_paths()) {
    const std::string page = read_file(path);
    re2::StringPiece rest(page);
    for (std::string file, anchor; RE2::FindAndConsume(&rest, link, &file, &anchor); ++count) {
      const fs::path target = file.empty() ? path : path.parent_path() / file;
      const bool is_good = fs::exists(target) && (anchor.empty() || has_anchor(read_file(target), anchor));
      CHECK_MESSAGE(is_good, format("{}: {}#{}", path.string(), file, anchor));
    }
  }
  CHECK(count >= 100);
}

TEST_CASE("the files in completions/ are current; scripts/generate renews them") {
  const Shell shell;
  for (const auto& [command, file] :
       {std::pair("completions bash", "pbtool.bash"), std::pair("completions zsh", "_pbtool"),
        std::pair("completions fish", "pbtool.fish"), std::pair("man", "pbtool.1")}) {
    shell.out(format("pbtool {} | diff '{}/{}' - >&2", command, source_path("completions"), file));
  }
}

}  // namespace
}  // namespace pbtool::test
