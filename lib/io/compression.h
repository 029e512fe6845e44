// The table of compressions. Reading takes any number of members one after another.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/input.h"

namespace pbtool {

// One direction of one library, driven a buffer at a time.
class Transform {
 public:
  enum class Mode : uint8_t { kMore, kFlush, kFinish };

  virtual ~Transform() = default;

  // Takes bytes off the front of `from` and moves `to` towards `to_end`. Decompressing, it returns true at
  // the end of a member and throws for damage. Compressing, it returns true once all that `mode` asks is
  // written.
  virtual bool run(std::string_view& from, char*& to, char* to_end, Mode mode) = 0;
};

struct Compression {
  std::string_view name;
  std::string_view extensions;  // parted by spaces
  // How much its header says: some messages start like zlib or, rarely, like zstd, but none like gzip.
  enum Evidence : uint8_t { kWeak, kStrong, kProof } header_evidence;
  bool (*has_header)(std::string_view bytes);  // needs more bytes while may_begin_header() says so
  std::unique_ptr<Transform> (*decompressor)() = nullptr;
  std::unique_ptr<Transform> (*compressor)() = nullptr;

  // These take the place of those two where a library does not work a buffer at a time.
  Input (*open)(Input input, const Limits& limits) = nullptr;
  std::unique_ptr<Sink> (*sink)(Sink& out) = nullptr;
};

extern const Compression kGzip;
extern const Compression kZlib;
extern const Compression kZstd;
extern const Compression kLz4;
extern const Compression kSnappy;  // framed; it also reads a block
extern const Compression kSnappyBlock;

std::span<const Compression* const> all_compressions();

// nullptr for "none".
const Compression* compression_named(std::string_view name);

// Whether all the bytes unpack as one block of Snappy, which has no header to tell it by.
bool is_snappy_block(std::string_view bytes);

// The one whose header the bytes start with. That is no proof: some messages start the same way.
const Compression* compression_by_header(std::string_view bytes);
const Compression* compression_by_extension(std::string_view path);
std::string_view without_compression_extension(std::string_view path);

// The error, if the bytes start with the signature of a compression that pbtool does not read.
std::optional<Error> unsupported_compression(std::string_view bytes);

// The compression that an output's name asks for, or nullptr. Throws for one that pbtool does not write.
const Compression* compression_for_output(const std::string& path);
// Whether more bytes could make these few into a header.
bool may_begin_header(std::string_view bytes);

Input decompressed(Input input, const Compression& compression, const Limits& limits = {});

// The first member of `bytes`; what follows it is ignored. Nothing if it is damaged, cut short or past
// `most`.
std::optional<std::string> try_decompress(std::string_view bytes, const Compression& compression,
                                          size_t most);

std::unique_ptr<Sink> compressing_sink(Sink& out, const Compression& compression);
std::string compressed(std::string_view bytes, const Compression& compression);

}  // namespace pbtool
