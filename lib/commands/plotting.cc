// plot.
#include <algorithm>
#include <filesystem>

#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "commands/exploration.h"
#include "commands/report_output.h"
#include "explore/collector.h"
#include "explore/drawing.h"
#include "io/folder.h"
#include "pipeline/expansion.h"
#include "pipeline/message_stream.h"
#include "pipeline/type_hint.h"

namespace pbtool {
namespace {

namespace fs = std::filesystem;

struct RunFile {
  std::string path;
  fs::path run;
};

// As in TensorBoard, the event files of one folder are one run.
std::vector<RunFile> find_runs(const std::vector<std::string>& paths) {
  const auto holds_events = [](const fs::path& path) {
    return known_file(path.string()).type == "tensorflow.Event";
  };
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

void collect(Collector& collector, OpenedInput& opened, const ExploreSettings& settings, Reporter& reporter) {
  const Limits& limits = settings.input.limits;
  if (!opened.has_type() && settings.select.empty()) fail("no type is given", type_hint(opened, limits));
  const Expansion expansion(spell_out_values, settings.as, *opened.type, *opened.schema);
  Nesting nesting = expansion.nesting();
  std::vector<Selector> selectors;
  selectors.reserve(settings.select.size());
  for (const std::string& path : settings.select)
    selectors.emplace_back(parse_path(path), *opened.type, *opened.schema, nesting);
  const bool expands = ask_for_expansion(settings.select, *opened.type, *opened.schema, settings.as);
  Warnings unread;
  Reader reader(*opened.schema, limits, UnknownFields::kKeep, unread);
  reader.use(&nesting);
  Tree tree(reader);
  Buffer expanded;
  MessageStream stream(opened, settings.input);
  for (Record record; stream.next(record); ++reporter.progress().records) {
    reporter.warn_all(stream.take_warnings());
    Value message = expansion.start(reader, nesting, record.payload);
    if (expands) message = expansion.unpack(reader, nesting, message, expanded);
    if (selectors.empty()) collector.add_known(tree, Item::root(*opened.type, record.payload));
    for (const Selector& selector : selectors)
      collector.add_selected(reader, *opened.type, message, selector);
    opened.input.release_before(record.offset);
  }
  reporter.warn_all(stream.take_warnings());
}

// A chart leaves them out, as TensorBoard does. A table is the data itself, so it keeps them.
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
      ? reporter.warn({.cause = cause + ", so their steps occur more than once"})
      : reporter.note({.cause = cause + ", which the chart leaves out", .remedy = "--to csv has them all"});
}
[[noreturn]] void fail_empty(const ExploreSettings& settings, const Collector& collector) {
  if (const std::vector<std::string> titles = collector.titles(); !titles.empty())
    fail(format("no tag matches {}", quote(settings.tag)), suggestion(settings.tag, titles, "tags"));
  if (!settings.select.empty()) fail("there is nothing to plot: no value is selected");
  fail("there is nothing to plot: no scalars and no histogram", "--select PATH plots any numbers");
}

}  // namespace

bool run_plot(const ExploreSettings& settings, Reporter& reporter) {
  const std::string to = settings.output_format();
  if (to == "json") fail("plot has no JSON output", "give --to csv or --to svg");
  const std::string extension = lower_case(fs::path(settings.output).extension().string());
  if (extension == ".png" || extension == ".jpg" || extension == ".pdf")
    fail(format("plot cannot write {} files", extension), "the picture it makes is .svg");
  const std::shared_ptr<const Schema> schema = load_schema(settings.input.schemas, reporter);
  Collector collector(settings.tag);
  std::vector<Diagnostic> errors;
  for (const RunFile& file : find_runs(settings.files)) {
    refuse_to_replace(file.path, settings.output);
    collector.start_run(file.run);
    try {
      Warnings warnings;
      OpenedInput opened = open_input(InputSource::open(file.path, reporter.progress()), settings.input,
                                      kTextFormat, schema, warnings);
      reporter.warn_all(warnings.take());
      collect(collector, opened, settings, reporter);
    } catch (Error& error) {
      error.diagnostic().name_input(input_name(file.path));
      errors.push_back(error.diagnostic());
    }
  }
  std::vector<Panel> panels = collector.finish();
  if (panels.empty() && errors.empty()) fail_empty(settings, collector);
  settle_superseded_steps(panels, to == "csv" && !settings.histogram, reporter);
  if (panels.empty() && errors.empty()) fail("there is nothing to plot");
  for (Panel& panel : panels) {
    if (!settings.histogram || panel.is_histogram()) continue;
    for (Series& series : panel.series) {
      const auto left_out = std::count_if(series.points.begin(), series.points.end(),
                                          [](const Point& point) { return !std::isfinite(point.y); });
      if (left_out != 0)
        reporter.warn({.cause = format("NaN and infinity are in no bucket: {}", count_of(left_out, "value")),
                       .path = panel.title});
    }
    count_into_buckets(panel);
  }
  ReportOutput output(settings.output, reporter);
  // The log of a run that is still going ends in half a record, and is worth drawing.
  if (!panels.empty()) {
    const ChartStyle style = {output.width(), output.has_color(settings.color), settings.log};
    const std::string text = to == "svg"   ? draw_as_svg(panels, settings.log)
                             : to == "csv" ? chart_as_csv(panels)
                                           : draw_in_terminal(panels, style);
    output.write(to == "csv" && output.is_terminal() ? printable(text) : text);
  }
  for (const Diagnostic& error : errors) reporter.report(Severity::kError, error);
  if (!panels.empty()) output.finish(errors.empty());
  return errors.empty();
}

}  // namespace pbtool
