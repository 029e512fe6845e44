// plot.
#include <algorithm>
#include <filesystem>

#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "commands/commands.h"
#include "explore/collector.h"
#include "explore/drawing.h"
#include "explore/type_hint.h"
#include "input/probe.h"
#include "io/folder.h"
#include "output/report_output.h"
#include "pipeline/message_queue.h"
#include "query/expansion.h"

namespace pbtool {
namespace {

namespace fs = std::filesystem;

struct RunFile {
  std::string path;
  fs::path run;
};

// The event files of one folder are one run.
std::vector<RunFile> find_runs(const std::vector<std::string>& paths) {
  const auto holds_events = [](const fs::path& path) { return known_file(path.string()).is_run_log; };
  std::vector<RunFile> files;
  for (const std::string& path : paths) {
    std::vector<fs::path> found = {path};
    if (fs::is_directory(path)) {
      found = files_under(path);
      std::erase_if(found, [&](const fs::path& file) {
        return !holds_events(file) || format_by_extension(file.string()) != nullptr;
      });
      if (found.empty()) fail(format("the folder {} holds no event files", path));
    }
    const auto shares_folder = [&](const std::string& other) {
      return other != path && fs::path(other).parent_path() == fs::path(path).parent_path();
    };
    const bool goes_by_folder =
        fs::is_directory(path) || std::none_of(paths.begin(), paths.end(), shares_folder);
    for (const fs::path& file : found)
      files.push_back(
          {file, (goes_by_folder && holds_events(file) ? file.parent_path() : file).lexically_normal()});
  }
  // A run is named by what its path does not share with the others'.
  fs::path shared = files.front().run;
  const auto lies_below = [&](const RunFile& file) {
    return file.run.string().starts_with((shared / "").string()) && file.run != shared;
  };
  while (shared.has_relative_path() && !std::all_of(files.begin(), files.end(), lies_below))
    shared = shared.parent_path();
  const bool is_one_run = std::all_of(files.begin(), files.end(),
                                      [&](const RunFile& file) { return file.run == files.front().run; });
  for (RunFile& file : files)
    file.run = is_one_run                   ? ""
               : shared.has_relative_path() ? file.run.lexically_relative(shared)
               : file.run.empty()           ? "."
                                            : file.run;
  return files;
}

// What plot follows in the records of one type. Where types differ, a path has to fit only some.
struct PlottedPaths {
  PlottedPaths(const RecordType& type, const ExploreSettings& settings, bool may_misfit)
      : expansion(spell_out_values, settings.as, *type.message, *type.schema),
        expands(ask_for_expansion(settings.select, *type.message, *type.schema, settings.as)) {
    for (const std::string& text : settings.select) {
      const Path path = parse_path(text);
      try {
        paths.emplace_back(path, *type.message, *type.schema, expansion.embedded_types());
      } catch (const Error&) {
        if (!may_misfit || is_origin_path(text)) throw;
      }
    }
  }

  Expansion expansion;
  bool expands;
  std::vector<CompiledPath> paths;
};

// The order of the records matters to a chart, so only their decoding and their conditions are shared among
// threads. Returns whether the input was sound.
bool collect(Collector& collector, ProbedInput& input, const ReadOptions& options,
             const ExploreSettings& settings, Reporter& reporter) {
  if (!input.has_types() && settings.select.empty())
    fail("no type is given", type_hint(input, options.limits));
  std::map<const MessageType*, PlottedPaths> by_type;
  const auto paths_for = [&](const RecordType& type) -> PlottedPaths& {
    return by_type.try_emplace(type.message, type, settings, input.types_may_differ).first->second;
  };
  if (!input.types_may_differ) paths_for(input.type);
  Warnings unread;
  Reader reader(*input.type.schema, options.limits, UnknownFields::kKeep, unread);
  Tree tree(reader);
  Buffer expanded;
  MessageQueue queue(input, options, settings.records, settings.as);
  for (QueuedMessage next; queue.next(next); ++reporter.progress.records) {
    queue.report_to(reporter);
    auto& [expansion, expands, paths] = paths_for(*next.type);
    const Value message =
        expands ? expansion.unpack(reader, next.bytes(), expanded) : expansion.start(reader, next.bytes());
    if (settings.select.empty()) collector.add_known(tree, Item::root(*next.type->message, next.bytes()));
    for (const CompiledPath& path : paths)
      collector.add_selected(reader, {.payload = {}, .type = next.type, .origin = next.origin}, message,
                             path);
    queue.release_before(next);
  }
  queue.report_to(reporter);
  return !queue.has_failed();
}

// A chart leaves them out. A table is the data itself, so it keeps them.
void settle_superseded_steps(std::vector<Panel>& panels, bool are_kept, Reporter& reporter) {
  const auto is_superseded = [](const Point& point) { return point.is_superseded; };
  uint64_t count = 0;
  for (Panel& panel : panels) {
    for (Series& series : panel.series) {
      count += std::count_if(series.points.begin(), series.points.end(), is_superseded);
      if (!are_kept) std::erase_if(series.points, is_superseded);
    }
    if (!panel.is_histogram())
      std::erase_if(panel.series, [](const Series& series) { return series.points.empty(); });
  }
  std::erase_if(panels, [](const Panel& panel) { return panel.series.empty(); });
  if (count == 0) return;
  const std::string cause = format("a restart from an earlier step superseded {}", count_of(count, "value"));
  are_kept
      ? warn(reporter, {.cause = cause + ", so their steps occur more than once"})
      : note(reporter, {.cause = cause + ", which the chart leaves out", .remedy = "--to csv has them all"});
}
[[noreturn]] void fail_empty(const ExploreSettings& settings, const Collector& collector) {
  if (const std::vector<std::string> titles = collector.titles(); !titles.empty())
    fail(format("no tag matches {}", quote(settings.tag)), suggestion(settings.tag, titles, "tags"));
  if (!settings.select.empty()) fail("there is nothing to plot: no value is selected");
  fail("there is nothing to plot: no scalars and no histogram", "--select PATH plots any numbers");
}

void check_plot(const ExploreSettings& settings, const std::string& to) {
  if (to == "json" && !settings.tags) fail("plot has no JSON output", "give --to csv or --to svg");
  if (settings.tags &&
      (to == "svg" || !settings.select.empty() || settings.histogram || settings.smooth != 0))
    fail("--tags lists what there is to draw, so it takes no option for drawing");
  if (!(settings.smooth >= 0 && settings.smooth < 1))
    fail("--smooth takes a weight from 0 to below 1", "0.6 is a usual weight");
  if (settings.smooth != 0 && settings.histogram) fail("--smooth is for curves, so it takes no --histogram");
  const std::string extension = lower_case(fs::path(settings.output).extension().string());
  if (extension == ".png" || extension == ".jpg" || extension == ".pdf")
    fail(format("plot cannot write {} files", extension), "the picture it makes is .svg");
}

// Gives the panels their last form, as the options ask.
void finish_panels(std::vector<Panel>& panels, const ExploreSettings& settings, bool is_drawn,
                   Reporter& reporter) {
  for (Panel& panel : panels) {
    if (is_drawn) name_steps(panel);
    if (panel.is_histogram()) continue;
    if (settings.smooth != 0) smooth(panel, settings.smooth);
    if (settings.smooth != 0 && is_drawn) panel.title += format(" (smoothed, {})", settings.smooth);
    if (!settings.histogram) continue;
    for (Series& series : panel.series) {
      const auto left_out = std::count_if(series.points.begin(), series.points.end(),
                                          [](const Point& point) { return !std::isfinite(point.y); });
      if (left_out != 0)
        warn(reporter, {.cause = format("NaN and infinity are in no bucket: {}", count_of(left_out, "value")),
                        .path = panel.title});
    }
    count_into_buckets(panel);
  }
}

// Empty if there is nothing to show but the errors.
std::string plot_text(Collector& collector, const ExploreSettings& settings, const std::string& to,
                      const ReportOutput& output, bool has_errors, Reporter& reporter) {
  if (settings.tags) {
    const std::vector<LoggedTag> tags = collector.tags();
    if (!tags.empty()) return list_tags(tags, to, output.has_color(settings.color));
    if (!has_errors)
      fail(settings.tag.empty() ? "there are no tags: no event has a summary"
                                : format("no tag matches {}", quote(settings.tag)));
    return {};
  }
  std::vector<Panel> panels = collector.finish();
  if (panels.empty() && !has_errors) fail_empty(settings, collector);
  settle_superseded_steps(panels, to == "csv" && !settings.histogram, reporter);
  if (panels.empty() && !has_errors) fail("there is nothing to plot");
  if (panels.empty()) return {};
  finish_panels(panels, settings, to != "csv", reporter);
  return to == "svg" ? draw_as_svg(panels, settings.log)
         : to == "csv"
             ? chart_as_csv(panels)
             : draw_in_terminal(panels, {output.width(), output.has_color(settings.color), settings.log});
}

}  // namespace

Outcome plot_files(const ExploreSettings& settings, Reporter& reporter) {
  const std::string to = report_format(settings.to, settings.output);
  check_plot(settings, to);
  const std::shared_ptr<const Schema> schema = load_schema(settings.schemas, reporter);
  Collector collector(settings.tag);
  const ReadOptions options(settings.input, settings.schemas);
  std::vector<Diagnostic> errors;
  bool is_sound = true;
  for (const RunFile& file : find_runs(settings.files)) {
    refuse_to_replace(file.path, settings.output);
    collector.start_run(file.run);
    try {
      Warnings warnings;
      ProbedInput input = probe(InputFile::open(file.path, reporter.progress), options, schema, warnings);
      warn_all(reporter, warnings);
      is_sound = collect(collector, input, options, settings, reporter) && is_sound;
    } catch (Error& error) {
      error.diagnostic().name_input(input_name(file.path));
      errors.push_back(error.diagnostic());
    }
  }
  ReportOutput output(settings.output, reporter);
  // The log of a run that is still going ends in half a record, and is worth drawing.
  const std::string text = plot_text(collector, settings, to, output, !errors.empty(), reporter);
  output.write(to == "csv" && output.is_terminal() ? printable(text) : text);
  for (const Diagnostic& error : errors) reporter.report(Severity::kError, error);
  if (!text.empty()) output.finish(is_sound && errors.empty());
  return fine_if(is_sound && errors.empty());
}

}  // namespace pbtool
