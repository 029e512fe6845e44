#include "message/unknown.h"

#include <array>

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

std::optional<std::string_view> fields_in_unfinished(std::string_view rest, WireField& field) {
  const char* end = rest.data() + rest.size();
  const WireStatus status = Cursor::read_flat(rest.data(), end, field);
  if (status != WireStatus::kUnclosedGroup && status != WireStatus::kCutPayload) return std::nullopt;
  const std::string_view inner(field.payload, end);
  if (inner.empty() || (inner[0] != '\n' && is_plain_text(inner))) return std::nullopt;
  WireField each;
  const WireStatus last = Cursor(inner).skip_fields(each);
  return last == WireStatus::kEnd || is_cut_short(last) ? std::optional(inner) : std::nullopt;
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
