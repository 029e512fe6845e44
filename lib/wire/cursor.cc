#include "wire/cursor.h"

#include "base/format.h"

namespace pbtool {

bool WireField::has_no_padding() const {
  const size_t tag_size = varint_size(make_tag(number, type));
  const auto head_size = static_cast<size_t>(payload - begin);
  const auto body_size = static_cast<size_t>(end - payload);
  switch (type) {
    case WireType::kVarint:
      return head_size == tag_size && body_size == varint_size(value) &&
             (body_size < kLongestVarint || end[-1] == 1);
    case WireType::kLen: return head_size == tag_size + varint_size(value);
    case WireType::kGroup: return head_size == tag_size && body_size == value + tag_size;
    default: return head_size == tag_size;
  }
}

WireStatus Cursor::finish_group(WireStatus status, WireField& group, const char* end, uint32_t depth) {
  if (status != WireStatus::kUnclosedGroup) return status;
  if (depth == 0) return WireStatus::kTooDeep;
  WireField inner;
  for (const char* at = group.payload; at < end; at = inner.end) {
    status = read_flat(at, end, inner);
    if (status == WireStatus::kStrayEndGroup && inner.number == group.number) {
      group.value = static_cast<uint64_t>(at - group.payload);
      group.end = inner.payload;
      return WireStatus::kOk;
    }
    status = finish_group(status, inner, end, depth - 1);
    if (status != WireStatus::kOk) {
      group = inner;
      return status;
    }
  }
  return WireStatus::kUnclosedGroup;
}

WireStatus Cursor::skip_fields(WireField& field) {
  WireStatus status = WireStatus::kOk;
  while (status == WireStatus::kOk) status = next(field);
  return status;
}

std::string Cursor::describe(WireStatus status, const WireField& field) const {
  switch (status) {
    case WireStatus::kCutTag: return "truncated: the data ends inside a tag";
    case WireStatus::kBadTag: return "invalid tag: it has more than 32 bits";
    case WireStatus::kFieldZero:
      return format("invalid tag {:#04x}: no field has the number 0", static_cast<uint8_t>(*field.begin));
    case WireStatus::kBadWireType:
      return format("invalid tag {:#04x}: there is no wire type {}", static_cast<uint8_t>(*field.begin),
                    static_cast<int>(field.type));
    case WireStatus::kCutValue:
      if (field.type == WireType::kLen) return "truncated: the data ends before the field's length";
      return format("truncated: the data ends inside a {} value", wire_type_name(field.type));
    case WireStatus::kLongVarint: return "a varint is longer than 10 bytes";
    case WireStatus::kLongLength: return "a length is longer than 5 bytes";
    case WireStatus::kCutPayload:
      return format("truncated: the field claims {}, with only {} left", count_of(field.value, "byte"),
                    end_ - field.payload);
    case WireStatus::kStrayEndGroup:
      return format("an end-group tag (wire type 4) closes group {}, which is not open", field.number);
    case WireStatus::kUnclosedGroup: return format("group {} (wire type 3) is never closed", field.number);
    case WireStatus::kTooDeep: return "groups are nested too deep (--max-depth)";
    case WireStatus::kOk:
    case WireStatus::kEnd: break;
  }
  return {};
}

bool is_well_formed(std::string_view bytes, uint32_t group_depth) {
  WireField field;
  return Cursor(bytes, group_depth).skip_fields(field) == WireStatus::kEnd;
}

}  // namespace pbtool
