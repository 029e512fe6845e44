#include "query/operand.h"

#include <algorithm>
#include <cmath>

#include "base/format.h"
#include "base/quote.h"
#include "ecosystem/ecosystem.h"
#include "format/json/lexer.h"
#include "format/lookup_errors.h"
#include "io/text_encoding.h"

namespace pbtool {
namespace {

Integer signed_integer(int64_t value) {
  return {value < 0 ? 0 - static_cast<uint64_t>(value) : static_cast<uint64_t>(value), value < 0};
}

}  // namespace

Operand::Operand(Literal literal)
    : literal_(std::move(literal)),
      double_(parse_real<double>(literal_.text)),
      float_(parse_real<float>(literal_.text)) {
  Integer integer;
  if (is_json_number(literal_.text) && parse_whole_number(literal_.text, integer) == IntegerStatus::kOk) {
    integer.negative = integer.negative && integer.magnitude != 0;
    integer_ = integer;
  }
  const std::string_view text = literal_.text;
  const auto is_hex = [](std::string_view digits) {
    return digits.size() % 2 == 0 &&
           std::all_of(digits.begin(), digits.end(), [](char c) { return hex_value(c) >= 0; });
  };
  if (!literal_.quoted && text.starts_with("0x") && is_hex(text.substr(2)))
    bytes_ = kHexEncoding.decode(text.substr(2));
  if (!text.empty() && is_hex(text)) id_ = kHexEncoding.decode(text);
}

void Operand::require_fit(const Field& field) const {
  bool fits = double_.has_value();
  if (field.domain == Domain::kString || field.domain == Domain::kBytes) fits = true;
  if (field.domain == Domain::kBool) fits = literal_.text == "true" || literal_.text == "false";
  if (field.domain == Domain::kEnum && !integer_ && field.enumeration->find(literal_.text) == nullptr) {
    fail_unknown_enum(*field.enumeration, literal_.text);
  }
  if (field.domain == Domain::kMessage) {
    fail(format("{} is a message ({}), which cannot be compared with a value", field.name,
                field.message->full_name),
         "name one of its fields, or give the path alone to test for presence");
  }
  if (!fits && field.domain != Domain::kEnum) {
    fail(format("{} holds {} values, and {} is not one", field.name.empty() ? "it" : field.name,
                facts_of(field.kind).name, quote(literal_.text)));
  }
}

std::partial_ordering Operand::compare_integer(Integer value) const {
  if (integer_) {
    if (value.negative != integer_->negative) return integer_->negative <=> value.negative;
    return value.negative ? integer_->magnitude <=> value.magnitude : value.magnitude <=> integer_->magnitude;
  }
  const auto magnitude = static_cast<long double>(value.magnitude);
  return (value.negative ? -magnitude : magnitude) <=> static_cast<long double>(double_.value_or(NAN));
}

std::partial_ordering Operand::compare(const Field& field, const Value& value) const {
  // So that `loss == nan` finds what it is looking for.
  const auto compare_real = [](auto real, auto literal) -> std::partial_ordering {
    if (!literal) return std::partial_ordering::unordered;
    return std::isnan(real) && std::isnan(*literal) ? std::partial_ordering::equivalent : real <=> *literal;
  };
  switch (field.domain) {
    case Domain::kEnum:
      if (const EnumValue* named = field.enumeration->find(literal_.text))
        return value.as_int32() <=> named->number;
      [[fallthrough]];
    case Domain::kInt32:
    case Domain::kInt64: return compare_integer(signed_integer(value.as_signed()));
    case Domain::kUint32:
    case Domain::kUint64: return compare_integer({value.bits});
    case Domain::kFloat: return compare_real(value.as_float(), float_);
    case Domain::kDouble: return compare_real(value.as_double(), double_);
    case Domain::kBool: return std::string_view(value.bits != 0 ? "true" : "false") <=> literal_.text;
    case Domain::kBytes:
      if (bytes_) return value.bytes() <=> *bytes_;
      if (id_ && hex_id_size(field) == id_->size()) return value.bytes() <=> *id_;
      [[fallthrough]];
    case Domain::kString: return value.bytes() <=> literal_.text;
    case Domain::kMessage: break;
  }
  return std::partial_ordering::unordered;
}

}  // namespace pbtool
