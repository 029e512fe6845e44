#include "pipeline/run_state.h"

namespace pbtool {

void RunState::start_input(const InputDescription& input) {
  input_ = input.name;
  schemas_.push_back(input.type.schema);
  std::erase_if(warned_, [](const Subject& subject) { return subject.topic == Subject::kOncePerInput; });
}

void RunState::warn(Warning warning) {
  if (warning.subject != Subject() && !warned_.insert(warning.subject).second) return;
  if (reporter_.is_strict) return error(std::move(warning.diagnostic));
  warning.diagnostic.name_input(input_);
  reporter_.report(Severity::kWarning, warning.diagnostic);
}

void RunState::warn_all(Warnings& warnings) {
  for (Warning& warning : warnings.take()) warn(std::move(warning));
}

void RunState::error(Diagnostic diagnostic) {
  diagnostic.name_input(input_);
  has_failed_ = true;
  reporter_.report(Severity::kError, diagnostic);
}

}  // namespace pbtool
