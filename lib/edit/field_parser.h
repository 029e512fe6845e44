// Reads the value of one field into wire bytes, with the parsers of whole messages. It does so by way of a
// message that has only that field, and in which a zero is written too.
#pragma once

#include <map>
#include <memory>

#include "format/codec.h"

namespace pbtool {

// What a value is wanted for.
struct ValueTarget {
  const Field* field;
  bool is_whole_list = false;
  const MessageType* embedded = nullptr;  // that a bytes field holds

  auto operator<=>(const ValueTarget&) const = default;
};

class FieldParser {
 public:
  FieldParser(const Schema& schema, const ParseOptions& options);

  // One scalar of text format. The bytes are valid until the next call.
  std::string_view parse_literal(const Field& field, std::string_view literal);

  // VALUE, as --set takes it. Throws if it does not fit.
  std::string parse_value(const ValueTarget& target, std::string_view value);

  // The same for a field that goes by number.
  std::string parse_numbered(uint32_t number, std::string_view value) const;

 private:
  const MessageType& holder_of(const ValueTarget& target);
  std::string parse_with(Parser& parser, const ValueTarget& target, const std::string& message);

  const Schema& schema_;
  ParseOptions options_;
  Warnings warnings_;
  std::unique_ptr<Parser> literals_;
  std::map<ValueTarget, MessageType> holders_;
  std::string scratch_;
};

// VALUE as a string: the text itself or, in quotes, with the escapes of text format or of JSON.
std::string string_in_value(std::string_view value);

// Such as 42 or {name: "text"}.
std::string example_value(const ValueTarget& target);

}  // namespace pbtool
