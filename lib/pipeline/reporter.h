// How the library tells a person what happens, without printing anything itself.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/error.h"
#include "base/warnings.h"

namespace pbtool {

enum class Severity : uint8_t { kNote, kWarning, kError };

// Read from another thread while the work goes on.
struct Progress {
  std::atomic<uint64_t> bytes_read = 0;
  std::atomic<uint64_t> bytes_to_read = 0;  // 0 if that is not known
  std::atomic<uint64_t> records = 0;
  std::atomic<uint64_t> bytes_written = 0;
};

class Reporter {
 public:
  virtual ~Reporter() = default;

  // Called by one thread at a time.
  virtual void report(Severity severity, const Diagnostic& diagnostic) = 0;

  // With --strict, a warning is thrown.
  void warn(const Diagnostic& warning) {
    if (is_strict) throw Error(warning);
    report(Severity::kWarning, warning);
  }
  void warn_all(const std::vector<Warning>& warnings) {
    for (const Warning& warning : warnings) warn(warning.diagnostic);
  }
  void note(const Diagnostic& diagnostic) { report(Severity::kNote, diagnostic); }

  // Called before output that may share a terminal with the line of progress.
  virtual void make_way() {}

  Progress& progress() { return progress_; }

  bool is_strict = false;

 private:
  Progress progress_;
};

}  // namespace pbtool
