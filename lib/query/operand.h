// A literal, read in every way that a field might want it, and its order against a field's values.
#pragma once

#include <compare>
#include <optional>

#include "message/value.h"
#include "query/path.h"

namespace pbtool {

class Operand {
 public:
  explicit Operand(Literal literal);

  const Literal& literal() const { return literal_; }
  bool is_number() const { return double_ && !literal_.quoted; }

  // Throws, saying what the field holds, unless the literal can stand for one of its values.
  void require_fit(const Field& field) const;

  // The value against the literal. Integers compare exactly. Unordered if either is NaN or they do not fit.
  std::partial_ordering compare(const Field& field, const Value& value) const;
  std::partial_ordering compare_integer(Integer value) const;

 private:
  Literal literal_;
  std::optional<Integer> integer_;
  std::optional<double> double_;
  std::optional<float> float_;
  std::optional<std::string> bytes_;  // that 0x and hex digits spell
  std::optional<std::string> id_;     // that hex digits alone spell
};

}  // namespace pbtool
