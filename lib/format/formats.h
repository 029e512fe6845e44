// The table of formats. A new one is its own files and one row in formats.cc.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "format/codec.h"
#include "framing/framing.h"
#include "io/text_encoding.h"

namespace pbtool {

struct Format {
  std::string_view name;
  std::string_view description;  // completes "the input is ..."
  std::string_view extensions;   // parted by spaces

  // A binary format is wire bytes in some framing, perhaps spelled as text.
  bool is_binary = false;
  const TextEncoding* encoding = nullptr;

  bool holds_unknown_fields = false;

  bool has_comment_header = false;  // that may name the type; no bytes at all are then an empty message
  bool is_table = false;            // whose header says how to parse and print its rows
  bool is_verbatim = false;         // it holds one string or bytes value, and no message
  // Whether text that starts like this could be in the format. The parser has the last word.
  bool (*may_start)(std::string_view text) = nullptr;

  std::unique_ptr<Parser> (*parser)(const Schema&, const ParseOptions&, Warnings&) = nullptr;
  std::unique_ptr<Printer> (*printer)(Reader&, Buffer&, const PrintOptions&) = nullptr;

  // How the records of a stream are found, and what is written between them.
  std::unique_ptr<Framer> (*splitter)(const Limits&) = nullptr;
  std::string_view separator = {};

  // The offset of the first comment in a record, or npos.
  size_t (*find_comment)(std::string_view record) = nullptr;
  // For a type that is not itself read from an array, a splitter that takes an array for a stream.
  std::unique_ptr<Framer> (*element_splitter)(const Limits&) = nullptr;

  // For a format that is printed by way of JSON: lays out one value of that.
  void (*from_json)(Buffer& out, std::string_view json) = nullptr;

  std::unique_ptr<Framer> splitter_for(const MessageType& type, const Limits& limits) const;
  bool is_readable() const { return is_binary || is_table || parser != nullptr; }
};

extern const Format kBinaryFormat;
extern const Format kTextFormat;
extern const Format kJsonFormat;
extern const Format kYamlFormat;
extern const Format kCsvFormat;
extern const Format kBytesFormat;

// Text format under --raw, which is in no table. Its parser does not ask that the bytes be well-formed.
extern const Format kRawTextFormat;

// In the order in which they are tried on content.
std::span<const Format* const> all_formats();
const Format& format_named(std::string_view name);

// By the extension in any case, less that of a compression.
const Format* format_by_extension(std::string_view path);

}  // namespace pbtool
