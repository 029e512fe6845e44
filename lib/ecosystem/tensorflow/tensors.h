// The values inside a TensorProto.
#pragma once

#include "ecosystem/ecosystem.h"

namespace pbtool {

constexpr std::string_view kTensor = "tensorflow.TensorProto";

// Turns tensor_content into the typed field of the tensor's dtype.
const Field* expand_tensor_content(Buffer& out, Reader& reader, const MessageView& tensor);

// Likewise. But a tensor with fewer values than its shape holds repeats the last one, and one with none is
// all zeros.
const Field* spell_out_tensor(Buffer& out, Reader& reader, const MessageView& tensor);

// Refuses text in which float_val says something else than the bits that TensorFlow would read.
void check_small_floats(Reader& reader, const MessageView& tensor);

void add_tensor_traits(const MessageType& tensor, TypeTraits& traits);

}  // namespace pbtool
