#include "ecosystem/tensor_layout.h"

#include <algorithm>
#include <cmath>

#include "base/format.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

// All their lengths come first, as varints, and then all their bytes.
bool append_strings(Buffer& out, const Field& field, std::string_view content, uint64_t count) {
  const char* at = content.data();
  const char* end = at + content.size();
  std::vector<uint64_t> lengths;
  uint64_t total = 0;
  for (uint64_t length = 0; lengths.size() < count; total += lengths.emplace_back(length)) {
    at = read_varint(at, end, length);
    if (at == nullptr || length > content.size()) return false;
  }
  if (total != static_cast<uint64_t>(end - at)) return false;
  for (const uint64_t length : lengths) {
    append_bytes_field(out, field.number, {at, length});
    at += length;
  }
  return true;
}

template <typename Visit>
void for_each_number(const DataType& type, std::string_view content, Visit visit) {
  for (size_t at = 0; at < content.size(); at += type.width) {
    uint64_t bits = 0;
    std::memcpy(&bits, content.data() + at, type.width);
    const int unused = type.signed_bits == 0 ? 0 : 64 - type.signed_bits;
    visit(static_cast<uint64_t>(static_cast<int64_t>(bits << unused) >> unused));
  }
}

// The numbers that a repeated field of the tensor spells, as on the wire.
std::vector<uint64_t> numbers_given(const MessageView& tensor, const Field& field) {
  std::vector<uint64_t> numbers;
  if (const std::optional<FieldView> given = tensor.find(field))
    given->for_each([&](const Value& value) { numbers.push_back(value.bits); });
  return numbers;
}

bool is_same_float(uint64_t a, uint64_t b) {
  return a == b || (std::isnan(Value{"", a}.as_float()) && std::isnan(Value{"", b}.as_float()));
}

}  // namespace

float SmallFloat::value_of(uint64_t bits) const {
  if (specials == kOnlyExponent) return bits >= 0xFF ? NAN : std::ldexp(1.0F, static_cast<int>(bits) - bias);
  const uint64_t sign = uint64_t{1} << (exponent_bits + fraction_bits);
  const uint64_t magnitude = bits & (sign - 1);
  const auto exponent = static_cast<int>(magnitude >> fraction_bits);
  const auto fraction = static_cast<int>(magnitude & ((1U << fraction_bits) - 1));
  const bool is_highest = specials == kIeee && exponent == (1 << exponent_bits) - 1;
  if ((is_highest && fraction != 0) || (specials == kAllOnesIsNan && magnitude == sign - 1) ||
      (specials == kMinusZeroIsNan && bits == sign)) {
    return NAN;
  }
  const int significand = exponent == 0 ? fraction : fraction + (1 << fraction_bits);
  const float value =
      is_highest ? INFINITY
                 : std::ldexp(static_cast<float>(significand), std::max(exponent, 1) - bias - fraction_bits);
  return (bits & sign) != 0 ? -value : value;
}

const Field* field_of(const MessageType& type, std::string_view name, Domain domain) {
  const Field* field = type.find_text_name(name);
  return field != nullptr && field->domain == domain ? field : nullptr;
}

void append_packed_numbers(Buffer& out, const Field& field, std::span<const uint64_t> numbers) {
  const size_t start = open_field(out, field.number, WireType::kLen);
  for (const uint64_t bits : numbers) append_scalar(out, field.wire_type, bits);
  close_field(out, field.number, WireType::kLen, start);
}

TensorValues::TensorValues(const TensorLayout& layout, Reader& reader, const MessageView& tensor)
    : layout_(layout), reader_(reader), tensor_(tensor) {
  if (tensor.type().full_name != layout.message) return;
  const auto found = std::find_if(
      layout.data_types.begin(), layout.data_types.end(),
      [name = layout.data_type_name(tensor)](const DataType& each) { return each.name == name; });
  if (found == layout.data_types.end()) return;
  type = &*found;
  content = field_of(tensor.type(), layout.content, Domain::kBytes);
  typed = content != nullptr ? tensor.type().find_text_name(type->field) : nullptr;
  if (typed != nullptr && type->real.exponent_bits != 0)
    readable = field_of(tensor.type(), layout.floats, Domain::kFloat);
}

std::vector<uint64_t> TensorValues::listed_numbers() const {
  return readable != nullptr ? small_float_values("") : numbers_given(tensor_, *typed);
}

// From `bytes` or, if those are empty, from the list.
std::vector<uint64_t> TensorValues::small_float_values(std::string_view bytes) const {
  std::vector<uint64_t> values;
  if (const std::optional<FieldView> given = tensor_.find(*typed); given && bytes.empty()) {
    if (typed->packable()) values = numbers_given(tensor_, *typed);
    if (!typed->packable()) bytes = given->value().bytes();
  }
  if (bytes.size() % type->width == 0)
    for_each_number(*type, bytes, [&](uint64_t bits) { values.push_back(bits); });
  if (type->per_byte > 1) {
    const size_t size = 8 / type->per_byte;
    for (const uint64_t byte : std::exchange(values, {})) {
      for (size_t shift = 0; shift < 8; shift += size) values.push_back(byte >> shift & ((1U << size) - 1));
    }
    const uint64_t count = layout_.element_count(reader_, tensor_);
    if (count < values.size() && values.size() - count < type->per_byte) values.resize(count);
  }
  for (uint64_t& bits : values) bits = bits_of(type->real.value_of(bits));
  return values;
}

// Returns whether the floats now are the tensor's values. They may have been something else.
bool TensorValues::append_readable(Buffer& out, std::string_view bytes) const {
  if (readable == nullptr) return false;
  const std::vector<uint64_t> values = small_float_values(bytes);
  if (tensor_.find(*readable)) {
    const std::vector<uint64_t> shown = numbers_given(tensor_, *readable);
    return std::equal(shown.begin(), shown.end(), values.begin(), values.end(), is_same_float);
  }
  append_packed_numbers(out, *readable, values);
  return true;
}

const Field* TensorValues::expand(Buffer& out, SmallFloats small_floats) const {
  if (typed == nullptr) return nullptr;
  const Value bytes = tensor_.value_at(content->index);
  if (!tensor_.find(*content) || (bytes.bits == 0 && tensor_.find(*typed))) {
    const bool has_values = append_readable(out, "");
    if (small_floats == kWithBits || readable == nullptr) return nullptr;
    // Floats without bits must not pass for a tensor that has those values.
    if (!has_values && !tensor_.find(*typed)) append_bytes_field(out, typed->number, {"\0", 1});
    return has_values ? typed : nullptr;
  }

  const uint64_t count = layout_.element_count(reader_, tensor_);
  const uint64_t units = count / type->per_byte + (count % type->per_byte != 0 ? 1 : 0);
  const size_t unit_size = type->width * type->numbers;
  const bool fits = !tensor_.find(*typed) &&
                    (unit_size == 0 ? append_strings(out, *typed, bytes.bytes(), count)
                                    : bytes.bits % unit_size == 0 && bytes.bits / unit_size == units);
  if (!fits) {
    const Subject subject = {Subject::kOther, content};
    if (!reader_.should_warn(subject)) return nullptr;
    Diagnostic warning = reader_.locate(bytes);
    warning.cause = "this does not fit the tensor's shape, dtype and other values, so it stays as bytes";
    reader_.warn(subject, std::move(warning));
    return nullptr;
  }
  if (append_readable(out, bytes.bytes()) && small_floats == kOnlyValues) return content;
  if (typed->packable()) {
    const size_t start = open_field(out, typed->number, WireType::kLen);
    for_each_number(*type, bytes.bytes(), [&](uint64_t bits) { append_scalar(out, typed->wire_type, bits); });
    close_field(out, typed->number, WireType::kLen, start);
  }
  if (!typed->repeated) append_bytes_field(out, typed->number, bytes.bytes());
  return content;
}

void TensorValues::check_small_floats() const {
  if (readable == nullptr || !tensor_.find(*readable)) return;
  const std::string_view bytes = tensor_.value_at(content->index).bytes();
  const std::vector<uint64_t> shown = numbers_given(tensor_, *readable);
  const std::vector<uint64_t> stored = small_float_values(bytes);
  const auto [in_shown, in_stored] =
      std::mismatch(shown.begin(), shown.end(), stored.begin(), stored.end(), is_same_float);
  if (in_shown == shown.end() && in_stored == stored.end()) return;
  const auto text = [&](auto at, auto end) {
    return at == end ? "missing" : scalar_text(*readable, {"", *at});
  };
  const std::string& source = (bytes.empty() ? typed : content)->name;
  std::string remedy = format("edit the bits in {}, and leave out {}", source, readable->name);
  for (uint64_t bits = 0; in_shown != shown.end() && bits >> (8 * type->width / type->per_byte) == 0;
       ++bits) {
    if (bits_of(type->real.value_of(bits)) == *in_shown)
      remedy += format("; the bits of {} are {}", text(in_shown, shown.end()), bits);
  }
  fail(format("{}[{}] is {}, but in {} that value is {}, and {} reads a {} tensor only from there",
              readable->name, in_shown - shown.begin(), text(in_shown, shown.end()), source,
              text(in_stored, stored.end()), layout_.project, type->name),
       remedy);
}

}  // namespace pbtool
