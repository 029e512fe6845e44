// What a run has done so far, across its inputs and in their order: the records that count towards --skip and
// --limit, the warnings already given, and whether anything went wrong. One thread uses it at a time.
#pragma once

#include <algorithm>
#include <set>
#include <string>

#include "base/warnings.h"
#include "pipeline/reporter.h"
#include "pipeline/settings.h"

namespace pbtool {

class Ledger {
 public:
  Ledger(const ConvertSettings& settings, Reporter& reporter) : settings_(settings), reporter_(reporter) {}

  // Counts a record that passed the conditions. Returns whether it is to be written.
  bool admit();

  bool is_skipping() const { return passed_ < settings_.skip; }
  bool is_full() const { return admitted() >= settings_.limit; }
  uint64_t admitted() const { return passed_ - std::min(passed_, settings_.skip); }
  uint64_t left_to_skip() const { return settings_.skip - std::min(passed_, settings_.skip); }
  uint64_t left_to_admit() const { return settings_.limit - admitted(); }

  // Counts records that were stepped over for --skip.
  void skipped(uint64_t count) { passed_ += count; }

  // `input` names the diagnostic's input if it does not name one itself.
  void warn(Warning warning, const std::string& input);
  void warn_all(Warnings& warnings, const std::string& input);
  void error(Diagnostic diagnostic, const std::string& input);
  void note(const Diagnostic& diagnostic) { reporter_.note(diagnostic); }

  bool has_failed() const { return failed_; }
  Progress& progress() { return reporter_.progress(); }

 private:
  const ConvertSettings& settings_;
  Reporter& reporter_;
  std::set<Subject> warned_;
  uint64_t passed_ = 0;
  bool failed_ = false;
};

}  // namespace pbtool
