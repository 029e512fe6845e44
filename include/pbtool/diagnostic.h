// Errors and warnings as data, and the two ways in which the library hands them over: it throws a Failure, or
// it calls a Reporter. It never prints them.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace pbtool {

// What went wrong and where. The parts that do not apply are empty.
struct Diagnostic {
  std::string cause;
  std::string remedy = {};
  std::string input = {};
  std::optional<uint64_t> record = {};  // from 0
  std::optional<uint64_t> offset = {};  // from 0, in binary input
  uint64_t line = 0;                    // from 1, in text input; 0 when there is none
  uint64_t column = 0;                  // from 1, in characters
  std::string path = {};
  std::optional<std::string> key = {};  // of the record, in a container

  // Sets the input's name, unless there is one already.
  void name_input(std::string_view name) {
    if (input.empty()) input = name;
  }

  // The place and the cause on one line, without the remedy. It may hold any bytes of the user's data.
  std::string summary() const;
};

// All trouble but a lack of memory. what() gives the place and the cause.
class Failure : public std::runtime_error {
 public:
  explicit Failure(const Diagnostic& diagnostic)
      : std::runtime_error(diagnostic.summary()), diagnostic_(std::make_shared<Diagnostic>(diagnostic)) {}
  Failure(const std::string& what, std::string remedy) : Failure(Diagnostic{what, std::move(remedy)}) {}

  const Diagnostic& diagnostic() const { return *diagnostic_; }

  // Empty if there is none.
  const std::string& remedy() const { return diagnostic_->remedy; }

 private:
  std::shared_ptr<const Diagnostic> diagnostic_;  // shared, so that copying a Failure cannot throw
};

enum class Severity : uint8_t { kNote, kWarning, kError };

// Another thread may read these while the work goes on.
struct Progress {
  std::atomic<uint64_t> bytes_read = 0;
  std::atomic<uint64_t> bytes_to_read = 0;  // 0 if that is not known
  std::atomic<uint64_t> records = 0;
  std::atomic<uint64_t> bytes_written = 0;
};

// Receives what a command has to say besides its output.
class Reporter {
 public:
  virtual ~Reporter() = default;

  // One thread at a time calls this.
  virtual void report(Severity severity, const Diagnostic& diagnostic) = 0;

  // This is called before output that may share a terminal with a line of progress.
  virtual void make_way() {}

  Progress progress;
  bool is_strict = false;  // warnings become errors
  bool is_quiet = false;   // only errors are shown, so a costly note need not be worked out
};

}  // namespace pbtool
