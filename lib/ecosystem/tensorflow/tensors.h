// The values inside a TensorProto.
#pragma once

#include "ecosystem/tensor_layout.h"

namespace pbtool {

constexpr std::string_view kTensor = "tensorflow.TensorProto";

extern const TensorLayout kTensorFlowTensors;

// Turns tensor_content into the typed field of the tensor's dtype. A tensor with fewer values than its shape
// holds repeats the last one, and one with none is all zeros.
const Field* spell_out_tensor(Buffer& out, Reader& reader, const MessageView& tensor);

}  // namespace pbtool
