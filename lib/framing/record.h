// One message of an input, with its own type and its origin.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/source_text.h"
#include "schema/schema.h"

namespace pbtool {

class JsonShape;
struct Ecosystem;
struct Format;
struct Framing;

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
  std::string note = {};
  bool is_json_only = false;  // there is no message behind it, so text and binary output are JSON too

  std::span<const std::string_view> naming_members = {};  // of that JSON, which say what it is

  // These are for an input whose records may differ in type.
  const Framing* wrapping = nullptr;  // that names the type around each record, inside any other framing
  const Format* format = nullptr;     // that such records are in, if it is not the input's
  std::optional<std::string> shown_name = {};  // for @type, if the message only carries the data

  // Empty if it has none.
  std::string_view type_name() const { return shown_name ? *shown_name : message->full_name; }

  bool is_known() const { return message != &MessageType::schemaless(); }
  std::string name() const { return is_json_only ? "JSON" : message->full_name; }
};

// One record of a container, as that lists it.
struct Entry {
  std::string_view key;
  std::string_view value;  // what the container needs to read its payload, which may be just that
  uint64_t offset = 0;
  uint64_t size = 0;
  uint64_t revision = 0;  // 0 if the container keeps none
  bool is_deleted = false;
};

// Where a record lies in its input.
struct Origin {
  uint64_t index = 0;    // among the input's records
  uint64_t offset = 0;   // of its frame
  TextPlace place = {};  // of its frame, in text
  uint64_t size = 0;     // of its payload, as the framing or the container gives that
  const char* file = "";
  const Entry* entry = nullptr;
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

  // Its bytes have been decoded or unpacked, and are its frame too. No offset in the input points into them.
  bool is_detached = false;

  void detach(std::string_view bytes) {
    frame = payload = bytes;
    header_size = 0;
    is_copied = false;
    is_detached = true;
  }

  // For a part of the payload, such as what an envelope holds.
  void narrow(std::string_view part) {
    header_size += static_cast<uint32_t>(part.data() - payload.data());
    payload = part;
  }
};

}  // namespace pbtool
