// What every format provides: a parser that writes wire bytes, and a printer that reads them.
// Both keep scratch space between messages, so each thread has its own.
#pragma once

#include <string_view>

#include "base/buffer.h"
#include "message/reader.h"

namespace pbtool {

class FieldView;

struct ParseOptions {
  Limits limits;
  bool ignore_unknown = false;
};

class Parser {
 public:
  virtual ~Parser() = default;

  // The message as wire bytes, valid until the next call and for as long as `input` is.
  virtual std::string_view parse(const MessageType& type, std::string_view input) = 0;
};

struct PrintOptions {
  bool protoc_style = false;
  bool pretty = false;
  bool proto_names = false;
  bool enum_numbers = false;
  bool emit_defaults = false;
};

// Appends to the Buffer that it was made with. Values come from the Reader that it was made with.
class Printer {
 public:
  virtual ~Printer() = default;

  // A whole message, down to its last line feed.
  virtual void print(const MessageType& type, const Value& message) = 0;

  // One element of a field that is not a message, on a line of its own.
  virtual void print_scalar(const Field& field, const Value& value) = 0;

  // All the entries of a map, without the message around it.
  virtual void print_entries(const FieldView& map) = 0;
};

}  // namespace pbtool
