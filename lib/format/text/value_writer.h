// Text format's spelling of one value that is no message.
#pragma once

#include "base/quote.h"
#include "format/text/numbered_printer.h"
#include "message/value.h"

namespace pbtool {

inline size_t text_number_room(const Field& field) {
  return kNumberRoom + (field.enumeration != nullptr ? field.enumeration->name_room() : 0);
}

// For booleans and enum values too. Returns the end of what it wrote.
[[gnu::always_inline]] inline char* write_text_number(char* at, const Field& field, const Value& value) {
  switch (field.domain) {
    case Domain::kUint64: return write_unsigned(at, value.bits);
    case Domain::kFloat: return write_like_protoc(at, value.as_float());
    case Domain::kDouble: return write_like_protoc(at, value.as_double());
    case Domain::kBool: return write_bool(at, value.bits != 0);
    case Domain::kEnum:
      if (const EnumValue* named = field.enumeration->find(value.as_int32())) return named->name.write(at);
      [[fallthrough]];
    default: return write_signed(at, value.as_signed());
  }
}

inline HighBytes high_bytes_in(const Field& field, std::string_view bytes, bool protoc_style) {
  if (protoc_style) return HighBytes::kEscape;
  return field.domain == Domain::kString ? HighBytes::kKeepUtf8 : high_bytes_for(bytes);
}

}  // namespace pbtool
