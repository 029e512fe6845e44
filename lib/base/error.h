// The one exception that is thrown inside the library. The installed interface turns it into a Failure.
// Each layer that an Error passes through fills in the parts of the place that it knows.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>

#include "pbtool/diagnostic.h"

namespace pbtool {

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

// Calls `action()`, and gives any Error that it throws the input's name.
template <typename Action>
auto naming_input(std::string_view name, Action action) {
  try {
    return action();
  } catch (Error& error) {
    error.diagnostic().name_input(name);
    throw;
  }
}

// Throws "`input`: cannot `action`: <the text of errno>".
[[noreturn]] void fail_system(const std::string& input, const char* action);

}  // namespace pbtool
