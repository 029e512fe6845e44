// ProtoJSON's spelling of numbers, booleans and enum values.
#pragma once

#include <algorithm>
#include <cmath>

#include "format/codec.h"

namespace pbtool {

class JsonNumberWriter {
 public:
  explicit JsonNumberWriter(const PrintOptions& options)
      : enum_numbers_(options.enum_numbers), quotes_(options.int64_numbers ? 0 : 1) {}

  static size_t room(const Field& field) {
    return kNumberRoom + 2 + (field.enumeration != nullptr ? field.enumeration->name_room() : 0);
  }

  // Returns the end of what it wrote.
  [[gnu::always_inline]] char* write(char* at, const Field& field, const Value& value) const {
    switch (field.domain) {
      case Domain::kEnum: return write_enum(at, *field.enumeration, value.as_int32());
      case Domain::kInt64:
      case Domain::kUint64:
        *at = '"';
        at = field.domain == Domain::kInt64 ? write_signed(at + quotes_, value.as_signed())
                                            : write_unsigned(at + quotes_, value.bits);
        *at = '"';
        return at + quotes_;
      case Domain::kFloat: return write_real(at, value.as_float());
      case Domain::kDouble: return write_real(at, value.as_double());
      case Domain::kBool: return write_bool(at, value.bits != 0);
      default: return write_signed(at, value.as_signed());
    }
  }

 private:
  template <typename Real>
  static char* write_real(char* at, Real value) {
    if (std::isfinite(value)) return write_shortest(at, value);
    const std::string_view word = std::isnan(value) ? R"("NaN")"
                                  : value > 0       ? R"("Infinity")"
                                                    : R"("-Infinity")";
    return std::copy(word.begin(), word.end(), at);
  }

  char* write_enum(char* at, const EnumType& type, int32_t number) const {
    if (type.is_null_value && number == 0) return std::copy_n("null", 4, at);
    const EnumValue* named = enum_numbers_ ? nullptr : type.find(number);
    if (named == nullptr) return write_signed(at, number);
    *at = '"';
    at = named->name.write(at + 1);
    *at = '"';
    return at + 1;
  }

  bool enum_numbers_;
  size_t quotes_;  // on each side of a 64-bit integer
};

}  // namespace pbtool
