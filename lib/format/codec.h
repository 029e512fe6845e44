// What every format provides: a parser that writes wire bytes, and a printer that reads them.
// Both keep scratch space between messages, so each thread has its own.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "message/reader.h"

namespace pbtool {

class FieldView;
class JsonShape;
struct MessageCheck;

struct ParseOptions {
  Limits limits;
  bool ignore_unknown = false;
  const JsonShape* shape = nullptr;
  bool as_given = false;  // the bytes hold the fields that the input spells, zeros too, and no others
  size_t threads = 1;     // to share a long list among
  std::span<const MessageCheck> (*checks)() = nullptr;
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
  const JsonShape* shape = nullptr;
  bool omit_absent = false;  // for shapes that would print an absent field as its zero
  bool sort_keys = false;    // a wish, for shapes whose own YAML does so
  size_t threads = 1;        // to share a long list among

  static PrintOptions of(const FormatOptions& given) {
    return {given.protoc_style, given.pretty, given.proto_names, given.enum_numbers, given.emit_defaults};
  }
};

// The field of numbers that count or place records. JSON has them without quotes, although they have 64 bits.
const Field& count_field();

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

// A JSON form of messages other than ProtoJSON. Given in the options, it takes that one's place in JSON, YAML
// and CSV.
class JsonShape {
 public:
  virtual ~JsonShape() = default;
  virtual bool has_yaml_1_1() const = 0;  // whether its own tools read YAML by that version
  virtual std::unique_ptr<Parser> parser(const ParseOptions& options, Warnings& warnings) const = 0;
  virtual std::unique_ptr<Printer> printer(Reader& reader, Buffer& out,
                                           const PrintOptions& options) const = 0;
};

}  // namespace pbtool
