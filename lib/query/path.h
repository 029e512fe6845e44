// A path as a person writes it: spec.containers[0].image, node[name="act"].op, **.wall_time, [pkg.extension].
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pbtool {

// A value in a path or a condition. What it means depends on the field that it meets.
struct Literal {
  std::string text;
  bool quoted = false;
};

enum class Operator : uint8_t { kPresent, kEqual, kNotEqual, kAtMost, kAtLeast, kLess, kGreater, kMatches };

struct Step {
  enum class Subscript : uint8_t {
    kAll,       // none, or [*]
    kLiteral,   // [0] or ["key"]
    kMatching,  // [name="act"] or [size>5]
  };

  std::string name;  // "**" for any depth; an extension or packed type with its brackets; or none
  Subscript subscript = Subscript::kAll;
  bool has_brackets = false;
  std::string member;  // for kMatching; names parted by dots
  Operator sign = Operator::kEqual;
  Literal literal;
  std::string inside;  // all that stands in the brackets of a filter

  bool is_any_depth() const { return name == "**"; }
};

struct Path {
  std::string text;
  std::vector<Step> steps;     // none for ".", the whole message, and for an origin such as @key
  std::string attribute = {};  // of the record's wrapping, if the path stands for that and not for a field
};

// Takes a path off the front of `text`, stopping where it cannot go on.
Path take_path(std::string_view& text);

// All of `text` must be the path.
Path parse_path(std::string_view text);

// A quoted string, with text format's escapes, or else all of `text` as it is.
Literal parse_literal(std::string_view text);

// Likewise, but the backslashes of a regular expression are its own, so it only loses its quotes.
Literal parse_operand(Operator sign, std::string_view text);

// Takes one off the front of `text`, and returns kPresent if there is none.
Operator take_operator(std::string_view& text);

inline bool starts_with_quote(std::string_view text) { return text.find_first_of("\"'") == 0; }

}  // namespace pbtool
