// The nodes of a YAML text in order, with their places, and its syntax errors in pbtool's words.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.h"
#include "format/yaml/libyaml.h"
#include "format/yaml/respelling.h"

namespace pbtool {

// Its strings are valid until the next event is read.
struct YamlEvent {
  enum Kind : uint8_t { kScalar, kAlias, kSequence, kMapping, kClose, kEnd };

  Kind kind = kEnd;
  size_t offset = 0;
  std::string_view anchor = {};  // that the node has, or that the alias refers to
  std::string_view tag = {};     // of a scalar; "!" if it has none and is not plain
  std::string_view value = {};
};

class YamlSyntaxError : public Error {
 public:
  using Error::Error;
};

class YamlEvents {
 public:
  // libyaml reads `respelled` in the text's place, unless that is nullptr.
  YamlEvents(std::string_view text, RespelledYaml* respelled)
      : text_(text), respelled_(respelled), parser_(text, respelled != nullptr ? respelled->input() : text) {}

  // The starts and ends of documents are left out.
  YamlEvent next();

 private:
  YamlEvent scalar(const yaml_event_t& event, size_t offset);
  std::string_view name_at(size_t offset, char sign, const yaml_char_t* name) const;
  [[noreturn]] void refuse(size_t offset, std::string cause, std::string remedy = {}) const;
  [[noreturn]] void refuse_syntax();

  std::string_view text_;
  RespelledYaml* respelled_;
  Libyaml parser_;
};

}  // namespace pbtool
