// What an unquoted YAML scalar stands for.
//
// 1.2 follows the core schema, except that digits after a leading zero stay a string: to YAML 1.1 they are
// octal, so neither reading as a number would be safe. 1.1 follows go-yaml 2, which kubectl reads with.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "format/yaml/version.h"

namespace pbtool {

struct PlainScalar {
  enum Type : uint8_t { kString, kNull, kBool, kInteger, kReal, kNotFinite };

  Type type = kString;
  std::string json = {};  // empty for a string; .inf, -.inf or .nan for what JSON has no number for
};

PlainScalar read_plain_scalar(std::string_view text, YamlVersion version);

// The key that kubectl makes of a boolean or a number, so that `on` is "true" and `0x10` is "16".
std::string kubectl_key(const PlainScalar& scalar);

}  // namespace pbtool
