#include "format/json/numbered_printer.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/base64.h"
#include "base/number_text.h"
#include "base/utf8.h"
#include "message/unknown.h"
#include "message/value.h"

namespace pbtool {
namespace {

// jq holds numbers as doubles, so one that a double would round is a string.
void print_integer(Buffer& out, uint64_t value) {
  constexpr uint64_t kLargestExact = uint64_t{1} << 53;
  out.append(value <= kLargestExact ? std::to_string(value) : json_string(std::to_string(value)));
}

void print_base64(JsonWriter& json, std::string_view bytes) {
  json.open('{');
  json.key("base64");
  json.out().push('"');
  append_base64(json.out(), bytes);
  json.out().push('"');
  json.close('}');
}

template <typename Real>
void print_fixed(JsonWriter& json, const WireField& field, std::string_view real_name, Real real) {
  json.open('{');
  json.key(wire_type_name(field.type));
  print_integer(json.out(), field.value);
  if (std::isfinite(real)) {
    json.key(real_name);
    json.out().commit(write_shortest(json.out().reserve(kNumberRoom), real));
  }
  json.close('}');
}

}  // namespace

void print_numbered_json_value(JsonWriter& json, const WireField& field, uint32_t depth_left,
                               const ValueOverride& print_instead) {
  if (print_instead && print_instead(field)) return;
  const Value bits = {"", field.value};
  if (field.type == WireType::kVarint) return print_integer(json.out(), field.value);
  if (field.type == WireType::kFixed32) return print_fixed(json, field, "float", bits.as_float());
  if (field.type == WireType::kFixed64) return print_fixed(json, field, "double", bits.as_double());
  if (stand_in(field, depth_left).message != nullptr)
    return print_numbered_json(json, field.bytes(), depth_left - 1, print_instead);
  if (!is_plain_text(field.bytes())) return print_base64(json, field.bytes());
  append_json_string(json.out(), field.bytes());
}

void print_numbered_json_members(JsonWriter& json, std::vector<WireField> found, uint32_t depth_left,
                                 const ValueOverride& print_instead) {
  std::stable_sort(found.begin(), found.end(),
                   [](const WireField& a, const WireField& b) { return a.number < b.number; });
  for (auto first = found.begin(); first != found.end();) {
    const auto end = std::find_if(first, found.end(),
                                  [&](const WireField& field) { return field.number != first->number; });
    const bool is_list = end - first > 1;
    json.key(std::to_string(first->number));
    if (is_list) json.open('[');
    for (; first != end; ++first) {
      if (is_list) json.next();
      print_numbered_json_value(json, *first, depth_left, print_instead);
    }
    if (is_list) json.close(']');
  }
}

void print_numbered_json(JsonWriter& json, std::string_view fields, uint32_t depth_left,
                         const ValueOverride& print_instead) {
  std::vector<WireField> found;
  Cursor cursor(fields, depth_left);
  for (WireField field; cursor.read(field);) found.push_back(field);
  json.open('{');
  print_numbered_json_members(json, std::move(found), depth_left, print_instead);
  if (!cursor.at_end()) {
    json.key("damaged");
    print_base64(json, cursor.rest());
  }
  json.close('}');
}

}  // namespace pbtool
