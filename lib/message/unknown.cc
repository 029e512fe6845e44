#include "message/unknown.h"

#include <array>

#include "base/format.h"
#include "base/utf8.h"

namespace pbtool {
namespace {

constexpr size_t kGroupIndex = 10;  // descriptor.proto's number for a group, which Kind leaves free
using StandIns = std::array<Field, static_cast<size_t>(Kind::kSint64) + 1>;

const StandIns& stand_ins() {
  static const StandIns fields = [] {
    StandIns all;
    for (size_t index = 1; index < all.size(); ++index) {
      Field& field = all[index];
      field.kind = index == kGroupIndex ? Kind::kMessage : static_cast<Kind>(index);
      field.domain = facts_of(field.kind).domain;
      field.wire_type = index == kGroupIndex ? WireType::kGroup : facts_of(field.kind).wire_type;
      if (field.kind == Kind::kMessage) field.message = &MessageType::schemaless();
    }
    return all;
  }();
  return fields;
}

}  // namespace

// Words stay words, although many happen to parse. But text seldom starts with a line feed, while most
// messages do: it is the tag of a string or message in field 1.
bool reads_as_message(std::string_view payload, uint32_t depth_left) {
  if (payload.empty() || depth_left == 0 || (payload[0] != '\n' && is_plain_text(payload))) return false;
  Cursor cursor(payload, depth_left - 1);
  for (WireField field; cursor.read(field);) {
    if (!field.is_minimal()) return false;
  }
  return cursor.at_end();
}

std::string unknown_number_text(WireType type, uint64_t bits) {
  if (type == WireType::kVarint) return std::to_string(bits);
  return format("{:#0{}x}", bits, type == WireType::kFixed32 ? 10 : 18);
}

const Field& stand_in(Kind kind) { return stand_ins()[static_cast<size_t>(kind)]; }

const Field& stand_in(const WireField& wire, uint32_t depth_left) {
  switch (wire.type) {
    case WireType::kVarint: return stand_in(Kind::kUint64);
    case WireType::kFixed32: return stand_in(Kind::kFixed32);
    case WireType::kFixed64: return stand_in(Kind::kFixed64);
    case WireType::kLen:
      return stand_in(reads_as_message(wire.bytes(), depth_left) ? Kind::kMessage : Kind::kBytes);
    default: return stand_ins()[kGroupIndex];
  }
}

}  // namespace pbtool
