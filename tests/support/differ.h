// The comparison, one call per pair of messages.
#pragma once

#include <string>
#include <vector>

#include "diff/rules.h"
#include "support/codec.h"

namespace pbtool::test {

struct Differ {
  explicit Differ(std::string_view type_name) : codec(type_name) {}

  // Of two messages as wire bytes: "changed count", and so on.
  std::vector<std::string> paths(std::string_view left, std::string_view right) const;

  // Of two messages as text format: the report for a person, on one line if it is short.
  std::string text(std::string_view left, std::string_view right);

  Codec codec;
  CompareOptions settings;
};

}  // namespace pbtool::test
