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

}  // namespace pbtool
