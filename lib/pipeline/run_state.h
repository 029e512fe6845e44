// What a run has done so far, across its inputs and in their order: the records that count towards --skip and
// --limit, the warnings that were given, and whether anything went wrong. One thread uses it at a time.
#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "input/description.h"

namespace pbtool {

class RunState {
 public:
  RunState(RecordSelection selection, Reporter& reporter)
      : selection_(std::move(selection)), reporter_(reporter) {}

  const RecordSelection& selection() const { return selection_; }
  Reporter& reporter() { return reporter_; }

  // Later diagnostics that name no input are about this one.
  void start_input(const InputDescription& input);

  // Counts records that have passed the conditions.
  void count(uint64_t records) { passed_ += records; }
  uint64_t left_to_skip() const { return selection_.skip - std::min(passed_, selection_.skip); }
  uint64_t admitted() const { return passed_ - std::min(passed_, selection_.skip); }
  uint64_t left_to_admit() const { return selection_.limit - admitted(); }

  // A strict reporter gets an error for a warning.
  void warn(Warning warning);
  void warn_all(Warnings& warnings);
  void error(Diagnostic diagnostic);
  // True the first time in the run for each warning about a type.
  bool is_new(const std::string& warning) { return said_.insert(warning).second; }

  bool has_failed() const { return has_failed_; }

 private:
  RecordSelection selection_;
  Reporter& reporter_;
  std::string input_;
  std::set<Subject> warned_;
  std::set<std::string> said_;
  std::vector<std::shared_ptr<const Schema>>
      schemas_;  // kept, since subjects are told apart by their types' addresses
  uint64_t passed_ = 0;
  bool has_failed_ = false;
};

}  // namespace pbtool
