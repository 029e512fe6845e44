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

struct Step {
  enum class Subscript : uint8_t {
    kAll,       // none, or [*]
    kLiteral,   // [0] or ["key"]
    kMatching,  // [name="act"]
  };

  std::string name;  // "**" for any depth; an extension or packed type with its brackets; or none
  Subscript subscript = Subscript::kAll;
  bool has_brackets = false;
  std::string member;  // for kMatching; names parted by dots
  Literal literal;

  bool is_any_depth() const { return name == "**"; }
};

struct Path {
  std::string text;
  std::vector<Step> steps;  // none for ".", the whole message, and for an origin such as @key
};

// Takes a path off the front of `text`, stopping where it cannot go on.
Path take_path(std::string_view& text);

// All of `text` must be the path.
Path parse_path(std::string_view text);

// A quoted string, with text format's escapes, or else all of `text` as it is.
Literal parse_literal(std::string_view text);

}  // namespace pbtool
