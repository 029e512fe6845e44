// The frame format of lz4.
#include <lz4frame.h>

#include "io/compression.h"

namespace pbtool {
namespace {

size_t checked_lz4(size_t result) {
  if (LZ4F_isError(result) != 0) fail(LZ4F_getErrorName(result));
  return result;
}

class Lz4Decompressor final : public Transform {
 public:
  Lz4Decompressor() {
    LZ4F_dctx* context = nullptr;
    checked_lz4(LZ4F_createDecompressionContext(&context, LZ4F_VERSION));
    context_.reset(context);
  }

  static std::unique_ptr<Transform> make() { return std::make_unique<Lz4Decompressor>(); }

  bool run(std::string_view& from, char*& to, char* to_end, Mode /*mode*/) override {
    size_t read = from.size();
    auto written = static_cast<size_t>(to_end - to);
    const size_t wanted =
        checked_lz4(LZ4F_decompress(context_.get(), to, &written, from.data(), &read, nullptr));
    from.remove_prefix(read);
    to += written;
    return wanted == 0;
  }

 private:
  std::unique_ptr<LZ4F_dctx, LZ4F_errorCode_t (*)(LZ4F_dctx*)> context_{nullptr,
                                                                        LZ4F_freeDecompressionContext};
};

// liblz4 wants room for the worst case at each call, so this cannot be a Transform.
class Lz4Sink final : public Sink {
 public:
  explicit Lz4Sink(Sink& out) : out_(out) {
    LZ4F_cctx* context = nullptr;
    checked_lz4(LZ4F_createCompressionContext(&context, LZ4F_VERSION));
    context_.reset(context);
    preferences_.frameInfo.contentChecksumFlag = LZ4F_contentChecksumEnabled;
    room_.resize(LZ4F_compressBound(kPiece, &preferences_));
  }

  static std::unique_ptr<Sink> make(Sink& out) { return std::make_unique<Lz4Sink>(out); }

  void write(std::string_view bytes) override {
    if (!std::exchange(has_begun_, true))
      pass_on(LZ4F_compressBegin(context_.get(), room_.data(), room_.size(), &preferences_));
    for (size_t at = 0; at < bytes.size(); at += kPiece) {
      const std::string_view piece = bytes.substr(at, kPiece);
      pass_on(LZ4F_compressUpdate(context_.get(), room_.data(), room_.size(), piece.data(), piece.size(),
                                  nullptr));
    }
  }

  void flush() override {
    if (has_begun_) pass_on(LZ4F_flush(context_.get(), room_.data(), room_.size(), nullptr));
    out_.flush();
  }

  void finish() override {
    write({});
    pass_on(LZ4F_compressEnd(context_.get(), room_.data(), room_.size(), nullptr));
    out_.finish();
  }

 private:
  static constexpr size_t kPiece = size_t{256} << 10;

  void pass_on(size_t result) { out_.write({room_.data(), checked_lz4(result)}); }

  Sink& out_;
  std::unique_ptr<LZ4F_cctx, LZ4F_errorCode_t (*)(LZ4F_cctx*)> context_{nullptr, LZ4F_freeCompressionContext};
  LZ4F_preferences_t preferences_ = {};
  std::string room_;
  bool has_begun_ = false;
};

}  // namespace

const Compression kLz4 = {
    .name = "lz4",
    .extensions = ".lz4",
    .header_evidence = Compression::kProof,
    .has_header = [](std::string_view bytes) { return bytes.starts_with("\x04\x22\x4D\x18"); },
    .decompressor = Lz4Decompressor::make,
    .sink = Lz4Sink::make};

}  // namespace pbtool
