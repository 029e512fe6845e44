// Reads wire bytes as they are: one physical field after another, with no schema and no merging.
// A Cursor borrows its bytes and is cheap to copy. It never throws, since callers often read on a guess.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "wire/varint.h"
#include "wire/wire_type.h"

namespace pbtool {

struct WireField {
  uint32_t number = 0;
  WireType type = WireType::kVarint;
  uint64_t value = 0;             // a scalar's bits, or the size of the payload
  const char* begin = nullptr;    // the tag
  const char* payload = nullptr;  // past the tag and the length
  const char* end = nullptr;      // past the field, a group's end tag included

  // The content of a length-delimited field or a group.
  std::string_view bytes() const { return {payload, value}; }
  std::string_view whole() const { return {begin, end}; }
  bool has_bytes() const { return type == WireType::kLen || type == WireType::kGroup; }

  // Whether writing the field's number and value afresh gives the same bytes. A group's content is not
  // examined.
  bool is_minimal() const { return (type == WireType::kLen && payload - begin == 2) || has_no_padding(); }
  bool has_no_padding() const;  // the same, without the usual case first
};

enum class WireStatus : uint8_t {
  kOk,
  kEnd,
  kCutTag,
  kBadTag,
  kFieldZero,
  kBadWireType,
  kCutValue,
  kLongVarint,
  kLongLength,
  kCutPayload,
  kStrayEndGroup,
  kUnclosedGroup,
  kTooDeep,
};

// Whether more bytes could mend it.
constexpr bool is_cut_short(WireStatus status) {
  return status == WireStatus::kCutTag || status == WireStatus::kCutValue ||
         status == WireStatus::kCutPayload || status == WireStatus::kUnclosedGroup;
}

// Reads a varint, fixed32 or fixed64 that follows its tag. Returns its end, or nullptr if it is cut short or
// of another type.
[[gnu::always_inline]] inline const char* read_scalar(WireType type, const char* at, const char* end,
                                                      uint64_t& bits) {
  if (type == WireType::kVarint) return read_varint(at, end, bits);
  if (type == WireType::kFixed64 && end - at >= 8) {
    std::memcpy(&bits, at, 8);
    return at + 8;
  }
  if (type != WireType::kFixed32 || end - at < 4) return nullptr;
  uint32_t narrow = 0;
  std::memcpy(&narrow, at, 4);
  bits = narrow;
  return at + 4;
}

class Cursor {
 public:
  static constexpr uint32_t kDefaultGroupDepth = 100;

  // `group_depth` is how deep groups may be nested.
  explicit Cursor(std::string_view bytes, uint32_t group_depth = kDefaultGroupDepth)
      : at_(bytes.data()), end_(bytes.data() + bytes.size()), group_depth_(group_depth) {}

  // Reads one field; a group is one field. On a fault the cursor stays where it was, and `field` holds what
  // could be read of the offending field, which may lie inside a group. Its number is 0 if the tag is at
  // fault.
  [[gnu::always_inline]] WireStatus next(WireField& field) {
    if (at_ == end_) return WireStatus::kEnd;
    WireStatus status = read_flat(at_, end_, field);
    if (status != WireStatus::kOk) [[unlikely]] {
      WireField group = field;  // a copy, so that `field` can stay in registers
      status = finish_group(status, group, end_, group_depth_);
      field = group;
      if (status != WireStatus::kOk) return status;
    }
    at_ = field.end;
    return WireStatus::kOk;
  }

  // For loops over bytes that are known to be well-formed, or whose damage does not matter.
  [[gnu::always_inline]] bool read(WireField& field) { return next(field) == WireStatus::kOk; }

  // Steps over fields for as long as it can. Returns what next() did last, which is never kOk.
  WireStatus skip_fields(WireField& field);

  bool at_end() const { return at_ == end_; }
  std::string_view rest() const { return {at_, end_}; }

  // The cause of a fault that next() just returned, in words.
  std::string describe(WireStatus status, const WireField& field) const;

  // Reads the field at `at`, which is before `end`. A group's tags are returned as kUnclosedGroup and
  // kStrayEndGroup.
  [[gnu::always_inline]] static WireStatus read_flat(const char* at, const char* end, WireField& field) {
    field.begin = at;
    field.number = 0;
    uint64_t tag = static_cast<uint8_t>(*at++);
    if (tag >= 0x80) {
      at = read_varint(field.begin, end, tag);
      if (at == nullptr) return end - field.begin < kLongestTag ? WireStatus::kCutTag : WireStatus::kBadTag;
      if (at - field.begin > kLongestTag || tag > UINT32_MAX) return WireStatus::kBadTag;
    }
    if (tag < 8) return WireStatus::kFieldZero;
    field.number = static_cast<uint32_t>(tag >> 3);
    field.type = static_cast<WireType>(tag & 7);
    field.payload = at;
    if (field.type == WireType::kLen) {
      field.payload = read_varint(at, end, field.value);
      if (field.payload == nullptr) return varint_fault(at, end);
      if (field.payload - at > kLongestTag) return WireStatus::kLongLength;
      if (field.value > static_cast<uint64_t>(end - field.payload)) return WireStatus::kCutPayload;
      field.end = field.payload + field.value;
      return WireStatus::kOk;
    }
    switch (field.type) {
      case WireType::kVarint:
        field.end = read_varint(at, end, field.value);
        return field.end == nullptr ? varint_fault(at, end) : WireStatus::kOk;
      case WireType::kFixed64: return read_fixed<uint64_t>(at, end, field);
      case WireType::kFixed32: return read_fixed<uint32_t>(at, end, field);
      case WireType::kGroup: return WireStatus::kUnclosedGroup;
      case WireType::kEndGroup: return WireStatus::kStrayEndGroup;
      default: field.number = 0; return WireStatus::kBadWireType;
    }
  }

 private:
  static constexpr ptrdiff_t kLongestTag = 5;

  template <typename Bits>
  static WireStatus read_fixed(const char* at, const char* end, WireField& field) {
    Bits bits = 0;
    if (static_cast<size_t>(end - at) < sizeof bits) return WireStatus::kCutValue;
    std::memcpy(&bits, at, sizeof bits);
    field.value = bits;
    field.end = at + sizeof bits;
    return WireStatus::kOk;
  }

  static WireStatus varint_fault(const char* at, const char* end) {
    return static_cast<size_t>(end - at) < kLongestVarint ? WireStatus::kCutValue : WireStatus::kLongVarint;
  }

  // If `status` says that `group` opens a group, finds its end. Any other status is returned as it is.
  static WireStatus finish_group(WireStatus status, WireField& group, const char* end, uint32_t depth);

  const char* at_;
  const char* end_;
  uint32_t group_depth_;
};

// Whether all of `bytes` reads as fields.
bool is_well_formed(std::string_view bytes, uint32_t group_depth = Cursor::kDefaultGroupDepth);

}  // namespace pbtool
