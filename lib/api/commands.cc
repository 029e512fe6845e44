#include "commands/commands.h"

#include "ecosystem/ecosystem.h"
#include "io/compression.h"
#include "io/output.h"

namespace pbtool {
namespace {

// A reader that has gone is no trouble, as when the output is piped into head.
template <typename Command, typename Settings>
Outcome reported(Command command, const Settings& settings, Reporter& reporter) {
  try {
    return command(settings, reporter);
  } catch (const ClosedPipe&) {
    return Outcome::kFine;
  } catch (const Error& error) {
    reporter.report(Severity::kError, error.diagnostic());
  } catch (const std::system_error& error) {
    reporter.report(Severity::kError, {.cause = error.what()});
  }
  return Outcome::kTrouble;
}

template <typename Settings>
Settings with_input(Settings settings) {
  if (settings.files.empty()) settings.files = {"-"};
  return settings;
}

}  // namespace

Outcome run_convert(const ConvertSettings& settings, Reporter& reporter) {
  return reported(convert_files, with_input(settings), reporter);
}
Outcome run_edit(const EditSettings& settings, Reporter& reporter) {
  return reported(edit_files, with_input(settings), reporter);
}

Outcome run_fmt(const FmtSettings& settings, Reporter& reporter) {
  return reported(format_files, with_input(settings), reporter);
}

Outcome run_diff(const DiffSettings& settings, Reporter& reporter) {
  return reported(diff_files, settings, reporter);
}
Outcome run_check(const CheckSettings& settings, Reporter& reporter) {
  return reported(check_goldens, settings, reporter);
}
Outcome run_inspect(const ExploreSettings& settings, Reporter& reporter) {
  return reported(inspect_file, with_input(settings), reporter);
}
Outcome run_stats(const ExploreSettings& settings, Reporter& reporter) {
  return reported(sum_up_sizes, with_input(settings), reporter);
}
Outcome run_summary(const ExploreSettings& settings, Reporter& reporter) {
  return reported(summarize_files, with_input(settings), reporter);
}
Outcome run_guess(const ExploreSettings& settings, Reporter& reporter) {
  return reported(guess_type, with_input(settings), reporter);
}
Outcome run_plot(const ExploreSettings& settings, Reporter& reporter) {
  return reported(plot_files, with_input(settings), reporter);
}
Outcome run_schema_list(const SchemaSettings& settings, Reporter& reporter) {
  return reported(list_types, settings, reporter);
}
Outcome run_schema_show(const SchemaSettings& settings, Reporter& reporter) {
  return reported(show_source, settings, reporter);
}
Outcome run_schema_export(const SchemaSettings& settings, Reporter& reporter) {
  return reported(export_schemas, settings, reporter);
}

Outcome run_schema_sample(const SchemaSettings& settings, Reporter& reporter) {
  return reported(print_sample, settings, reporter);
}

std::vector<std::string> format_names(Formats which) {
  std::vector<std::string> names;
  for (const Format* row : all_formats()) {
    if (which == Formats::kAll || (which == Formats::kBinary ? row->is_binary : row->is_readable()))
      names.emplace_back(row->name);
  }
  return names;
}

std::vector<std::string> framing_names() {
  std::vector<std::string> names;
  for (const Framing* framing : named_framings()) names.emplace_back(framing->name);
  return names;
}

std::vector<std::string> compression_names() {
  std::vector<std::string> names = {"none"};
  for (const Compression* compression : all_compressions()) names.emplace_back(compression->name);
  return names;
}

std::vector<std::string> bytes_names() { return {kBytesSpellings.begin(), kBytesSpellings.end()}; }

std::vector<std::string> dialect_names() {
  std::vector<std::string> names;
  for (const Ecosystem* ecosystem : all_ecosystems()) {
    if (!ecosystem->dialect.empty()) names.emplace_back(ecosystem->dialect);
  }
  names.emplace_back("proto");
  return names;
}

}  // namespace pbtool
