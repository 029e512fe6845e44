
#include <filesystem>

#include "base/format.h"
#include "commands/commands.h"
#include "commands/golden_file.h"
#include "diff/goldens.h"
#include "diff/verdicts.h"
#include "io/output.h"
#include "output/report_output.h"

namespace pbtool {
namespace {

std::string indented(std::string_view lines) {
  std::string text;
  for (const std::string_view line : split(lines, '\n')) text += line.empty() ? "" : format("  {}\n", line);
  return text;
}

class Check {
 public:
  Check(const CheckSettings& settings, Reporter& reporter)
      : settings_(settings),
        reporter_(reporter),
        schemas_(reporter),
        output_(settings_.output, reporter),
        style_{output_.has_color(settings_.color), output_.width() - 2} {
    schemas_[settings_.schemas];
  }

  Outcome run() {
    for (FilePair& files : find_pairs()) {
      Verdict& verdict = verdicts_.emplace_back(Verdict{std::move(files)});
      std::string shown;
      guarded(verdict, [&] { shown = compare(verdict); });
      if (!settings_.update) show(verdict, shown);
    }
    // Before anything is rewritten, since a slip in an option makes files differ.
    if (misfits_ && !misfits_->empty()) throw Error(misfits_->front().error);
    for (Verdict& verdict : verdicts_) {
      if (!settings_.update) break;
      guarded(verdict, [&] { update(verdict); });
      show(verdict, "");
    }
    return finish();
  }

 private:
  std::vector<FilePair> find_pairs() const {
    const std::string& golden = settings_.sides[kLeft].path;
    const std::string& actual = settings_.sides[kRight].path;
    if (golden == "-" && (settings_.update || actual == "-"))
      fail("the golden cannot be standard input here");
    if (!settings_.update && std::filesystem::is_directory(actual) && !std::filesystem::exists(golden))
      fail(format("there is no folder {}", golden), "--update makes it, with a golden for each actual file");
    // A report may lie in either folder, but not in the place of a file that is to be compared.
    for (const std::string& report : {settings_.junit, settings_.output}) {
      if (!std::filesystem::is_regular_file(report)) continue;
      for (const FilePair& pair : pair_files(golden, actual, {settings_.config})) {
        if (!pair.has_golden || pair.actual.empty()) continue;
        for (const std::string& file : {pair.golden, pair.actual}) refuse_to_replace(file, report);
      }
    }
    std::vector<FilePair> pairs =
        pair_files(golden, actual, {settings_.junit, settings_.config, settings_.output});
    const bool has_actual =
        std::any_of(pairs.begin(), pairs.end(), [](const FilePair& pair) { return !pair.actual.empty(); });
    if (pairs.empty()) fail(format("there is nothing to compare: {} and {} hold no files", golden, actual));
    if (settings_.update && !has_actual)
      fail(format("there is nothing to update from: {} holds no files", actual));
    return pairs;
  }

  template <typename Action>
  void guarded(Verdict& verdict, Action action) {
    try {
      action();
    } catch (Error& error) {
      Diagnostic& diagnostic = error.diagnostic();
      diagnostic.name_input(verdict.files.golden);
      reporter_.report(Severity::kError, diagnostic);
      verdict.kind = Verdict::kTrouble;
      verdict.summary = diagnostic.summary();
      verdict.details = diagnostic.remedy;
    }
  }

  // A pipe is kept in memory, since an update reads it a second time.
  InputFile source_of(const std::string& path) {
    if (!settings_.update || std::filesystem::is_regular_file(path))
      return InputFile::open(path, reporter_.progress);
    auto [kept, is_new] = piped_.try_emplace(path);
    if (is_new) kept->second = Input::open(path).read_all(settings_.input.limits);
    return {path, Input(kept->second, nullptr)};
  }

  // Returns the details as they are to be shown.
  std::string compare(Verdict& verdict) {
    constexpr uint64_t kMostShown = 30;
    const FilePair& files = verdict.files;
    if (!files.trouble.empty()) fail(files.trouble, "give each pair a name of its own");
    if (files.actual.empty() || !files.has_golden) {
      verdict.kind = files.has_golden ? Verdict::kMissing : Verdict::kExtra;
      verdict.summary = files.has_golden ? "this golden has no actual file" : "this file has no golden";
      return {};
    }
    if (role_of(files.actual) == FileRole::kOpaque) {
      const Limits& limits = settings_.input.limits;
      if (Input::open(files.golden).read_all(limits) == Input::open(files.actual).read_all(limits)) return {};
      verdict.kind = Verdict::kDiffers;
      verdict.summary = "their bytes differ";
      return {};
    }
    Comparison comparison = Comparison::of_files(
        settings_, {source_of(files.golden), source_of(files.actual)}, schemas_, reporter_);
    DifferenceCount count;
    std::string shown;
    comparison.run([&](const Difference& difference) {
      count.add(difference);
      if (count.total() > kMostShown) return;
      verdict.details += difference_text(difference, comparison.values(), {});
      shown += difference_text(difference, comparison.values(), style_);
    });
    keep_common_misfits(comparison.rules().misfits());
    if (count.total() == 0) return {};
    verdict.kind = Verdict::kDiffers;
    verdict.summary = count.text();
    if (count.total() <= kMostShown) return shown;
    const std::string rest = format("and {} more, which pbtool diff shows; of all {}:\n{}",
                                    count.total() - kMostShown, count.total(), count.commonest());
    verdict.details += rest;
    return shown + rest;
  }

  // A folder may hold several types. An option has to fit only one of them.
  void keep_common_misfits(const std::vector<Rules::Misfit>& found) {
    if (!misfits_) misfits_ = found;
    std::erase_if(*misfits_, [&](const Rules::Misfit& earlier) {
      return std::none_of(found.begin(), found.end(),
                          [&](const Rules::Misfit& each) { return each.option == earlier.option; });
    });
  }

  void update(Verdict& verdict) {
    FilePair& files = verdict.files;
    if ((verdict.kind == Verdict::kDiffers || verdict.kind == Verdict::kExtra) &&
        role_of(files.actual) == FileRole::kOpaque)
      fail(format("{} is no protobuf, so --update does not write it", files.actual), "copy it");
    if (verdict.kind == Verdict::kDiffers) {
      CollectingReporter shown_before;
      Comparison comparison = Comparison::of_files(
          settings_, {source_of(files.golden), source_of(files.actual)}, schemas_, shown_before);
      rewrite_golden(comparison, reporter_);
      verdict.kind = Verdict::kUpdated;
    } else if (verdict.kind == Verdict::kExtra) {
      files.golden = add_golden(files.golden, source_of(files.actual), settings_, schemas_, reporter_);
      verdict = {files, Verdict::kAdded};
    } else if (verdict.kind == Verdict::kMissing) {
      verdict.summary += "; it is kept";
    }
  }

  void show(Verdict verdict, std::string_view details) {
    if (verdict.kind == Verdict::kSame) return;
    const bool is_marked = verdict.kind == Verdict::kTrouble || (verdict.is_failure() && !settings_.update);
    const std::string annotation = settings_.annotates && is_marked ? github_annotation(verdict) : "";
    if (verdict.kind == Verdict::kTrouble) verdict.summary.clear();  // standard error has it
    const std::string text = verdict_line(verdict, style_.color) + indented(details);
    write(output_, settings_.annotates ? without_github_commands(text) : text);
    Output log("-");  // GitHub reads annotations only there
    write(log, annotation);
  }

  // The verdict, the report and the updates do not depend on whether anyone is reading.
  static void write(Sink& sink, std::string_view text) {
    try {
      sink.write(text);
    } catch (const ClosedPipe&) {
      return;
    }
  }

  Outcome finish() {
    const auto any = [this](auto test) { return std::any_of(verdicts_.begin(), verdicts_.end(), test); };
    const bool differs = !settings_.update && any([](const Verdict& each) { return each.is_failure(); });
    write(output_, verdict_count(verdicts_) + '\n');
    if (differs && !settings_.compare.partial && any([](const Verdict& each) {
          return each.kind == Verdict::kDiffers || each.kind == Verdict::kExtra;
        }))
      write(output_, "If the actual files are right, --update makes the goldens match them.\n");
    const bool has_trouble = any([](const Verdict& each) { return each.kind == Verdict::kTrouble; });
    output_.finish(!has_trouble);
    if (!settings_.junit.empty()) write_report(settings_.junit, junit_report(verdicts_), reporter_);
    if (has_trouble) return Outcome::kTrouble;
    return differs ? Outcome::kDifferent : Outcome::kFine;
  }

  const CheckSettings& settings_;
  Reporter& reporter_;
  SchemaCache schemas_;
  ReportOutput output_;
  ReportStyle style_;
  std::vector<Verdict> verdicts_;
  std::optional<std::vector<Rules::Misfit>> misfits_;
  std::map<std::string, std::string> piped_;
};

}  // namespace

Outcome check_goldens(const CheckSettings& settings, Reporter& reporter) {
  if (settings.update && settings.compare.partial)
    fail("--update would replace partial goldens with whole messages",
         "edit them by hand, or leave out --partial");
  return Check(settings, reporter).run();
}

}  // namespace pbtool
