#include "message/readings.h"

#include <cmath>
#include <vector>

#include "base/format.h"
#include "base/utf8.h"
#include "message/unknown.h"
#include "message/value.h"

namespace pbtool {
namespace {

const Field& element_field(WireType type) {
  return stand_in(type == WireType::kVarint    ? Kind::kInt64
                  : type == WireType::kFixed32 ? Kind::kFloat
                                               : Kind::kDouble);
}

double real_of(WireType type, uint64_t bits) {
  const Value value = {"", bits};
  return type == WireType::kFixed32 ? value.as_float() : value.as_double();
}

std::string number_text(WireType type, uint64_t bits) {
  const Value value = {"", bits};
  char digits[kNumberRoom];
  if (type == WireType::kVarint || !std::isfinite(real_of(type, bits)))
    return scalar_text(element_field(type), value);
  return {digits, type == WireType::kFixed32 ? write_shortest(digits, value.as_float())
                                             : write_shortest(digits, value.as_double())};
}

std::string packed_reading(WireType type, std::string_view payload) {
  constexpr size_t kShown = 6;
  std::vector<std::string> shown;
  size_t count = 0;
  const Field& field = element_field(type);
  for_each_packed(field, payload, [&](const Value& element) {
    if (++count <= kShown) shown.push_back(number_text(type, element.bits));
  });
  return format("{}: {}{}", count_of(count, type == WireType::kVarint ? "varint" : facts_of(field.kind).name),
                join(shown, ", "), count > kShown ? ", ..." : "");
}

}  // namespace

bool is_likely_real(WireType type, uint64_t bits) {
  const double size = std::abs(real_of(type, bits));
  return size == 0 || (size > 1e-15 && size < 1e20);
}

bool is_likely_packed(WireType element, std::string_view payload) {
  constexpr size_t kExamined = 512;
  const std::string_view start = payload.substr(0, kExamined);
  if (payload.empty()) return false;
  if (element == WireType::kVarint) {
    bool is_shortest = true;
    for_each_packed(element_field(element), start, [&](const Value& value) {
      is_shortest = is_shortest && static_cast<signed char>(value.data[varint_size(value.bits) - 1]) >= 0;
    });
    return is_shortest && static_cast<signed char>(payload.back()) >= 0 &&
           (start.size() < payload.size() ||
            for_each_packed(element_field(element), payload, [](const Value&) {}));
  }
  const size_t width = element == WireType::kFixed32 ? 4 : 8;
  size_t unlikely = 0;
  for_each_packed(element_field(element), start,
                  [&](const Value& value) { unlikely += is_likely_real(element, value.bits) ? 0 : 1; });
  // A few may be infinite, NaN or the largest there is.
  return payload.size() % width == 0 && unlikely <= start.size() / width / 8;
}

std::string unknown_number_text(WireType type, uint64_t bits) {
  if (type == WireType::kVarint) return std::to_string(bits);
  return format("{:#0{}x}", bits, type == WireType::kFixed32 ? 10 : 18);
}

std::string other_readings(const WireField& field) {
  if (field.value == 0 || field.type == WireType::kGroup) return {};
  const auto as_signed = field.type == WireType::kFixed32 ? static_cast<int32_t>(field.value)
                                                          : static_cast<int64_t>(field.value);
  if (field.type == WireType::kVarint)
    return as_signed < 0 ? "signed " + std::to_string(as_signed)
                         : "zigzag " + std::to_string(unzigzag(field.value));
  if (field.type != WireType::kLen) {
    const std::string real =
        format("{} {}", facts_of(element_field(field.type).kind).name, number_text(field.type, field.value));
    return is_likely_real(field.type, field.value) ? real : format("integer {}, {}", as_signed, real);
  }
  if (is_plain_text(field.bytes())) return {};
  // Floats in pairs often pass for doubles, but a double's low half seldom passes for a float.
  std::vector<std::string> readings;
  for (const WireType element : {WireType::kFixed32, WireType::kFixed64, WireType::kVarint}) {
    const bool is_wanted =
        readings.empty() ||
        (element == WireType::kFixed64 && field.bytes().substr(0, 4) == std::string_view("\0\0\0\0", 4));
    if (is_wanted && is_likely_packed(element, field.bytes()))
      readings.push_back(packed_reading(element, field.bytes()));
  }
  return join(readings, "; or ");
}

}  // namespace pbtool
