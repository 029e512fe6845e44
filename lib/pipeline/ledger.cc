#include "pipeline/ledger.h"

namespace pbtool {

bool Ledger::admit() {
  const bool skipped = is_skipping();
  ++passed_;
  return !skipped;
}

void Ledger::warn(Warning warning, const std::string& input) {
  const bool has_subject = warning.subject != Subject();
  if (has_subject && !warned_.insert(warning.subject).second) return;
  if (reporter_.is_strict) return error(std::move(warning.diagnostic), input);
  warning.diagnostic.name_input(input);
  reporter_.warn(warning.diagnostic);
}

void Ledger::warn_all(Warnings& warnings, const std::string& input) {
  for (Warning& warning : warnings.take()) warn(std::move(warning), input);
}

void Ledger::error(Diagnostic diagnostic, const std::string& input) {
  diagnostic.name_input(input);
  failed_ = true;
  reporter_.report(Severity::kError, diagnostic);
}

}  // namespace pbtool
