// Zstandard.
#include <zstd.h>

#include <new>

#include "base/error.h"
#include "io/compression.h"

namespace pbtool {
namespace {

// Runs `call` on the buffers and returns its result, which is 0 when nothing is left to do.
template <typename Call>
size_t run_zstd(std::string_view& from, char*& to, const char* to_end, Call call) {
  ZSTD_inBuffer in = {from.data(), from.size(), 0};
  ZSTD_outBuffer out = {to, static_cast<size_t>(to_end - to), 0};
  const size_t result = call(out, in);
  from.remove_prefix(in.pos);
  to += out.pos;
  if (ZSTD_isError(result) != 0) fail(ZSTD_getErrorName(result));
  return result;
}

class Decompressor final : public Transform {
 public:
  Decompressor() {
    if (!context_) throw std::bad_alloc();
    // By default zstd refuses the windows of more than 128 MiB that --long makes.
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
  static std::unique_ptr<Transform> make() { return std::make_unique<Decompressor>(); }

  bool run(std::string_view& from, char*& to, char* to_end, Mode /*mode*/) override {
    return run_zstd(from, to, to_end, [this](ZSTD_outBuffer& out, ZSTD_inBuffer& in) {
             return ZSTD_decompressStream(context_.get(), &out, &in);
           }) == 0;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

class Compressor final : public Transform {
 public:
  Compressor() {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }
  static std::unique_ptr<Transform> make() { return std::make_unique<Compressor>(); }

  bool run(std::string_view& from, char*& to, char* to_end, Mode mode) override {
    const ZSTD_EndDirective end = mode == Mode::kMore    ? ZSTD_e_continue
                                  : mode == Mode::kFlush ? ZSTD_e_flush
                                                         : ZSTD_e_end;
    const size_t left = run_zstd(from, to, to_end, [&](ZSTD_outBuffer& out, ZSTD_inBuffer& in) {
      return ZSTD_compressStream2(context_.get(), &out, &in, end);
    });
    return mode == Mode::kMore ? from.empty() : left == 0;
  }

 private:
  std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

// A frame, or the skippable frame that parallel compressors put first.
bool has_header(std::string_view bytes) {
  return bytes.starts_with("\x28\xb5\x2f\xfd") ||
         (bytes.size() >= 4 && (bytes[0] & 0xF0) == 0x50 && bytes.substr(1, 3) == "\x2a\x4d\x18");
}

}  // namespace

const Compression kZstd = {"zstd",     ".zst .zstd",       Compression::kStrong,
                           has_header, Decompressor::make, Compressor::make};

}  // namespace pbtool
