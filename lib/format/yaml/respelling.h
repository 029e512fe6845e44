// Puts YAML that libyaml would refuse or misread into a form that it reads right.
//
// libyaml follows YAML 1.1, and not all of it. It lacks tabs in some places, `{a:, b:}`, `[:80]`, `&a.b`,
// `\'`, unknown directives and control characters. Each such character is replaced by one other, so positions
// hold. Inside a scalar that is a stand-in from a private use area, which is changed back in the scalar's
// value.
#pragma once

#include <string>
#include <string_view>

#include "format/yaml/version.h"

namespace pbtool {

// Whether libyaml might read the text wrongly without an error. All other text can be tried as it is first.
bool must_respell_yaml(std::string_view text, YamlVersion version);

class RespelledYaml {
 public:
  // `text` is UTF-8, and must outlive this.
  RespelledYaml(std::string_view text, YamlVersion version);

  std::string_view input() const { return input_.empty() ? text_ : input_; }

  // A scalar's value without stand-ins, valid until the next call.
  std::string_view restore(std::string_view value, bool is_double_quoted);

 private:
  std::string_view text_;
  std::string input_;  // empty if nothing was replaced
  char32_t first_stand_in_ = 0;
  std::string restored_;
};

}  // namespace pbtool
