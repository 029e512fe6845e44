#include "base/string_order.h"

#include <algorithm>
#include <cstring>

namespace pbtool {
namespace {

// Comparing whole strings would wait for memory each time. So eight bytes of each are fetched and sorted as a
// number, and then the next eight of those that are still equal.
struct Chunk {
  uint64_t bytes;
  uint32_t size;
  uint32_t index;

  bool is_alike(const Chunk& other) const { return bytes == other.bytes && size == other.size; }
  bool operator<(const Chunk& other) const {
    return bytes != other.bytes ? bytes < other.bytes
           : size != other.size ? size < other.size
                                : index < other.index;
  }
};

void fetch_chunks(std::span<Chunk> chunks, std::span<const std::string_view> strings, size_t depth) {
  for (Chunk& chunk : chunks) {
    const std::string_view part = strings[chunk.index].substr(depth, sizeof chunk.bytes);
    uint64_t bytes = 0;
    part.size() == sizeof bytes ? void(std::memcpy(&bytes, part.data(), sizeof bytes))
                                : void(part.copy(reinterpret_cast<char*>(&bytes), part.size()));
    chunk = {__builtin_bswap64(bytes), static_cast<uint32_t>(part.size()), chunk.index};
  }
}

}  // namespace

std::vector<uint32_t> sorted_order(std::span<const std::string_view> strings) {
  std::vector<Chunk> chunks(strings.size());
  for (uint32_t index = 0; index < chunks.size(); ++index) chunks[index].index = index;
  for (std::vector<std::pair<std::span<Chunk>, size_t>> pending = {{chunks, 0}}; !pending.empty();) {
    const auto [run, depth] = pending.back();
    pending.pop_back();
    fetch_chunks(run, strings, depth);
    if (!std::is_sorted(run.begin(), run.end())) std::sort(run.begin(), run.end());
    for (auto first = run.begin(); first != run.end();) {
      const auto last =
          std::find_if(first, run.end(), [&](const Chunk& each) { return !each.is_alike(*first); });
      if (last - first > 1 && first->size == sizeof first->bytes)
        pending.emplace_back(std::span(first, last), depth + sizeof first->bytes);
      first = last;
    }
  }
  std::vector<uint32_t> order(chunks.size());
  std::transform(chunks.begin(), chunks.end(), order.begin(), [](const Chunk& chunk) { return chunk.index; });
  return order;
}

}  // namespace pbtool
