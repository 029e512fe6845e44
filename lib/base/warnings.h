// Collects warnings, one per subject, so that a field that recurs a million times is mentioned once.
#pragma once

#include <compare>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "base/error.h"

namespace pbtool {

// What a warning is about: usually a message type and a field number.
struct Subject {
  enum Topic : uint8_t {
    kUnknownField,
    kMissingField,
    kRepeatedKey,
    kWrongType,
    kTooWide,
    kOncePerInput,
    kOverflow,
    kOther
  };

  Topic topic = kOther;
  const void* owner = nullptr;
  uint64_t number = 0;

  auto operator<=>(const Subject&) const = default;
};

struct Warning {
  Subject subject;
  Diagnostic diagnostic;
};

class Warnings {
 public:
  // True the first time for each subject. Ask before building the diagnostic, which may be costly.
  // Garbage can name millions of fields, so past kMostSubjects one last warning stands for the rest.
  bool is_new(const Subject& subject) {
    if (seen_.size() > kMostSubjects || !seen_.insert(subject).second) return false;
    if (seen_.size() <= kMostSubjects) return true;
    add({Subject::kOverflow}, {.cause = "there are more warnings, which are not shown"});
    return false;
  }

  void add(const Subject& subject, Diagnostic diagnostic) {
    pending_.push_back({subject, std::move(diagnostic)});
  }

  // Hands over the warnings added since the last call. Their subjects stay known.
  std::vector<Warning> take() { return std::exchange(pending_, {}); }
  std::vector<Warning>& pending() { return pending_; }

 private:
  static constexpr size_t kMostSubjects = 200;

  std::set<Subject> seen_;
  std::vector<Warning> pending_;
};

// Calls `action()`, and gives the input's name to any Error that it throws and any warning that it adds.
template <typename Action>
void naming_input(std::string_view name, Warnings& warnings, Action action) {
  naming_input(name, action);
  for (Warning& warning : warnings.pending()) warning.diagnostic.name_input(name);
}

// A strict reporter has the warning thrown instead.
inline void warn(Reporter& reporter, const Diagnostic& warning) {
  if (reporter.is_strict) throw Error(warning);
  reporter.report(Severity::kWarning, warning);
}

inline void warn_all(Reporter& reporter, Warnings& warnings, std::string_view input = {}) {
  for (Warning& warning : warnings.take()) {
    warning.diagnostic.name_input(input);
    warn(reporter, warning.diagnostic);
  }
}

inline void note(Reporter& reporter, const Diagnostic& diagnostic) {
  reporter.report(Severity::kNote, diagnostic);
}

// Keeps what it is told, for a caller that wants it later or as data.
struct CollectingReporter final : Reporter {
  void report(Severity severity, const Diagnostic& diagnostic) override {
    (severity == Severity::kError     ? errors
     : severity == Severity::kWarning ? warnings
                                      : notes)
        .push_back(diagnostic);
  }

  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;
  std::vector<Diagnostic> notes;
};

}  // namespace pbtool
