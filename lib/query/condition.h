// A test on a message, as --where takes it: "PATH OP VALUE", or a path alone for presence.
#pragma once

#include <memory>
#include <string_view>

#include "query/compiled_path.h"

namespace re2 {
class RE2;
}

namespace pbtool {

class Condition {
 public:
  Condition(std::string_view text, const MessageType& root, const Schema& schema,
            const EmbeddedTypes& embedded_types);

  // The path that a condition starts with.
  static std::string path_in(std::string_view text) { return take_path(text).text; }
  // True if any value that the path leads to passes.
  bool holds(Reader& reader, const Record& record, const Value& message) const;
  bool holds_for_origin(const Record& record) const;

  CompiledPath& path() { return path_; }
  const CompiledPath& path() const { return path_; }

 private:
  enum class Operator : uint8_t { kPresent, kEqual, kNotEqual, kAtMost, kAtLeast, kLess, kGreater, kMatches };

  void parse_comparison(std::string_view rest);
  bool passes(const Match& match) const;
  bool passes(const Field& field, const Value& value) const;

  CompiledPath path_;
  Operator operator_ = Operator::kPresent;
  Operand operand_{{}};
  std::shared_ptr<const re2::RE2> pattern_;
  std::shared_ptr<const re2::RE2> byte_pattern_;  // the same byte by byte, for values that are not UTF-8
};

}  // namespace pbtool
