#include "ecosystem/tensorflow/bundle_tensor.h"

#include <algorithm>
#include "base/crc32c.h"
#include "base/error.h"
#include "base/format.h"
#include "base/little_endian.h"
#include "wire/cursor.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

constexpr uint64_t kStringType = 7, kVariantType = 21;
constexpr uint32_t kDtypeField = 1, kShapeField = 2, kContentField = 4, kStringsField = 8,
                   kVariantsField = 15;
constexpr size_t kInnerChecksum = 4;

void require_sound(bool holds, const char* what) {
  if (!holds) fail(format("the checkpoint is damaged: {}", what));
}

// Calls `visit` with each field that has this wire type.
template <typename Visit>
void for_each_field(std::string_view message, WireType type, Visit visit) {
  Cursor cursor(message);
  for (WireField field; cursor.read(field);) {
    if (field.type == type) visit(field);
  }
  require_sound(cursor.at_end(), "this tensor's entry is no message");
}

std::vector<Extent> read_slice(std::string_view slice) {
  std::vector<Extent> extents;
  for_each_field(slice, WireType::kLen, [&](const WireField& extent) {
    extents.emplace_back();
    for_each_field(extent.bytes(), WireType::kVarint, [&](const WireField& part) {
      (part.number == 1 ? extents.back().start : extents.back().length) = static_cast<int64_t>(part.value);
    });
  });
  return extents;
}

uint64_t count_elements(std::span<const int64_t> dims) {
  uint64_t count = std::count(dims.begin(), dims.end(), 0) == 0 ? 1 : 0;
  for (const int64_t size : dims)
    require_sound(size >= 0 && !__builtin_mul_overflow(count, static_cast<uint64_t>(size), &count),
                  "this tensor's shape is invalid");
  return count;
}

template <typename Number>
void append_number(std::string& out, Number number) {
  out.append(reinterpret_cast<const char*>(&number), sizeof number);
}

uint64_t take_length(std::string_view& bytes) {
  uint64_t length = 0;
  const char* end = read_varint(bytes.data(), bytes.data() + bytes.size(), length);
  require_sound(end != nullptr, "this tensor's bytes end inside a length");
  bytes.remove_prefix(static_cast<size_t>(end - bytes.data()));
  return length;
}

std::string_view take_bytes(std::string_view& bytes, uint64_t size, std::string& summed) {
  require_sound(size <= bytes.size(), "this tensor's lengths add up to more than its bytes");
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(size);
  summed += taken;
  return taken;
}

// Copies the elements of a slice to their places in the whole, a row at a time: `copy(from, to, count)`.
template <typename Copy>
void place_slice(std::span<const int64_t> dims, std::span<const Extent> slice, uint64_t count, Copy copy) {
  const auto row = static_cast<uint64_t>(dims.empty() ? 1 : slice.back().length);
  for (uint64_t from = 0; from < count; from += row) {
    uint64_t to = 0;
    uint64_t stride = 1;
    for (uint64_t rest = from, dim = dims.size(); dim-- != 0; stride *= static_cast<uint64_t>(dims[dim])) {
      const auto length = static_cast<uint64_t>(slice[dim].length);
      to += (static_cast<uint64_t>(slice[dim].start) + rest % length) * stride;
      rest /= length;
    }
    copy(from, to, row);
  }
}

// With each length spelled out. Returns its count of elements.
uint64_t settle_slice(std::vector<Extent>& slice, std::span<const int64_t> dims) {
  require_sound(slice.size() == dims.size(), "a slice has another rank than its tensor");
  uint64_t count = 1;
  for (size_t dim = 0; dim < dims.size(); ++dim) {
    Extent& extent = slice[dim];
    if (extent.length == -1) extent.length = dims[dim];
    require_sound(extent.start >= 0 && extent.length >= 0 && extent.length <= dims[dim] - extent.start,
                  "a slice lies outside its tensor");
    count *= static_cast<uint64_t>(extent.length);
  }
  return count;
}

// `numbers` has room for all the parts' numbers.
std::vector<std::string_view> join_slices(const BundleEntry& tensor, std::span<const TensorData> parts,
                                          char* numbers, uint64_t size) {
  const uint64_t count = count_elements(tensor.dims);
  const uint64_t width = count == 0 ? 0 : size / count;
  uint64_t listed = 0;
  for (const TensorData& part : parts) listed += part.elements.size();
  require_sound(listed != 0 ? listed == count : width * count == size && (width != 0 || count == 0),
                "the slices of this tensor do not add up to it");
  std::vector<std::string_view> elements(listed);
  std::vector<bool> is_filled(count);
  for (size_t index = 0; index < parts.size(); ++index) {
    const TensorData& part = parts[index];
    std::vector<Extent> slice = tensor.slices[index];
    const uint64_t own = settle_slice(slice, tensor.dims);
    require_sound(listed != 0 ? part.elements.size() == own : part.numbers.size() == own * width,
                  "a slice has another size than its extent");
    place_slice(tensor.dims, slice, own, [&](uint64_t from, uint64_t to, uint64_t row) {
      const auto filled = is_filled.begin() + static_cast<ptrdiff_t>(to);
      require_sound(std::find(filled, filled + static_cast<ptrdiff_t>(row), true) ==
                        filled + static_cast<ptrdiff_t>(row),
                    "the slices of this tensor overlap");
      std::fill_n(filled, row, true);
      if (listed != 0) std::copy_n(&part.elements[from], row, &elements[to]);
      if (listed == 0) std::memcpy(numbers + to * width, part.numbers.data() + from * width, row * width);
    });
  }
  return elements;
}

}  // namespace

BundleEntry::BundleEntry(std::string_view bytes) {
  for_each_field(bytes, WireType::kVarint, [&](const WireField& field) {
    if (field.number == 1) dtype = field.value;
    if (field.number == 3) shard = field.value;
    if (field.number == 4) offset = field.value;
    if (field.number == 5) size = field.value;
  });
  for_each_field(bytes, WireType::kFixed32, [&](const WireField& field) {
    if (field.number == 6) checksum = static_cast<uint32_t>(field.value);
  });
  for_each_field(bytes, WireType::kLen, [&](const WireField& field) {
    if (field.number == 2) shape = field.bytes();
    if (field.number == 7) slices.push_back(read_slice(field.bytes()));
  });
  for_each_field(shape, WireType::kLen, [&](const WireField& dim) {
    dims.push_back(0);
    for_each_field(dim.bytes(), WireType::kVarint,
                   [&](const WireField& part) { dims.back() = static_cast<int64_t>(part.value); });
  });
}

// TensorFlow's OrderedCode, in which keys sort as their parts do. A number of n bytes starts with n set bits.
std::string slice_key(std::string_view name, std::span<const Extent> slice) {
  using namespace std::string_view_literals;
  std::string key = '\0' + replaced(name, {{"\0"sv, "\0\xFF"sv}, {"\xFF"sv, "\xFF\0"sv}});
  key += "\0\1"sv;
  key += slice.empty() ? std::string(1, '\0') : std::string{'\1', static_cast<char>(slice.size())};
  for (const Extent& extent : slice) {
    for (const int64_t number : {extent.start, extent.length}) {
      const auto bits = static_cast<uint64_t>(number);
      const int size = number < 0 ? 1 : std::min(static_cast<int>(std::bit_width(bits)) / 7 + 1, 8);
      const uint64_t code = number < 0 ? 0x7F : bits | ((uint64_t{1} << size) - 1) << (7 * size);
      for (int byte = size - 1; byte >= 0; --byte) key += static_cast<char>(code >> (8 * byte));
    }
  }
  return key;
}

// Strings lie as all their lengths, a checksum and all their bytes. Variants lie as a length, a message and a
// checksum for each. The entry's checksum takes each length as a number of fixed size, not as its varint.
TensorData::TensorData(const BundleEntry& entry, std::string_view bytes) {
  const bool has_elements = entry.dtype == kStringType || entry.dtype == kVariantType;
  const uint64_t count = has_elements ? count_elements(entry.dims) : 0;
  std::string summed;
  std::vector<uint64_t> lengths;
  while (lengths.size() < count) {
    const uint64_t length = lengths.emplace_back(take_length(bytes));
    entry.dtype == kStringType&& length <= UINT32_MAX ? append_number(summed, static_cast<uint32_t>(length))
                                                      : append_number(summed, length);
    if (entry.dtype == kStringType) continue;
    elements.push_back(take_bytes(bytes, length, summed));
    take_bytes(bytes, kInnerChecksum, summed);
  }
  if (entry.dtype == kStringType) {
    take_bytes(bytes, kInnerChecksum, summed);
    for (const uint64_t length : lengths) elements.push_back(take_bytes(bytes, length, summed));
  }
  if (!has_elements) numbers = bytes;
  require_sound(masked_crc32c(has_elements ? summed : numbers) == entry.checksum,
                "this tensor's bytes have a wrong checksum");
}

void append_tensor(Buffer& out, const BundleEntry& tensor, std::span<const TensorData> parts) {
  append_scalar_field(out, kDtypeField, WireType::kVarint, tensor.dtype);
  append_bytes_field(out, kShapeField, tensor.shape);
  uint64_t size = 0;
  for (const TensorData& part : parts) size += part.numbers.size();
  if (size != 0) {
    append_tag(out, kContentField, WireType::kLen);
    append_varint(out, size);
  }
  char* numbers = out.reserve(size + 1);
  if (tensor.slices.empty()) parts[0].numbers.copy(numbers, size);
  const std::vector<std::string_view> elements =
      tensor.slices.empty() ? parts[0].elements : join_slices(tensor, parts, numbers, size);
  out.commit(numbers + size);
  for (const std::string_view element : elements)
    append_bytes_field(out, tensor.dtype == kStringType ? kStringsField : kVariantsField, element);
}

}  // namespace pbtool
