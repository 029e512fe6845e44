#include "base/string_order.h"

#include <algorithm>
#include <cstring>
#include <future>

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
    constexpr ptrdiff_t kAhead = 8;
    if (&chunks.back() - &chunk > 2 * kAhead) {
      __builtin_prefetch(&strings[(&chunk + 2 * kAhead)->index]);
      __builtin_prefetch(strings[(&chunk + kAhead)->index].data() + depth);
    }
    const std::string_view part = strings[chunk.index].substr(depth, sizeof chunk.bytes);
    uint64_t bytes = 0;
    part.size() == sizeof bytes ? void(std::memcpy(&bytes, part.data(), sizeof bytes))
                                : void(part.copy(reinterpret_cast<char*>(&bytes), part.size()));
    chunk = {__builtin_bswap64(bytes), static_cast<uint32_t>(part.size()), chunk.index};
  }
}

// Neighbours whose first `depth` bytes are equal.
struct ChunkRun {
  std::span<Chunk> chunks;
  size_t depth;
};

// Sorts the run by its next bytes, and adds the runs that those leave undecided.
void sort_run(const ChunkRun& run, std::span<const std::string_view> strings,
              std::vector<ChunkRun>& pending) {
  const std::span<Chunk> chunks = run.chunks;
  fetch_chunks(chunks, strings, run.depth);
  if (!std::is_sorted(chunks.begin(), chunks.end())) std::sort(chunks.begin(), chunks.end());
  for (auto first = chunks.begin(); first != chunks.end();) {
    const auto last =
        std::find_if(first, chunks.end(), [&](const Chunk& each) { return !each.is_alike(*first); });
    if (last - first > 1 && first->size == sizeof first->bytes)
      pending.push_back({{first, last}, run.depth + sizeof first->bytes});
    first = last;
  }
}

// Until there are at least `enough` runs, or none.
void sort_runs(std::vector<ChunkRun>& pending, std::span<const std::string_view> strings,
               size_t enough = SIZE_MAX) {
  while (!pending.empty() && pending.size() < enough) {
    const ChunkRun run = pending.back();
    pending.pop_back();
    sort_run(run, strings, pending);
  }
}

}  // namespace

std::vector<uint32_t> sorted_order(std::span<const std::string_view> strings) {
  constexpr size_t kWorthSharing = 1000;
  std::vector<Chunk> chunks(strings.size());
  for (uint32_t index = 0; index < chunks.size(); ++index) chunks[index].index = index;
  std::vector<ChunkRun> pending = {{chunks, 0}};
  sort_runs(pending, strings, chunks.size() < kWorthSharing ? SIZE_MAX : 8);
  // A second thread takes half of the runs.
  std::vector<ChunkRun> shared(pending.begin() + static_cast<ptrdiff_t>(pending.size() / 2), pending.end());
  pending.resize(pending.size() / 2);
  std::future<void> helper =
      std::async(shared.empty() ? std::launch::deferred : std::launch::async | std::launch::deferred,
                 [&] { sort_runs(shared, strings); });
  sort_runs(pending, strings);
  helper.get();
  std::vector<uint32_t> order(chunks.size());
  std::transform(chunks.begin(), chunks.end(), order.begin(), [](const Chunk& chunk) { return chunk.index; });
  return order;
}

}  // namespace pbtool
