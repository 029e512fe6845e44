// The flat tables that guide the codec. Syntax and editions are already resolved in them.
// A Schema owns them; they never change once handed out, so threads share them freely.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "schema/name.h"
#include "wire/wire_type.h"

namespace pbtool {

// Numbered as in descriptor.proto. A group is a kMessage whose wire type is kGroup.
enum class Kind : uint8_t {
  kDouble = 1,
  kFloat = 2,
  kInt64 = 3,
  kUint64 = 4,
  kInt32 = 5,
  kFixed64 = 6,
  kFixed32 = 7,
  kBool = 8,
  kString = 9,
  kMessage = 11,
  kBytes = 12,
  kUint32 = 13,
  kEnum = 14,
  kSfixed32 = 15,
  kSfixed64 = 16,
  kSint32 = 17,
  kSint64 = 18,
};

// What a kind's values are, whatever their encoding.
enum class Domain : uint8_t {
  kInt32,
  kInt64,
  kUint32,
  kUint64,
  kFloat,
  kDouble,
  kBool,
  kEnum,
  kString,
  kBytes,
  kMessage
};

struct KindFacts {
  std::string_view name;  // as in .proto source
  Domain domain;
  WireType wire_type;
};

const KindFacts& facts_of(Kind kind);

// The types with a JSON form of their own.
enum class WellKnown : uint8_t {
  kNone,
  kAny,
  kTimestamp,
  kDuration,
  kFieldMask,
  kStruct,
  kValue,
  kListValue,
  kWrapper
};

struct EnumValue {
  Name name;
  int32_t number = 0;
};

class EnumType {
 public:
  std::string full_name;
  bool closed = false;
  bool is_null_value = false;     // google.protobuf.NullValue
  std::vector<EnumValue> values;  // as declared

  // Call once, after filling in the members above.
  void index();

  // Among aliases, the first declared.
  const EnumValue* find(int32_t number) const {
    return static_cast<uint32_t>(number) < dense_.size() ? dense_[static_cast<size_t>(number)]
                                                         : search(number);
  }
  const EnumValue* find(std::string_view name) const { return by_name_.find(name); }
  std::vector<std::string> names() const;

  // The largest room() of any value's name.
  size_t name_room() const { return name_room_; }

 private:
  const EnumValue* search(int32_t number) const;

  size_t name_room_ = 0;
  std::vector<const EnumValue*> dense_;
  std::vector<const EnumValue*> by_number_;
  NameIndex<EnumValue> by_name_;
};

class MessageType;

struct Field {
  static constexpr uint32_t kNoOneof = UINT32_MAX;

  uint32_t number = 0;
  uint32_t index = 0;         // in the owner's fields
  uint32_t oneof = kNoOneof;  // in the owner's oneofs; proto3's `optional` makes none
  Kind kind = Kind::kMessage;
  Domain domain = Domain::kMessage;
  WireType wire_type = WireType::kLen;  // of one element
  bool repeated = false;
  bool packed = false;    // how to write it; both forms are read
  bool implicit = false;  // singular without presence: zero is the same as absent
  bool required = false;
  bool is_map = false;
  bool is_extension = false;
  bool must_be_utf8 = false;
  bool is_redacted = false;  // it has the option debug_redact
  bool closed_enum = false;  // its values, or for a map its entries' values, are of a closed enum

  const MessageType* owner = nullptr;
  const MessageType* message = nullptr;
  const EnumType* enumeration = nullptr;

  std::string name;       // as declared; "[full.name]" for an extension
  std::string json_name;  // likewise
  Name text_name;         // a group's is that of its type
  Name json_key;          // json_name, quoted
  Name proto_key;         // name, quoted

  bool packable() const { return repeated && wire_type != WireType::kLen && wire_type != WireType::kGroup; }

  // Whether an occurrence with this wire type is a value of the field, or a packed run of them.
  bool takes(WireType type) const { return type == wire_type || (type == WireType::kLen && packable()); }

  const Field& map_key() const;
  const Field& map_value() const;

  // Such as "repeated int32" or "map<string, pkg.Item>".
  std::string type_text() const;
};

class MessageType {
 public:
  std::string full_name;
  std::vector<Field> fields;  // by number, extensions among them
  std::vector<std::string> oneofs;
  std::vector<std::string> reserved_names;
  WellKnown well_known = WellKnown::kNone;
  bool is_map_entry = false;
  bool is_message_set = false;
  bool has_required = false;

  // Call once, after filling in full_name and fields. Sorts the fields and renders their keys.
  void index();

  const Field* find(uint32_t number) const {
    return number < dense_.size() ? dense_[number] : search(number);
  }

  // Of fields and oneofs together.
  size_t member_count() const { return member_count_; }

  // Both accept the declared name too.
  const Field* find_text_name(std::string_view name) const { return by_text_name_.find(name); }
  const Field* find_json_name(std::string_view name) const { return by_json_name_.find(name); }

  // A type with no fields: everything read with it is unknown, and so is shown by number.
  static const MessageType& schemaless();

 private:
  const Field* search(uint32_t number) const;

  size_t member_count_ = 0;
  std::vector<const Field*> dense_;
  NameIndex<Field> by_text_name_;
  NameIndex<Field> by_json_name_;
};

inline const Field& Field::map_key() const { return message->fields[0]; }
inline const Field& Field::map_value() const { return message->fields[1]; }

// foo_bar becomes fooBar.
std::string to_json_name(std::string_view name);

// What follows the last dot, and what precedes it.
std::string_view last_part(std::string_view full_name);
std::string_view scope_of(std::string_view full_name);
std::string qualified(std::string_view scope, std::string_view name);

// Whether `suffix` is the last whole parts of the name, or all of it.
bool has_suffix(std::string_view full_name, std::string_view suffix);

// Whether it has only what identifiers are made of, and dots.
bool is_dotted_name(std::string_view name);

}  // namespace pbtool
