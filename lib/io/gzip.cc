// gzip and zlib: the two wrappers around deflate.
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <new>

#include "base/error.h"
#include "io/compression.h"

namespace pbtool {
namespace {

constexpr int kZlibWindow = MAX_WBITS;
constexpr int kGzipWindow = MAX_WBITS + 16;

// Runs `call` on the buffers, of which zlib takes at most 4 GiB at a time.
int run_zlib(z_stream& stream, int (*call)(z_streamp, int), int flush, std::string_view& from, char*& to,
             const char* to_end) {
  const auto offered = static_cast<uInt>(std::min<size_t>(from.size(), UINT32_MAX));
  stream.next_in = reinterpret_cast<const Bytef*>(from.data());
  stream.avail_in = offered;
  stream.next_out = reinterpret_cast<Bytef*>(to);
  stream.avail_out = static_cast<uInt>(to_end - to);
  const int status = call(&stream, flush);
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  from.remove_prefix(offered - stream.avail_in);
  to = reinterpret_cast<char*>(stream.next_out);
  return status;
}

template <int kWindow>
class Inflater final : public Transform {
 public:
  Inflater() {
    if (inflateInit2(&stream_, kWindow) != Z_OK) throw std::bad_alloc();
  }
  ~Inflater() override { inflateEnd(&stream_); }
  static std::unique_ptr<Transform> make() { return std::make_unique<Inflater>(); }

  bool run(std::string_view& from, char*& to, char* to_end, Mode /*mode*/) override {
    const int status = run_zlib(stream_, inflate, Z_NO_FLUSH, from, to, to_end);
    if (status == Z_OK || status == Z_BUF_ERROR) return false;
    if (status != Z_STREAM_END) fail(stream_.msg != nullptr ? stream_.msg : zError(status));
    inflateReset(&stream_);
    return true;
  }

 private:
  z_stream stream_ = {};
};

template <int kWindow>
class Deflater final : public Transform {
 public:
  Deflater() {
    if (deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kWindow, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~Deflater() override { deflateEnd(&stream_); }
  static std::unique_ptr<Transform> make() { return std::make_unique<Deflater>(); }

  bool run(std::string_view& from, char*& to, char* to_end, Mode mode) override {
    const int flush = mode == Mode::kMore ? Z_NO_FLUSH : mode == Mode::kFlush ? Z_SYNC_FLUSH : Z_FINISH;
    const int status = run_zlib(stream_, deflate, flush, from, to, to_end);
    return mode == Mode::kFinish ? status == Z_STREAM_END : from.empty() && to != to_end;
  }

 private:
  z_stream stream_ = {};
};

bool has_gzip_header(std::string_view bytes) { return bytes.starts_with("\x1f\x8b\x08"); }

// RFC 1950: deflate, a window of at most 32 KiB, no preset dictionary, and a multiple of 31.
bool has_zlib_header(std::string_view bytes) {
  if (bytes.size() < 2) return false;
  const unsigned header = static_cast<uint8_t>(bytes[0]) * 256U + static_cast<uint8_t>(bytes[1]);
  return (header & 0x8F20) == 0x0800 && header % 31 == 0;
}

}  // namespace

const Compression kGzip = {"gzip",
                           ".gz .gzip",
                           Compression::kProof,
                           has_gzip_header,
                           Inflater<kGzipWindow>::make,
                           Deflater<kGzipWindow>::make};
const Compression kZlib = {"zlib",
                           ".zz .zlib",
                           Compression::kWeak,
                           has_zlib_header,
                           Inflater<kZlibWindow>::make,
                           Deflater<kZlibWindow>::make};

}  // namespace pbtool
