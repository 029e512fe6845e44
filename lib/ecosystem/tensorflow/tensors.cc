#include "ecosystem/tensorflow/tensors.h"

#include "base/format.h"

namespace pbtool {
namespace {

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

std::string_view dtype_name(const MessageView& tensor) {
  const Field* field = field_of(tensor.type(), "dtype", Domain::kEnum);
  const EnumValue* value =
      field == nullptr ? nullptr : field->enumeration->find(tensor.value_at(field->index).as_int32());
  return value != nullptr ? value->name.view() : "";
}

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

}  // namespace

const TensorLayout kTensorFlowTensors = {"TensorFlow", kTensor,    "tensor_content", "float_val",
                                         kDataTypes,   dtype_name, element_count};

const Field* spell_out_tensor(Buffer& out, Reader& reader, const MessageView& tensor) {
  const TensorValues fields(kTensorFlowTensors, reader, tensor);
  const Field* field = fields.readable != nullptr ? fields.readable : fields.typed;
  if (field == nullptr || !field->packable() || tensor.value_at(fields.content->index).bits != 0)
    return fields.expand(out, TensorValues::kWithBits);
  std::vector<uint64_t> values = fields.listed_numbers();
  const uint64_t count = element_count(reader, tensor);
  const size_t step = fields.type->numbers;
  const bool has_size = count <= INT64_MAX;
  // A chart holds several words for each value.
  if (has_size && count > reader.limits().max_size / 32)
    throw too_large(reader.limits(), format("a tensor of {}", count_of(count, "value")));
  while (has_size && values.size() < count * step)
    values.push_back(values.size() < step ? 0 : values[values.size() - step]);
  append_packed_numbers(out, *field, values);
  return field;
}

}  // namespace pbtool
