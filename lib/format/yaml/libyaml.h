// Owns a parser of libyaml's, which gives either events or tokens, and turns its marks into byte offsets.
#pragma once

#include <yaml.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pbtool {

struct YamlToken {
  enum Kind : uint8_t { kOther, kScalar, kLiteral, kFolded, kName };  // a name is an anchor or an alias

  Kind kind = kOther;
  size_t begin = 0;
  size_t end = 0;
  bool is_in_braces = false;  // whether the innermost collection that is open before it is a flow mapping
};

class Libyaml {
 public:
  // `input` is what libyaml reads. Offsets are in `text`, which has one character for each of its characters.
  Libyaml(std::string_view text, std::string_view input);
  Libyaml(const Libyaml&) = delete;
  Libyaml& operator=(const Libyaml&) = delete;
  ~Libyaml();

  // Valid until the next call. It is nullptr after an error, which state() describes.
  const yaml_event_t* next_event();

  // There is none after the end or an error, nor deeper than any limit allows.
  std::optional<YamlToken> next_token();

  const yaml_parser_t& state() const { return parser_; }

  size_t offset_of(const yaml_mark_t& mark);

 private:
  std::string_view text_;
  bool is_ascii_;
  size_t characters_ = 0;  // before the mark that was last asked for
  size_t bytes_ = 0;
  std::string open_brackets_;
  yaml_parser_t parser_ = {};
  yaml_event_t event_ = {};
};

}  // namespace pbtool
