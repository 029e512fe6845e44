#include "base/error.h"

#include <cerrno>
#include <system_error>
#include <vector>

#include "base/format.h"
#include "base/quote.h"

namespace pbtool {

std::string Diagnostic::summary() const {
  std::vector<std::string> parts;
  if (line != 0) {
    parts.push_back(format("{}{}{}:{}", input, input.empty() ? "" : ":", line, column));
  } else if (!input.empty()) {
    parts.push_back(input);
  }
  std::vector<std::string> position;
  if (record) position.push_back(format("record {}", *record));
  if (key) position.push_back(format("key {}", quote(*key)));
  if (offset) position.push_back(format("byte {}", *offset));
  if (!position.empty()) parts.push_back(join(position, ", "));
  if (!path.empty()) parts.push_back(path);
  parts.push_back(cause);
  return join(parts, ": ");
}

void fail(std::string cause, std::string remedy) {
  throw Error({.cause = std::move(cause), .remedy = std::move(remedy)});
}

void fail_system(const std::string& input, const char* action) {
  const std::string reason = std::generic_category().message(errno);
  throw Error({.cause = format("cannot {}: {}", action, reason), .input = input}, Fault::kSystem);
}

}  // namespace pbtool
