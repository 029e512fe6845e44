// One message of an input, with its own type and its origin.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "base/source_text.h"
#include "schema/schema.h"

namespace pbtool {

class JsonShape;
struct Ecosystem;

// What the wrapping around a message says, by the paths that diff gives it: @schema_id is "7", for example.
using Attributes = std::map<std::string_view, std::string>;

// The # proto-message: header of text format.
constexpr std::string_view kHeaderAttribute = "@proto_message";

// How to read and print some records. A run compiles its paths and printers once for each of these.
struct RecordType {
  std::shared_ptr<const Schema> schema;
  const MessageType* message = &MessageType::schemaless();
  Attributes attributes = {};

  // If only the file's name gave the type, this is another one that such files often hold.
  std::string_view other_type = {};

  // The rest is set by the ecosystem that has recognised the input, if one has.
  const Ecosystem* ecosystem = nullptr;
  std::shared_ptr<const JsonShape> shape = nullptr;
  std::string title = {};        // as its wrapping names it, such as "v1 Pod"
  std::string text_header = {};  // comments that let text format find its way back
  std::string warning = {};
  bool is_json_only = false;  // there is no message behind it, so text and binary output are JSON too

  bool is_known() const { return message != &MessageType::schemaless(); }
  std::string name() const { return is_json_only ? "JSON" : message->full_name; }
};

// Where a record lies in its input.
struct Origin {
  uint64_t index = 0;    // among the input's records
  uint64_t offset = 0;   // of its frame
  TextPlace place = {};  // of its frame, in text
};

struct Record {
  // Only a consumer that asks for every byte gets the last two. Their payload says in words what the bytes
  // are.
  enum Kind : uint8_t { kMessage, kFraming, kDamage };

  std::string_view payload;
  std::string_view frame = {};  // all that it takes up in the input
  const RecordType* type = nullptr;
  Origin origin = {};
  uint32_t header_size = 0;
  Kind kind = kMessage;
  bool is_copied = false;   // the payload is not part of the frame, as when that is compressed
  bool is_lasting = false;  // its bytes stay valid for as long as the input does
};

}  // namespace pbtool
