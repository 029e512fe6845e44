#include "commands/report_output.h"

#include "base/color.h"

namespace pbtool {

bool ReportOutput::has_color(std::string_view when) const { return wants_color(when, is_terminal()); }

void ReportOutput::write(std::string_view bytes) {
  reporter_.make_way();
  output_.write(bytes);
}

void ReportOutput::finish(bool is_sound) {
  if (!is_sound && output_.file().replaces_file()) return reporter_.note(left_as_it_was(path_));
  finish();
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
