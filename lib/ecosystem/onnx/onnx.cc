// ONNX: the name of its models, and the values inside its tensors.
#include "base/format.h"
#include "base/quote.h"
#include "ecosystem/tensor_layout.h"
#include "query/compiled_path.h"

namespace pbtool {
namespace {

constexpr std::string_view kOnnxTensor = "onnx.TensorProto";

// In the order of their numbers, from 1. Strings are never in raw_data, and so have no field here.
constexpr DataType kOnnxTypes[] = {
    {"FLOAT", "float_data", 4},
    {"UINT8", "int32_data", 1},
    {"INT8", "int32_data", 1, 8},
    {"UINT16", "int32_data", 2},
    {"INT16", "int32_data", 2, 16},
    {"INT32", "int32_data", 4, 32},
    {"INT64", "int64_data", 8},
    {"STRING", "", 0},
    {"BOOL", "int32_data", 1},
    {"FLOAT16", "int32_data", 2, 0, 1, {5, 10, 15}},
    {"DOUBLE", "double_data", 8},
    {"UINT32", "uint64_data", 4},
    {"UINT64", "uint64_data", 8},
    {"COMPLEX64", "float_data", 4, 0, 2},
    {"COMPLEX128", "double_data", 8, 0, 2},
    {"BFLOAT16", "int32_data", 2, 0, 1, {8, 7, 127}},
    {"FLOAT8E4M3FN", "int32_data", 1, 0, 1, {4, 3, 7, SmallFloat::kAllOnesIsNan}},
    {"FLOAT8E4M3FNUZ", "int32_data", 1, 0, 1, {4, 3, 8, SmallFloat::kMinusZeroIsNan}},
    {"FLOAT8E5M2", "int32_data", 1, 0, 1, {5, 2, 15}},
    {"FLOAT8E5M2FNUZ", "int32_data", 1, 0, 1, {5, 2, 16, SmallFloat::kMinusZeroIsNan}},
    {"UINT4", "int32_data", 1, 0, 1, {}, 2},
    {"INT4", "int32_data", 1, 0, 1, {}, 2},
    {"FLOAT4E2M1", "int32_data", 1, 0, 1, {2, 1, 1, SmallFloat::kAllFinite}, 2},
    {"FLOAT8E8M0", "int32_data", 1, 0, 1, {8, 0, 127, SmallFloat::kOnlyExponent}},
    {"UINT2", "int32_data", 1, 0, 1, {}, 4},
    {"INT2", "int32_data", 1, 0, 1, {}, 4},
};

// Early versions of the schema declare the number as an enum.
std::string_view data_type_name(const MessageView& tensor) {
  const Field* field = tensor.type().find_text_name("data_type");
  const bool is_number = field != nullptr && !field->repeated && field->wire_type == WireType::kVarint;
  const uint64_t index = is_number ? tensor.value_at(field->index).bits - 1 : UINT64_MAX;
  return index < std::size(kOnnxTypes) ? kOnnxTypes[index].name : "";
}

uint64_t product_of_dims(Reader& /*reader*/, const MessageView& tensor) {
  const Field* field = field_of(tensor.type(), "dims", Domain::kInt64);
  if (field == nullptr) return UINT64_MAX;
  uint64_t count = 1;
  if (const std::optional<FieldView> dims = tensor.find(*field)) {
    dims->for_each([&](const Value& extent) {
      if (__builtin_mul_overflow(count, extent.bits, &count)) count = UINT64_MAX;
    });
  }
  return count;
}

constexpr TensorLayout kOnnxTensors = {"ONNX",     kOnnxTensor,    "raw_data",     "float_data",
                                       kOnnxTypes, data_type_name, product_of_dims};

std::optional<Diagnostic> find_external_data(Reader& reader, const MessageType& type, const Value& message) {
  constexpr uint64_t kExternal = 1;
  if (!type.full_name.starts_with("onnx.")) return std::nullopt;
  size_t count = 0;
  try {
    CompiledPath(parse_path("**.data_location"), type, reader.schema(), {})
        .find(reader, type, message,
              [&](const Match& match) { count += match.value.bits == kExternal ? 1 : 0; });
  } catch (const Error& error) {
    if (error.fault() != Fault::kMalformed) throw;  // or else the type holds no tensors
  }
  if (count == 0) return std::nullopt;
  return Diagnostic{
      format("the values of {} lie in external files, and are not compared", count_of(count, "tensor")),
      "compare those files with cmp, or save the model without external data"};
}

}  // namespace

const Ecosystem& onnx_ecosystem() {
  static constexpr KnownFile kFiles[] = {{"*.onnx", "onnx.ModelProto"}, {"*.onnx.gz", "onnx.ModelProto"}};
  static constexpr MessageCheck kTensorChecks[] = {{kOnnxTensor, check_tensor<kOnnxTensors>}};
  static constexpr Ecosystem kRow = {.known_files = kFiles,
                                     .expand = expand_tensor<kOnnxTensors>,
                                     .spell_out = expand_tensor<kOnnxTensors>,
                                     .checks = kTensorChecks,
                                     .add_traits = add_tensor_traits<kOnnxTensors>,
                                     .find_unread_values = find_external_data};
  return kRow;
}

}  // namespace pbtool
