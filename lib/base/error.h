// The one exception that the library throws, and the description that it shares with warnings.
// Each layer that an Error passes through fills in the parts of the place that it knows.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>

namespace pbtool {

struct Diagnostic {
  std::string cause;
  std::string remedy = {};

  std::string input = {};
  std::optional<uint64_t> record = {};  // from 0
  std::optional<uint64_t> offset = {};  // from 0, in binary input
  uint64_t line = 0;                    // from 1, in text input; 0 when there is none
  uint64_t column = 0;                  // from 1, in characters
  std::string path = {};

  // Unless it has one already.
  void name_input(std::string_view name) {
    if (input.empty()) input = name;
  }

  // The place and the cause on one line, without the remedy. It may hold any bytes of the user's data.
  std::string summary() const;
};

enum class Fault : uint8_t {
  kOther,
  kMalformed,  // the bytes are not valid wire format, so another reading of them may be
  kCutShort,   // a stream ends inside a frame
  kLimit,      // past --max-depth or --max-size
  kSystem,     // reading or writing failed; the data is not to blame
};

class Error : public std::exception {
 public:
  explicit Error(Diagnostic diagnostic, Fault fault = Fault::kOther)
      : diagnostic_(std::move(diagnostic)), fault_(fault) {}

  const char* what() const noexcept override { return diagnostic_.cause.c_str(); }
  Diagnostic& diagnostic() { return diagnostic_; }
  const Diagnostic& diagnostic() const { return diagnostic_; }
  Fault fault() const { return fault_; }

 private:
  Diagnostic diagnostic_;
  Fault fault_;
};

[[noreturn]] void fail(std::string cause, std::string remedy = {});

// Throws "`input`: cannot `action`: <the text of errno>".
[[noreturn]] void fail_system(const std::string& input, const char* action);

}  // namespace pbtool
