// A condition as a person writes it: label == 3, !weight, len(x) != 8 || name ~ ^a.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "query/path.h"

namespace pbtool {

// One side of ||.
struct Test {
  std::string text;
  Path path;
  bool counts = false;  // it is about the number of the values, and not about each of them
  Operator sign = Operator::kPresent;
  Literal literal = {};
  bool is_length = false;  // it is written with len(), which also counts the elements of an array in JSON
};

// Throws for a condition that is invalid whatever the type.
std::vector<Test> parse_condition(std::string_view text);

}  // namespace pbtool
