// Snappy, as one block and in its framing format. libsnappy does only the blocks.
#include <snappy.h>

#include "base/crc32c.h"
#include "base/format.h"
#include "base/limits.h"
#include "base/little_endian.h"
#include "io/compression.h"

namespace pbtool {
namespace {

constexpr std::string_view kOpeningChunk = {"\xFF\x06\0\0sNaPpY", 10};
constexpr size_t kChunkHeader = 4;  // a type byte, then the length in three bytes
constexpr size_t kChunkChecksum = 4;
constexpr size_t kLargestChunk = 65'536;  // of plain bytes
constexpr uint8_t kBlockChunk = 0, kPlainChunk = 1, kFirstSkippableChunk = 0x80;

// Returns false unless the block is whole and unpacks to at most `most` bytes.
bool unpack_block(Buffer& out, std::string_view block, uint64_t most) {
  size_t size = 0;
  if (!snappy::GetUncompressedLength(block.data(), block.size(), &size) || size > most) return false;
  char* room = out.reserve(size + 1);
  if (!snappy::RawUncompress(block.data(), block.size(), room)) return false;
  out.commit(room + size);
  return true;
}

void pack_block(Buffer& out, std::string_view bytes) {
  char* room = out.reserve(snappy::MaxCompressedLength(bytes.size()));
  size_t size = 0;
  snappy::RawCompress(bytes.data(), bytes.size(), room, &size);
  out.commit(room + size);
}

class ChunkSource final : public Source {
 public:
  explicit ChunkSource(Input input) : input_(std::move(input)) {}

  bool read(Buffer& out) override {
    if (!has_chunk() && input_.is_complete()) {
      if (input_.window().empty()) return false;
      fail("truncated: the snappy data ends early");
    }
    if (!has_chunk()) input_.read_more();
    for (const size_t start = out.size(); has_chunk() && out.size() - start < kReadSize;) take_chunk(out);
    input_.release_before(input_.offset());
    return true;
  }

  bool is_ready() override { return has_chunk() || input_.is_ready(); }
  void cancel() override { input_.cancel(); }

 private:
  size_t chunk_size() const { return kChunkHeader + (little_endian_at<uint32_t>(input_.window(), 0) >> 8); }
  bool has_chunk() const {
    return input_.window().size() >= kChunkHeader && input_.window().size() >= chunk_size();
  }

  void take_chunk(Buffer& out) {
    const std::string_view chunk = input_.window().substr(0, chunk_size());
    const auto type = static_cast<uint8_t>(chunk[0]);
    const size_t start = out.size();
    const auto require = [&](bool holds, const char* what) {
      if (holds) return;
      out.truncate(start);
      fail(format("the snappy data is damaged: its chunk at byte {} {}", input_.offset(), what));
    };
    require(chunk[0] != kOpeningChunk[0] || chunk == kOpeningChunk, "does not open a stream");
    if (type < kFirstSkippableChunk) {
      require(type <= kPlainChunk, "has an unknown type");
      require(chunk.size() >= kChunkHeader + kChunkChecksum, "is too short");
      const std::string_view body = chunk.substr(kChunkHeader + kChunkChecksum);
      if (type == kPlainChunk) out.append(body);
      require(type == kPlainChunk || unpack_block(out, body, kLargestChunk), "does not unpack");
      require(masked_crc32c(out.view().substr(start)) == little_endian_at<uint32_t>(chunk, kChunkHeader),
              "has a wrong checksum");
    }
    input_.consume(chunk.size());
  }

  Input input_;
};

class ChunkSink final : public Sink {
 public:
  explicit ChunkSink(Sink& out) : out_(out) { chunks_.append(kOpeningChunk); }

  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      const std::string_view piece = bytes.substr(0, kLargestChunk - held_.size());
      held_.append(piece);
      bytes.remove_prefix(piece.size());
      if (held_.size() == kLargestChunk) pass_on();
    }
  }

  void flush() override {
    pass_on();
    out_.flush();
  }

  void finish() override {
    pass_on();
    out_.finish();
  }

 private:
  void pass_on() {
    if (!held_.empty()) {
      block_.clear();
      pack_block(block_, held_.view());
      const uint32_t header[] = {static_cast<uint32_t>((kChunkChecksum + block_.size()) << 8 | kBlockChunk),
                                 masked_crc32c(held_.view())};
      chunks_.append({reinterpret_cast<const char*>(header), sizeof header});
      chunks_.append(block_.view());
    }
    out_.write(chunks_.view());
    chunks_.clear();
    held_.clear();
  }

  Sink& out_;
  Buffer held_;
  Buffer block_;
  Buffer chunks_;
};

// A block starts with its plain size, so nothing can be written before the end.
class BlockSink final : public Sink {
 public:
  explicit BlockSink(Sink& out) : out_(out) {}

  void write(std::string_view bytes) override {
    if (held_.size() + bytes.size() > UINT32_MAX) fail("a block of snappy holds less than 4 GiB");
    held_.append(bytes);
  }

  void finish() override {
    Buffer block;
    pack_block(block, held_.view());
    out_.write(block.view());
    out_.finish();
  }

 private:
  Sink& out_;
  Buffer held_;
};

bool has_opening_chunk(std::string_view bytes) { return bytes.starts_with(kOpeningChunk); }

// The block is checked first, since its size is only a claim.
Input open_block(Input input, const Limits& limits) {
  const std::string_view block = input.read_all(limits);
  if (!is_snappy_block(block))
    fail("the snappy data is damaged: it does not unpack to the size that it starts with");
  const auto plain = std::make_shared<Buffer>();
  if (!unpack_block(*plain, block, limits.max_size)) throw too_large(limits, "the input");
  return {plain->view(), plain};
}

Input open_either_form(Input input, const Limits& limits) {
  if (!has_opening_chunk(input.peek(kOpeningChunk.size()))) return open_block(std::move(input), limits);
  return Input(std::make_unique<ChunkSource>(std::move(input)));
}

template <typename Kind>
std::unique_ptr<Sink> make_snappy_sink(Sink& out) {
  return std::make_unique<Kind>(out);
}

}  // namespace

bool is_snappy_block(std::string_view bytes) {
  return snappy::IsValidCompressedBuffer(bytes.data(), bytes.size());
}

const Compression kSnappy = {.name = "snappy",
                             .extensions = ".sz .snappy",
                             .header_evidence = Compression::kProof,
                             .has_header = has_opening_chunk,
                             .open = open_either_form,
                             .sink = make_snappy_sink<ChunkSink>};

const Compression kSnappyBlock = {.name = "snappy-block",
                                  .extensions = "",
                                  .header_evidence = Compression::kWeak,
                                  .has_header = [](std::string_view /*bytes*/) { return false; },
                                  .open = open_block,
                                  .sink = make_snappy_sink<BlockSink>};

}  // namespace pbtool
