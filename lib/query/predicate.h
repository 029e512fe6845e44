// An operator and its operand, such as > 5 or ~ "^Conv". Conditions and the filters in paths share it.
#pragma once

#include <memory>

#include "message/reader.h"
#include "query/operand.h"

namespace re2 {
class RE2;
}

namespace pbtool {

class Predicate {
 public:
  // Throws for an invalid regular expression.
  Predicate(Operator sign, Literal literal);

  Operator sign() const { return sign_; }

  // Throws, saying what the field holds, unless its values can be tested so.
  void require_fit(const Field& field) const;

  bool passes(Reader& reader, const Field& field, const Value& value) const;
  bool passes(Reader& reader, const MessageType& type, const Value& value) const;
  bool passes_scalar(const Field& field, const Value& value) const;

 private:
  bool accepts(std::partial_ordering order) const;

  Operator sign_;
  Operand operand_;
  std::shared_ptr<const re2::RE2> pattern_;
  std::shared_ptr<const re2::RE2> byte_pattern_;  // the same byte by byte, for values that are not UTF-8
};

}  // namespace pbtool
