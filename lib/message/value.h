// One value of a field, and the rules that turn wire bits into it and back.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "base/number_text.h"
#include "schema/types.h"
#include "wire/cursor.h"

namespace pbtool {

// Borrows the wire bytes. A default Value is zero, or the empty string or message.
struct Value {
  const char* data = "";  // the payload on the wire
  uint64_t bits = 0;      // a number (signed ones sign-extended, reals as their bits) or the payload's size
  const Value* next = nullptr;  // a later occurrence of a message, which merges into this one

  static Value of(std::string_view bytes) { return {bytes.empty() ? "" : bytes.data(), bytes.size()}; }

  // Member by member, for the reason given in base/stack.h.
  void assign(const Value& other) {
    data = other.data;
    bits = other.bits;
    next = other.next;
  }

  std::string_view bytes() const { return {data, bits}; }
  int64_t as_signed() const { return static_cast<int64_t>(bits); }
  int32_t as_int32() const { return static_cast<int32_t>(bits); }
  double as_double() const { return std::bit_cast<double>(bits); }
  float as_float() const { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }
};

inline uint64_t bits_of(double value) { return std::bit_cast<uint64_t>(value); }
inline uint64_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }

// 32-bit kinds keep the low 32 bits of a varint; a bool tests all 64.
[[gnu::always_inline]] inline uint64_t from_wire(Kind kind, uint64_t raw) {
  switch (kind) {
    case Kind::kInt32:
    case Kind::kSfixed32:
    case Kind::kEnum: return static_cast<uint64_t>(int64_t{static_cast<int32_t>(raw)});
    case Kind::kUint32: return static_cast<uint32_t>(raw);
    case Kind::kSint32: return static_cast<uint64_t>(unzigzag(static_cast<uint32_t>(raw)));
    case Kind::kSint64: return static_cast<uint64_t>(unzigzag(raw));
    case Kind::kBool: return raw != 0 ? 1 : 0;
    default: return raw;
  }
}

// Whether from_wire() loses some of the varint, as when an int64 is read as an int32. A negative int32 may
// come sign-extended or as its 32 bits alone.
inline bool is_too_wide(Kind kind, uint64_t raw) {
  if (raw <= UINT32_MAX) return false;
  if (kind == Kind::kInt32 || kind == Kind::kEnum) return from_wire(kind, raw) != raw;
  return kind == Kind::kUint32 || kind == Kind::kSint32;
}

inline bool can_be_too_wide(Kind kind) { return is_too_wide(kind, uint64_t{1} << 32); }

// What a varint that is too wide would be in a 64-bit field.
inline int64_t uncut_value(Kind kind, uint64_t raw) {
  return kind == Kind::kSint32 ? unzigzag(raw) : static_cast<int64_t>(raw);
}

// All 64 bits of the varint that a value was read from.
inline uint64_t varint_of(const Value& value) {
  uint64_t raw = 0;
  for (unsigned at = 0; at < kLongestVarint; ++at) {
    raw |= uint64_t{static_cast<uint8_t>(value.data[at]) & 0x7FU} << (7 * at);
    if (static_cast<signed char>(value.data[at]) >= 0) break;
  }
  return raw;
}
inline uint64_t to_wire(Kind kind, uint64_t bits) {
  return kind == Kind::kSint32 || kind == Kind::kSint64 ? zigzag(static_cast<int64_t>(bits)) : bits;
}

// `wire` has the field's own wire type.
[[gnu::always_inline]] inline Value value_of(const Field& field, const WireField& wire) {
  return {wire.payload, wire.type == WireType::kLen ? wire.value : from_wire(field.kind, wire.value)};
}

// Whether the field may hold the value: a closed enum holds only its listed numbers.
inline bool is_listed(const Field& field, uint64_t bits) {
  return !field.closed_enum || field.enumeration->find(static_cast<int32_t>(bits)) != nullptr;
}

// Calls `visit(Value)` for each element of a packed run. Returns false if the run ends inside one.
template <typename Visit>
[[gnu::always_inline]] inline bool for_each_packed(const Field& field, std::string_view run, Visit visit) {
  const char* end = run.data() + run.size();
  const Kind kind = field.kind;
  const WireType type = field.wire_type;
  const bool is_as_on_wire =
      kind == Kind::kFloat || kind == Kind::kInt64 || kind == Kind::kDouble;  // the usual ones
  for (const char* at = run.data(); at < end;) {
    const char* start = at;
    uint64_t raw = 0;
    at = type == WireType::kVarint ? read_varint_of_any_size(at, end, raw) : read_scalar(type, at, end, raw);
    if (at == nullptr) return false;
    visit(Value{start, is_as_on_wire ? raw : from_wire(kind, raw)});
  }
  return true;
}

// What for_each_packed() returns, found without reading the elements.
bool is_whole_run(const Field& field, std::string_view run);

// Whether a packed run has a varint of five bytes or more.
bool has_long_varint(std::string_view run);

// Whether a view would take these wire bits, or this packed run, as they are and without a word.
inline bool is_flawless_number(const Field& field, uint64_t raw) {
  return !is_too_wide(field.kind, raw) && is_listed(field, raw);
}
inline bool is_flawless_run(const Field& field, std::string_view run) {
  return !field.closed_enum && is_whole_run(field, run) &&
         !(can_be_too_wide(field.kind) && has_long_varint(run));
}

// The bits of `number` as a value of an integer or enum domain, if it is in range.
[[gnu::always_inline]] inline std::optional<uint64_t> integer_bits(Domain domain, Integer number) {
  const bool is_signed = domain != Domain::kUint32 && domain != Domain::kUint64;
  const bool is_wide = domain == Domain::kInt64 || domain == Domain::kUint64;
  const uint64_t largest = (is_wide ? UINT64_MAX : UINT32_MAX) >> (is_signed ? 1 : 0);
  if (!number.negative) return number.magnitude <= largest ? std::optional(number.magnitude) : std::nullopt;
  return number.magnitude <= (is_signed ? largest + 1 : 0) ? std::optional(0 - number.magnitude)
                                                           : std::nullopt;
}

// The cause for a number that integer_bits() refuses.
std::string out_of_range(const Field& field, std::string_view number);

// The parts of a message that occurs more than once mean the same as their concatenation. This appends that
// to the empty `scratch`, and returns it.
Value concatenated(Buffer& scratch, const Value& message);

// The order of map keys: numbers by value, strings by bytes.
inline bool key_less(Domain domain, const Value& a, const Value& b) {
  // Most keys differ in their first byte, which spares a call.
  if (domain == Domain::kString)
    return a.bits != 0 && b.bits != 0 && *a.data != *b.data
               ? static_cast<uint8_t>(*a.data) < static_cast<uint8_t>(*b.data)
               : a.bytes() < b.bytes();
  return domain == Domain::kInt32 || domain == Domain::kInt64 ? a.as_signed() < b.as_signed()
                                                              : a.bits < b.bits;
}

// The value of a number of any kind.
double real_value(const Field& field, uint64_t bits);

inline bool is_real(const Field& field) {
  return field.domain == Domain::kFloat || field.domain == Domain::kDouble;
}

// A map key as a path shows it: a quoted string, a number, true or false.
std::string key_text(const Field& key_field, const Value& key);

// A scalar as a person would write it, without quotes.
std::string scalar_text(const Field& field, const Value& value);

}  // namespace pbtool
