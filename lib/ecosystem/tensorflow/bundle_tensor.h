// One tensor of a checkpoint: its entry in the index, and how its bytes in a shard become a TensorProto.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/buffer.h"

namespace pbtool {

// For each dimension. A length of -1 is all of it.
struct Extent {
  int64_t start = 0;
  int64_t length = -1;
};

// A BundleEntryProto. A tensor that was saved in slices has no bytes of its own; each slice has an entry too.
struct BundleEntry {
  explicit BundleEntry(std::string_view bytes);

  uint64_t dtype = 0;
  std::string_view shape;
  std::vector<int64_t> dims;
  uint64_t shard = 0;
  uint64_t offset = 0;
  uint64_t size = 0;
  uint32_t checksum = 0;
  std::vector<std::vector<Extent>> slices;
};

// The key of a slice's own entry.
std::string slice_key(std::string_view name, std::span<const Extent> slice);

// The elements that some bytes of a shard hold, once their checksum is known to be right.
struct TensorData {
  TensorData(const BundleEntry& entry, std::string_view bytes);

  std::string_view numbers;
  std::vector<std::string_view> elements;  // for strings and variants, which differ in size
};

// `parts` are the data of the tensor or, if it has slices, of each of those.
void append_tensor(Buffer& out, const BundleEntry& tensor, std::span<const TensorData> parts);

}  // namespace pbtool
