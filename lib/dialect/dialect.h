// What is particular to one project's data: how it names its own type, its own shape in JSON, and what it
// hides in bytes. A dialect is its own files and one row of the table in dialect.cc; the codec knows none of
// them.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "format/formats.h"
#include "format/text/header.h"
#include "io/input.h"
#include "message/builder.h"
#include "message/canonical.h"

namespace pbtool {

// What is known of an input before its type is.
struct Clues {
  const Schema& schema;
  const Limits& limits;
  const Format& format;
  const Framing& framing;
  const TextHeader& header;
  const MessageType* type;  // if something else has named it, or --raw has said that there is none
  bool is_forced;           // by --dialect
  bool is_to_binary;
  std::function<std::string_view()> first_record;  // waits for it; with its frame, and empty if there is none
};

struct Identity {
  const MessageType* type;
  const Framing* framing;  // of the binary side
  FrameLabel label = {};
  std::shared_ptr<const JsonShape> shape = nullptr;
  std::string text_header = {};  // comments that let text format find its way back
  std::string warning = {};
  bool is_json_only = false;  // there is no message behind it, so text and binary output are JSON too
};

struct NestedField {
  std::string_view message;
  std::string_view field;
  std::string_view holds;
};

// What a message stands for, beyond its fields.
struct Meaning {
  bool is_one_value = false;              // such as a time: a person thinks of it whole
  std::vector<bool> always_written = {};  // by the field's index: its encoder writes a zero for "not set"
  std::string_view naming = {};           // the members that hold its name, such as metadata.name
  const Field* packed_values = nullptr;   // bytes that stand for other fields,
  std::vector<std::string_view> unpacked_fields = {};  // the names of those,
  Amendment unpack = nullptr;                          // and what turns the one into the other

  bool is_unpacked_into(const Field& field) const {
    return std::find(unpacked_fields.begin(), unpacked_fields.end(), field.name) != unpacked_fields.end();
  }
  bool is_always_written(const Field& field) const {
    return field.index < always_written.size() && always_written[field.index];
  }
};

// A message inside bytes that name its type.
struct Embedded {
  const MessageType* type;
  std::string_view bytes;
  std::string label;  // the words that name the type
};

// What files hold by convention.
struct KnownFile {
  const char* pattern = "";  // of their names, in lower case
  std::string_view type = {};
  const Framing* framing = nullptr;
  std::string_view other_type = {};  // that such files often hold too
};

// Whether the first bytes of an input promise that it names its own type, and in what.
enum class Sign : uint8_t { kNone, kInText, kInYaml, kInValue, kInStream };

constexpr size_t kSignSample = size_t{64} << 10;

// What a value that comes out of a project's store turns out to be.
enum class Content : uint8_t { kMessage, kJson };

struct Dialect {
  std::string_view name;

  std::span<const KnownFile> known_files = {};
  Sign (*find_sign)(std::string_view start) = nullptr;

  // For binary input that is no stream: consumes what stands before the value. It throws for a value that
  // cannot be read at all.
  Content (*unwrap)(Input& input, const Limits& limits) = nullptr;

  // Nothing if the input is not of this dialect.
  std::optional<Identity> (*identify)(const Clues& clues) = nullptr;

  // For --expand: the bytes fields that hold messages, and the bytes that hold other values.
  std::span<const NestedField> nested_fields = {};
  Amendment amend = nullptr;
  // For charts: the same, with every value that the message stands for spelled out.
  Amendment spell_out = nullptr;
  // For text and JSON input: refuses what the project's own tools would read as something else than it shows.
  std::span<const MessageCheck> checks = {};

  // For comparing, and for paths. A document is a message whose one field holds JSON or an Embedded.
  void (*add_meaning)(const MessageType& type, Meaning& meaning) = nullptr;
  bool (*is_document)(const MessageType& type) = nullptr;
  std::optional<Embedded> (*find_embedded)(const Schema& schema, std::string_view bytes) = nullptr;
};

extern const Dialect kKubernetesDialect;
extern const Dialect kTensorFlowDialect;

std::span<const Dialect* const> all_dialects();

// Each asks all the dialects.
KnownFile known_file(std::string_view path);  // empty if the name says nothing
Sign find_sign(std::string_view start);
Content unwrap(Input& input, const Limits& limits);
Meaning find_meaning(const MessageType& type);
bool is_document(const MessageType& type);
std::optional<Embedded> find_embedded(const Schema& schema, std::string_view bytes);
Nesting known_nesting(const Schema& schema);
std::span<const MessageCheck> known_checks();
const Field* expand_values(Buffer& out, Reader& reader, const MessageView& view);
const Field* spell_out_values(Buffer& out, Reader& reader, const MessageView& view);

}  // namespace pbtool
