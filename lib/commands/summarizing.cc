// summary.
#include "base/format.h"
#include "commands/commands.h"
#include "commands/input_sequence.h"
#include "commands/inputs.h"
#include "explore/summary_report.h"
#include "explore/type_hint.h"
#include "output/report_output.h"
#include "pipeline/record_loop.h"

namespace pbtool {
namespace {

void summarize_input(Summary& summary, const InputSequence::Opened& opened, QueryCache& queries,
                     RunState& state) {
  ProbedInput& input = *opened.input;
  const bool needs_type = queries.options().select.empty() || queries.reads_payloads();
  if (needs_type) require_readable_without_type(input, opened.options);
  if (needs_type && !input.has_types() && !opened.options.raw && !state.reporter().is_quiet &&
      state.is_new("no type"))
    note(state.reporter(), {.cause = "no type is given, so fields are shown by number",
                            .remedy = type_hint(input, opened.options.limits),
                            .input = input.name});
  RecordLoop(input, opened.options, queries, summary, state).run();
}

}  // namespace

Outcome summarize_files(const ExploreSettings& settings, Reporter& reporter) {
  ReadOptions options(settings.input, settings.schemas);
  options.shape_request.is_for_paths = true;
  const std::string to = report_format(settings.to, settings.output);
  if (to != "text" && to != "json")
    fail(format("summary has no {} output", to), "give --to text or --to json");
  const std::vector<std::string> files = files_of(settings.files, settings.output);
  const std::shared_ptr<const Schema> schema = load_schema(settings.schemas, reporter);
  ReportOutput output(settings.output, reporter);
  QueryCache queries({.where = settings.records.where, .select = settings.select, .as = settings.as});
  RunState state(settings.records, reporter);
  Summary summary(settings.select);
  InputSequence inputs(files, options, schema, state);
  while (const std::optional<InputSequence::Opened> next = inputs.next()) {
    try {
      summarize_input(summary, *next, queries, state);
    } catch (Error& error) {
      error.diagnostic().name_input(next->input->name);
      state.error(error.diagnostic());
    }
  }
  // Figures for a part of the input would pass for those of the whole.
  if (state.has_failed() && (!settings.records.keep_going || summary.records() == 0))
    return Outcome::kTrouble;
  queries.require_some_fit(reporter);
  if (summary.left_out())
    warn(reporter, {.cause = format("there is room for {} rows, so later ones are left out, starting with {}",
                                    Summary::kMostRows, *summary.left_out()),
                    .remedy = "--select gives a map one row for all its keys"});
  const SummaryStyle style = {settings.top != 0 ? settings.top : 10,
                              bytes_spelling_named(options.bytes).value_or(BytesSpelling::kUtf8),
                              output.width(), output.has_color(settings.color),
                              settings.top != 0 || !settings.select.empty()};
  output.write(to == "json" ? summary_as_json(summary, style) : summary_as_table(summary, style));
  output.finish(!state.has_failed());
  return fine_if(!state.has_failed());
}

}  // namespace pbtool
