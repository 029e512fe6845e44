// Turns one YAML document into JSON, with aliases and merge keys resolved.
#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "base/limits.h"
#include "format/json/lexer.h"
#include "format/yaml/version.h"

namespace pbtool {

struct JsonOfYaml {
  std::string json;            // with each key and each value starting a line
  std::deque<size_t> offsets;  // for each of those lines, where its token is in the YAML
};

// `text` is UTF-8 without a byte order mark. Aliases may stand for a 64th of the size limit.
// With JSON's own words, .inf and .nan become ProtoJSON's strings. In 1.1 they are refused, as by kubectl.
JsonOfYaml yaml_to_json(std::string_view text, const Limits& limits, YamlVersion version = YamlVersion::k12,
                        JsonWords words = JsonWords::kOwn);

}  // namespace pbtool
