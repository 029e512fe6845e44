#include "output/report_output.h"

#include "base/color.h"
#include "base/format.h"
#include "format/formats.h"

namespace pbtool {

bool ReportOutput::has_color(std::string_view when) const { return wants_color(when, is_terminal()); }

void ReportOutput::write(std::string_view bytes) {
  reporter_.make_way();
  output_.write(bytes);
}

void ReportOutput::finish(bool is_sound) {
  if (!is_sound && output_.file().replaces_file()) return note(reporter_, left_as_it_was(path_));
  finish();
}

std::string report_format(const std::string& to, const std::string& path) {
  if (!to.empty()) return to;
  if (lower_case(without_compression_extension(path)).ends_with(".svg")) return "svg";
  const Format* named = format_by_extension(path);
  return named == &kJsonFormat || named == &kCsvFormat ? std::string(named->name) : "text";
}

void write_report(const std::string& path, std::string_view text, Reporter& reporter) {
  ReportOutput output(path, reporter);
  output.write(text);
  output.finish();
}

Diagnostic left_as_it_was(const std::string& path) {
  return {.cause = "it is left as it was, because of the errors",
          .remedy = "to keep what could be read, give -o a new name",
          .input = path};
}

}  // namespace pbtool
