#include "ecosystem/tensorflow/tensors.h"

#include <algorithm>
#include <cmath>

#include "base/format.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

// A binary floating-point format of fewer than 32 bits.
struct SmallFloat {
  enum Specials : uint8_t {
    kIeee,            // the highest exponent is infinity or NaN
    kAllOnesIsNan,    // "FN": no infinity
    kMinusZeroIsNan,  // "FNUZ": no infinity and no negative zero
  };

  int exponent_bits = 0;
  int fraction_bits = 0;
  int bias = 0;
  Specials specials = kIeee;

  float value_of(uint64_t bits) const {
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
    const float value = is_highest ? INFINITY
                                   : std::ldexp(static_cast<float>(significand),
                                                std::max(exponent, 1) - bias - fraction_bits);
    return (bits & sign) != 0 ? -value : value;
  }
};

struct DataType {
  std::string_view name;
  std::string_view field;
  size_t width;          // in bytes, of one number; 0 for strings
  int signed_bits = 0;   // if it needs its sign extended
  size_t numbers = 1;    // in one element
  SmallFloat real = {};  // if the field holds the bits of one
};

constexpr DataType kDataTypes[] = {
    {"DT_FLOAT", "float_val", 4},
    {"DT_DOUBLE", "double_val", 8},
    {"DT_INT4", "int_val", 1, 4},
    {"DT_INT8", "int_val", 1, 8},
    {"DT_INT16", "int_val", 2, 16},
    {"DT_INT32", "int_val", 4, 32},
    {"DT_INT64", "int64_val", 8},
    {"DT_UINT4", "int_val", 1},
    {"DT_UINT8", "int_val", 1},
    {"DT_UINT16", "int_val", 2},
    {"DT_UINT32", "uint32_val", 4},
    {"DT_UINT64", "uint64_val", 8},
    {"DT_QINT8", "int_val", 1, 8},
    {"DT_QINT16", "int_val", 2, 16},
    {"DT_QINT32", "int_val", 4, 32},
    {"DT_QUINT8", "int_val", 1},
    {"DT_QUINT16", "int_val", 2},
    {"DT_BOOL", "bool_val", 1},
    {"DT_STRING", "string_val", 0},
    {"DT_COMPLEX64", "scomplex_val", 4, 0, 2},
    {"DT_COMPLEX128", "dcomplex_val", 8, 0, 2},
    {"DT_HALF", "half_val", 2, 0, 1, {5, 10, 15}},
    {"DT_BFLOAT16", "half_val", 2, 0, 1, {8, 7, 127}},
    {"DT_FLOAT8_E5M2", "float8_val", 1, 0, 1, {5, 2, 15}},
    {"DT_FLOAT8_E4M3FN", "float8_val", 1, 0, 1, {4, 3, 7, SmallFloat::kAllOnesIsNan}},
    {"DT_FLOAT8_E4M3FNUZ", "float8_val", 1, 0, 1, {4, 3, 8, SmallFloat::kMinusZeroIsNan}},
    {"DT_FLOAT8_E4M3B11FNUZ", "float8_val", 1, 0, 1, {4, 3, 11, SmallFloat::kMinusZeroIsNan}},
    {"DT_FLOAT8_E5M2FNUZ", "float8_val", 1, 0, 1, {5, 2, 16, SmallFloat::kMinusZeroIsNan}},
};

// The schema may be the user's, so nothing about its fields is taken for granted.
const Field* field_of(const MessageType& type, std::string_view name, Domain domain) {
  const Field* field = type.find_text_name(name);
  return field != nullptr && field->domain == domain ? field : nullptr;
}

const DataType* data_type_of(const MessageView& tensor) {
  const Field* field = field_of(tensor.type(), "dtype", Domain::kEnum);
  const EnumValue* value =
      field == nullptr ? nullptr : field->enumeration->find(tensor.value_at(field->index).as_int32());
  const auto* found = std::find_if(
      std::begin(kDataTypes), std::end(kDataTypes),
      [value](const DataType& type) { return value != nullptr && type.name == value->name.view(); });
  return found == std::end(kDataTypes) ? nullptr : found;
}

// By its shape; past any real size if that overflows or is not known.
uint64_t element_count(Reader& reader, const MessageView& tensor) {
  const Field* shape = field_of(tensor.type(), "tensor_shape", Domain::kMessage);
  const Field* dim = shape == nullptr ? nullptr : field_of(*shape->message, "dim", Domain::kMessage);
  const Field* size = dim == nullptr ? nullptr : field_of(*dim->message, "size", Domain::kInt64);
  if (size == nullptr) return UINT64_MAX;
  const Reader::Quiet quiet(reader);
  const MessageView view(reader, *shape->message, tensor.value_at(shape->index));
  uint64_t count = 1;
  if (const std::optional<FieldView> dims = view.find(*dim)) {
    dims->for_each([&](const Value& each) {
      const uint64_t extent = MessageView(reader, *dim->message, each).value_at(size->index).bits;
      if (__builtin_mul_overflow(count, extent, &count)) count = UINT64_MAX;
    });
  }
  return count;
}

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

// Appends one packed run of whatever `produce` passes to the function that it is given.
template <typename Produce>
void append_packed(Buffer& out, const Field& field, Produce produce) {
  const size_t start = open_field(out, field.number, WireType::kLen);
  produce([&](uint64_t bits) { append_scalar(out, field.wire_type, bits); });
  close_field(out, field.number, WireType::kLen, start);
}

// The numbers that a repeated field of the tensor spells, as on the wire.
std::vector<uint64_t> numbers_given(const MessageView& tensor, const Field& field) {
  std::vector<uint64_t> numbers;
  if (const std::optional<FieldView> given = tensor.find(field))
    given->for_each([&](const Value& value) { numbers.push_back(value.bits); });
  return numbers;
}

// The values of a tensor of small floats as TensorFlow reads them, each as the bits of a float.
std::vector<uint64_t> small_float_values(const MessageView& tensor, const DataType& type, const Field& field,
                                         std::string_view content) {
  std::vector<uint64_t> values;
  if (const std::optional<FieldView> given = tensor.find(field); given && content.empty()) {
    if (field.packable()) values = numbers_given(tensor, field);
    if (!field.packable()) content = given->value().bytes();
  }
  if (content.size() % type.width == 0)
    for_each_number(type, content, [&](uint64_t bits) { values.push_back(bits); });
  for (uint64_t& bits : values) bits = bits_of(type.real.value_of(bits));
  return values;
}

bool is_same_float(uint64_t a, uint64_t b) {
  return a == b || (std::isnan(Value{"", a}.as_float()) && std::isnan(Value{"", b}.as_float()));
}

// The fields that hold the values of one tensor. Each is nullptr if the schema or the dtype lacks it.
struct ValueFields {
  explicit ValueFields(const MessageView& tensor)
      : type(tensor.type().full_name == kTensor ? data_type_of(tensor) : nullptr) {
    if (type == nullptr) return;
    content = field_of(tensor.type(), "tensor_content", Domain::kBytes);
    typed = content != nullptr ? tensor.type().find_text_name(type->field) : nullptr;
    if (typed != nullptr && type->real.exponent_bits != 0)
      readable = field_of(tensor.type(), "float_val", Domain::kFloat);
  }

  const DataType* type;
  const Field* content = nullptr;
  const Field* typed = nullptr;
  // half_val and float8_val hold bits, which nobody can read, so their values are shown in float_val.
  // TensorFlow ignores that field beside them.
  const Field* readable = nullptr;
};

// Returns whether float_val now has the tensor's values. It may have had something else.
bool append_readable(Buffer& out, const MessageView& tensor, const ValueFields& fields,
                     std::string_view content) {
  if (fields.readable == nullptr) return false;
  const std::vector<uint64_t> values = small_float_values(tensor, *fields.type, *fields.typed, content);
  if (tensor.find(*fields.readable)) {
    const std::vector<uint64_t> shown = numbers_given(tensor, *fields.readable);
    return std::equal(shown.begin(), shown.end(), values.begin(), values.end(), is_same_float);
  }
  append_packed(out, *fields.readable, [&](auto add) { std::for_each(values.begin(), values.end(), add); });
  return true;
}

enum class SmallFloats : bool { kWithBits, kOnlyValues };

template <SmallFloats small_floats>
const Field* expand_tensor(Buffer& out, Reader& reader, const MessageView& tensor) {
  const ValueFields fields(tensor);
  const DataType* type = fields.type;
  const Field* content_field = fields.content;
  const Field* field = fields.typed;
  if (field == nullptr) return nullptr;
  const Value content = tensor.value_at(content_field->index);
  if (content.bits == 0) {
    const bool has_values = append_readable(out, tensor, fields, "");
    if (small_floats == SmallFloats::kWithBits || fields.readable == nullptr) return nullptr;
    // A float_val without bits must not pass for a tensor that has those values: TensorFlow reads zeros.
    if (!has_values && !tensor.find(*field)) append_bytes_field(out, field->number, {"\0", 1});
    return has_values ? field : nullptr;
  }

  const uint64_t count = element_count(reader, tensor);
  const size_t element_size = type->width * type->numbers;
  const bool fits =
      !tensor.find(*field) &&
      (element_size == 0 ? append_strings(out, *field, content.bytes(), count)
                         : content.bits % element_size == 0 && content.bits / element_size == count);
  if (!fits) {
    const Subject subject = {Subject::kOther, content_field};
    if (!reader.should_warn(subject)) return nullptr;
    Diagnostic warning = reader.locate(content);
    warning.cause = "this does not fit the tensor's shape, dtype and other values, so it stays as bytes";
    reader.warn(subject, std::move(warning));
    return nullptr;
  }
  if (append_readable(out, tensor, fields, content.bytes()) && small_floats == SmallFloats::kOnlyValues)
    return content_field;
  if (field->packable())
    append_packed(out, *field, [&](auto add) { for_each_number(*type, content.bytes(), add); });
  if (!field->repeated) append_bytes_field(out, field->number, content.bytes());
  return content_field;
}

}  // namespace

void check_small_floats(Reader& /*reader*/, const MessageView& tensor) {
  const ValueFields fields(tensor);
  if (fields.readable == nullptr || !tensor.find(*fields.readable)) return;
  const std::string_view content = tensor.value_at(fields.content->index).bytes();
  const std::vector<uint64_t> shown = numbers_given(tensor, *fields.readable);
  const std::vector<uint64_t> stored = small_float_values(tensor, *fields.type, *fields.typed, content);
  const auto [in_shown, in_stored] =
      std::mismatch(shown.begin(), shown.end(), stored.begin(), stored.end(), is_same_float);
  if (in_shown == shown.end() && in_stored == stored.end()) return;
  const auto text = [&](auto at, auto end) {
    return at == end ? "missing" : scalar_text(*fields.readable, {"", *at});
  };
  const std::string& source = (content.empty() ? fields.typed : fields.content)->name;
  std::string remedy = format("edit the bits in {}, and leave out float_val", source);
  for (uint64_t bits = 0; in_shown != shown.end() && bits >> (8 * fields.type->width) == 0; ++bits) {
    if (bits_of(fields.type->real.value_of(bits)) == *in_shown)
      remedy += format("; the bits of {} are {}", text(in_shown, shown.end()), bits);
  }
  fail(
      format(
          "float_val[{}] is {}, but in {} that value is {}, and TensorFlow reads a {} tensor only from there",
          in_shown - shown.begin(), text(in_shown, shown.end()), source, text(in_stored, stored.end()),
          fields.type->name),
      remedy);
}

const Field* expand_tensor_content(Buffer& out, Reader& reader, const MessageView& tensor) {
  return expand_tensor<SmallFloats::kWithBits>(out, reader, tensor);
}

const Field* spell_out_tensor(Buffer& out, Reader& reader, const MessageView& tensor) {
  const ValueFields fields(tensor);
  const Field* field = fields.readable != nullptr ? fields.readable : fields.typed;
  if (field == nullptr || !field->packable() || tensor.value_at(fields.content->index).bits != 0)
    return expand_tensor<SmallFloats::kWithBits>(out, reader, tensor);
  std::vector<uint64_t> values = fields.readable != nullptr
                                     ? small_float_values(tensor, *fields.type, *fields.typed, "")
                                     : numbers_given(tensor, *field);
  const uint64_t count = element_count(reader, tensor);
  const size_t step = fields.type->numbers;
  const bool has_size = count <= INT64_MAX;
  // A chart holds several words for each value.
  if (has_size && count > reader.limits().max_size / 32)
    throw too_large(reader.limits(), format("a tensor of {}", count_of(count, "value")));
  while (has_size && values.size() < count * step)
    values.push_back(values.size() < step ? 0 : values[values.size() - step]);
  append_packed(out, *field, [&](auto add) { std::for_each(values.begin(), values.end(), add); });
  return field;
}
void add_tensor_traits(const MessageType& type, TypeTraits& traits) {
  traits.packed_values = field_of(type, "tensor_content", Domain::kBytes);
  for (const DataType& data_type : kDataTypes) traits.unpacked_fields.push_back(data_type.field);
  traits.unpack = expand_tensor<SmallFloats::kOnlyValues>;
}

}  // namespace pbtool
