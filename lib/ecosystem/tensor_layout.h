// What the tensors of different projects share: their values lie either in one bytes field or in a list that
// goes with their data type, and floats of fewer than 32 bits are stored as their bits.
#pragma once

#include "ecosystem/ecosystem.h"

namespace pbtool {

// A binary floating-point format of fewer than 32 bits.
struct SmallFloat {
  enum Specials : uint8_t {
    kIeee,            // the highest exponent is infinity or NaN
    kAllOnesIsNan,    // "FN": no infinity
    kMinusZeroIsNan,  // "FNUZ": no infinity and no negative zero
    kAllFinite,
    kOnlyExponent,  // no sign, no fraction and no zero; all ones is NaN
  };

  int exponent_bits = 0;
  int fraction_bits = 0;
  int bias = 0;
  Specials specials = kIeee;

  float value_of(uint64_t bits) const;
};

struct DataType {
  std::string_view name;  // in the project's enum
  std::string_view field;
  size_t width;          // in bytes, of one number; 0 for strings, with all their lengths in front
  int signed_bits = 0;   // if it needs its sign extended
  size_t numbers = 1;    // in one element
  SmallFloat real = {};  // if the field holds the bits of one
  size_t per_byte = 1;   // elements that share a byte, in the field too. The low bits come first
};

struct TensorLayout {
  std::string_view project;
  std::string_view message;
  std::string_view content;  // the bytes field
  std::string_view floats;   // the list that also shows the values of small floats
  std::span<const DataType> data_types;

  std::string_view (*data_type_name)(const MessageView& tensor);  // empty if it has none
  // By its shape; past any real size if that overflows or is not known.
  uint64_t (*element_count)(Reader& reader, const MessageView& tensor);
};

// The schema may be the user's, so nothing about its fields is taken for granted. nullptr if it has no such
// field.
const Field* field_of(const MessageType& type, std::string_view name, Domain domain);

// The fields that hold the values of one tensor. Each is nullptr if the schema or the data type lacks it, and
// all are for any other message.
class TensorValues {
 public:
  TensorValues(const TensorLayout& layout, Reader& reader, const MessageView& tensor);

  enum SmallFloats : bool { kWithBits, kOnlyValues };

  // As a FieldExpander: turns the bytes into the list of the tensor's data type.
  const Field* expand(Buffer& out, SmallFloats small_floats) const;

  // Refuses text in which the floats say something else than the bits that the project would read.
  void check_small_floats() const;

  // Those of the list, as on the wire; for small floats, each as the bits of a float.
  std::vector<uint64_t> listed_numbers() const;

  const DataType* type = nullptr;
  const Field* content = nullptr;
  const Field* typed = nullptr;
  const Field* readable = nullptr;  // for small floats, whose bits nobody can read

 private:
  std::vector<uint64_t> small_float_values(std::string_view bytes) const;
  bool append_readable(Buffer& out, std::string_view bytes) const;

  const TensorLayout& layout_;
  Reader& reader_;
  const MessageView& tensor_;
};

void append_packed_numbers(Buffer& out, const Field& field, std::span<const uint64_t> numbers);

// An ecosystem's hooks, for its layout.
template <const TensorLayout& layout, TensorValues::SmallFloats small_floats = TensorValues::kWithBits>
const Field* expand_tensor(Buffer& out, Reader& reader, const MessageView& tensor) {
  return TensorValues(layout, reader, tensor).expand(out, small_floats);
}

template <const TensorLayout& layout>
void check_tensor(Reader& reader, const MessageView& tensor) {
  TensorValues(layout, reader, tensor).check_small_floats();
}

template <const TensorLayout& layout>
void add_tensor_traits(const MessageType& type, TypeTraits& traits) {
  if (type.full_name != layout.message) return;
  traits.packed_values = field_of(type, layout.content, Domain::kBytes);
  for (const DataType& data_type : layout.data_types) traits.unpacked_fields.push_back(data_type.field);
  traits.unpack = expand_tensor<layout, TensorValues::kOnlyValues>;
}

}  // namespace pbtool
