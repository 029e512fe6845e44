// Turns one YAML document into JSON, with aliases and merge keys resolved. yaml-cpp does the parsing.
//
// Unquoted scalars are typed by YAML 1.2's core schema, except that digits after a leading zero stay a
// string: to YAML 1.1 they are octal, so neither reading as a number would be safe.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"

namespace pbtool {

// 1.1 adds yes, no, on and off as booleans, and reads digits after a leading zero as octal.
enum class YamlVersion : bool { k11, k12 };

struct JsonOfYaml {
  std::string json;             // with each key and each value starting a line
  std::vector<size_t> offsets;  // for each of those lines, where its token is in the YAML
};

// `text` is UTF-8 without a byte order mark. Aliases may stand for a 64th of the size limit.
JsonOfYaml yaml_to_json(std::string_view text, const Limits& limits, YamlVersion version = YamlVersion::k12);

}  // namespace pbtool
