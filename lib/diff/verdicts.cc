#include "diff/verdicts.h"

#include <algorithm>
#include <filesystem>

#include "base/color.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/xml.h"

namespace pbtool {
namespace {

struct Wording {
  std::string_view word;
  Color color;
};
constexpr Wording kWordings[] = {
    {"same", Color::kGreen},     {"different", Color::kRed}, {"missing", Color::kRed}, {"extra", Color::kRed},
    {"updated", Color::kYellow}, {"added", Color::kGreen},   {"failed", Color::kRed}};

const std::string& file_of(const Verdict& verdict) {
  return verdict.kind == Verdict::kExtra ? verdict.files.actual : verdict.files.golden;
}

}  // namespace

std::string verdict_line(const Verdict& verdict, bool color) {
  const Wording& wording = kWordings[verdict.kind];
  const std::string word = format("{:<9}", wording.word);
  return format("{} {}{}{}\n", color ? colored(wording.color, word) : word, printable_line(file_of(verdict)),
                verdict.summary.empty() ? "" : ": ", printable_line(verdict.summary));
}

std::string verdict_count(std::span<const Verdict> verdicts) {
  std::vector<std::string> parts;
  for (size_t kind = 0; kind < std::size(kWordings); ++kind) {
    const auto count = std::count_if(verdicts.begin(), verdicts.end(),
                                     [kind](const Verdict& each) { return each.kind == kind; });
    if (count != 0) parts.push_back(format("{} {}", count, kWordings[kind].word));
  }
  return format("{}: {}", count_of(verdicts.size(), "file"), join(parts, ", "));
}

std::string junit_report(std::span<const Verdict> verdicts) {
  size_t failures = 0;
  size_t errors = 0;
  std::string cases;
  for (const Verdict& verdict : verdicts) {
    cases += format(R"(    <testcase classname="pbtool.check" name="{}" file="{}")",
                    xml_text(verdict.files.name), xml_text(file_of(verdict)));
    if (!verdict.is_failure() && verdict.kind != Verdict::kTrouble) {
      cases += "/>\n";
      continue;
    }
    ++(verdict.is_failure() ? failures : errors);
    cases += format(">\n      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n    </testcase>\n",
                    verdict.is_failure() ? "failure" : "error", kWordings[verdict.kind].word,
                    xml_text(verdict.summary), xml_text(verdict.details));
  }
  const std::string counts = format(R"(name="pbtool check" tests="{}" failures="{}" errors="{}")",
                                    verdicts.size(), failures, errors);
  return format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}  "
      "</testsuite>\n</testsuites>\n",
      counts, cases);
}

std::string github_annotation(const Verdict& verdict) {
  const auto data = [](std::string_view text) {
    return replaced(printable(text), {{"%", "%25"}, {"\n", "%0A"}});
  };
  const auto property = [&](std::string_view text) {
    return replaced(data(text), {{":", "%3A"}, {",", "%2C"}});
  };
  const std::string file = std::filesystem::path(file_of(verdict)).lexically_normal();
  return format("::error file={},title={}::{}\n", property(file),
                property(format("pbtool check: {}", verdict.files.name)),
                data(trim(format("{}\n{}", verdict.summary, verdict.details))));
}

std::string without_github_commands(std::string_view text) { return replaced(text, {{"##[", "#\\043["}}); }

}  // namespace pbtool
