// What every format provides: a parser that writes wire bytes, and a printer that reads them.
// Both keep scratch space between messages, so each thread has its own.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "message/reader.h"

namespace pbtool {

class FieldView;
class JsonShape;
struct CsvHeader;
struct MessageCheck;

enum class BytesSpelling : uint8_t { kBase64, kHex, kUtf8 };
constexpr std::array<std::string_view, 3> kBytesSpellings = {"base64", "hex", "utf8"};

// Nothing for no name, which leaves it to the JSON shape.
std::optional<BytesSpelling> bytes_spelling_named(std::string_view name);

// The size in bytes of the ids that a bytes field holds, if people write them in hex, and otherwise 0.
using HexIdSize = size_t (*)(const Field& field);

struct ParseOptions {
  Limits limits;
  bool ignore_unknown = false;
  const JsonShape* shape = nullptr;
  bool as_given = false;  // the bytes hold the fields that the input spells, zeros too, and no others
  size_t threads = 1;     // to share a long list among
  std::span<const MessageCheck> (*checks)() = nullptr;
  std::optional<BytesSpelling> bytes = {};
  HexIdSize hex_id_size = nullptr;
  bool tries_straight = true;  // see message/straight.h; tests turn it off, to compare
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
  std::optional<BytesSpelling> bytes = {};
  bool int64_numbers = false;
  bool brief = false;
  const JsonShape* shape = nullptr;
  HexIdSize hex_id_size = nullptr;
  bool omit_absent = false;    // for shapes that would print an absent field as its zero
  bool sort_keys = false;      // a wish, for shapes whose own YAML does so
  size_t threads = 1;          // to share a long list among
  bool tries_straight = true;  // as in ParseOptions

  static PrintOptions of(const FormatOptions& given) {
    return {given.protoc_style,  given.pretty,        given.proto_names,
            given.enum_numbers,  given.emit_defaults, bytes_spelling_named(given.bytes),
            given.int64_numbers, given.brief};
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

// The part of a JSON shape whose records are rows by nature, with columns that the first records settle.
class TableShape {
 public:
  virtual ~TableShape() = default;

  // Until settle(), the next input that is probed may add to the columns.
  virtual bool wants_more_records() const = 0;
  virtual void settle() const = 0;

  virtual std::vector<std::string> columns() const = 0;
  virtual std::string column_name(const std::string& path) const = 0;

  // `values` is a JSON array of `count` values, as the shape prints them.
  virtual void append_cell(Buffer& out, std::string_view values, size_t count) const = 0;

  virtual std::unique_ptr<Parser> row_parser(const CsvHeader& header, const ParseOptions& options,
                                             Warnings& warnings) const = 0;
  virtual std::unique_ptr<Printer> row_printer(Reader& reader, Buffer& out,
                                               const PrintOptions& options) const = 0;
};

// A JSON form of messages other than ProtoJSON. Given in the options, it takes that one's place in JSON, YAML
// and CSV.
class JsonShape {
 public:
  virtual ~JsonShape() = default;
  virtual bool has_yaml_1_1() const = 0;  // whether its own tools read YAML by that version
  virtual bool is_read_as_protojson() const { return false; }  // so it differs only in what it prints
  virtual std::unique_ptr<Parser> parser(const ParseOptions& options, Warnings& warnings) const = 0;
  virtual std::unique_ptr<Printer> printer(Reader& reader, Buffer& out,
                                           const PrintOptions& options) const = 0;

  // From a path in this shape to one through the protobuf fields, and back. Any other path stays as it is.
  // What is printed from a record's wrapping leads to that attribute, such as @kind.
  virtual std::string protobuf_path(const std::string& path) const { return path; }
  virtual std::string printed_path(const std::string& path) const { return path; }
  // Where protobuf_path() leads to the values inside a member, this leads to the member as a whole.
  virtual std::string member_path(const std::string& path) const { return protobuf_path(path); }

  virtual const TableShape* table() const { return nullptr; }
};

}  // namespace pbtool
