#include "io/compression.h"

#include <algorithm>
#include <array>
#include <exception>

#include "base/error.h"
#include "base/format.h"
#include "base/quote.h"

namespace pbtool {
namespace {

const std::array kCompressions = {&kGzip, &kZlib, &kZstd, &kSnappy, &kSnappyBlock, &kLz4};

// These are known only so that they can be refused by name. A ? in a signature is any byte.
struct Unsupported {
  std::string_view name;
  std::string_view extensions;
  std::string_view signature;
  std::string_view command;
};

constexpr Unsupported kUnsupported[] = {
    {"xz", ".xz .lzma", {"\xFD\x37zXZ\0\0", 7}, "xz -dc"},
    {"bzip2", ".bz2 .bzip2", "BZh?1AY&SY", "bzip2 -dc"},
    {"the legacy form of lz4", "", "\x02\x21\x4C\x18", "lz4 -dc"},
    {"Brotli", ".br", "", ""},
    {"zip", ".zip", "", ""},
};

// The size of the one among the extensions that the path ends in, or 0.
size_t extension_size(std::string_view path, std::string_view extensions) {
  for (const std::string_view extension : split(extensions, ' ')) {
    if (lower_case(path).ends_with(extension)) return extension.size();
  }
  return 0;
}
class DecompressingSource final : public Source {
 public:
  DecompressingSource(Input input, const Compression& compression)
      : input_(std::move(input)), name_(compression.name), transform_(compression.decompressor()) {}

  bool read(Buffer& out) override {
    if (input_.window().empty() && !has_more_output_) {
      input_.read_more();
      if (input_.window().empty() && input_.is_complete()) {
        if (between_members_) return false;
        fail(format("truncated: the {} data ends early", name_));
      }
      if (input_.window().empty()) return true;
    }
    char* end = out.reserve(kReadSize);
    try {
      step(end, end + kReadSize);
    } catch (const Error& error) {
      out.commit(end);
      fail(format("the {} data is damaged: {}", name_, error.what()));
    }
    out.commit(end);
    return true;
  }

  bool is_ready() override { return has_more_output_ || !input_.window().empty() || input_.is_ready(); }
  void cancel() override { input_.cancel(); }

 private:
  void step(char*& to, char* to_end) {
    std::string_view from = input_.window();
    if (between_members_ && from.starts_with('\0')) {  // padding, as tape and some archivers add
      return input_.consume(std::min(from.find_first_not_of('\0'), from.size()));
    }
    if (between_members_ && !may_begin_header(from.substr(0, 1))) fail("something else follows its end");
    between_members_ = transform_->run(from, to, to_end, Transform::Mode::kMore);
    has_more_output_ = to == to_end && !between_members_;
    input_.consume(input_.window().size() - from.size());
    input_.release_before(input_.offset());
  }

  Input input_;
  std::string_view name_;
  std::unique_ptr<Transform> transform_;
  bool between_members_ = false;
  bool has_more_output_ = false;
};

class CompressingSink final : public Sink {
 public:
  CompressingSink(Sink& out, const Compression& compression)
      : out_(out), transform_(compression.compressor()) {}

  void write(std::string_view bytes) override { run(bytes, Transform::Mode::kMore); }

  void flush() override {
    run({}, Transform::Mode::kFlush);
    out_.flush();
  }

  void finish() override {
    run({}, Transform::Mode::kFinish);
    out_.finish();
  }

 private:
  void run(std::string_view bytes, Transform::Mode mode) {
    constexpr size_t kRoom = size_t{128} << 10;
    char* start = room_.reserve(kRoom);
    for (bool done = false; !done;) {
      char* end = start;
      done = transform_->run(bytes, end, start + kRoom, mode);
      out_.write({start, end});
    }
  }

  Sink& out_;
  std::unique_ptr<Transform> transform_;
  Buffer room_;
};

}  // namespace

std::span<const Compression* const> all_compressions() { return kCompressions; }

const Compression* compression_named(std::string_view name) {
  for (const Compression* compression : kCompressions) {
    if (compression->name == name) return compression;
  }
  if (name != "none") fail(format("unknown compression {}", quote(name)));
  return nullptr;
}

const Compression* compression_by_header(std::string_view bytes) {
  for (const Compression* compression : kCompressions) {
    if (compression->has_header(bytes)) return compression;
  }
  return nullptr;
}

const Compression* compression_by_extension(std::string_view path) {
  for (const Compression* compression : kCompressions) {
    if (extension_size(path, compression->extensions) != 0) return compression;
  }
  return nullptr;
}

std::string_view without_compression_extension(std::string_view path) {
  const Compression* compression = compression_by_extension(path);
  return path.substr(
      0, path.size() - (compression != nullptr ? extension_size(path, compression->extensions) : 0));
}

std::optional<Error> unsupported_compression(std::string_view bytes) {
  for (const Unsupported& row : kUnsupported) {
    const auto fits = [](char wanted, char byte) { return wanted == '?' || wanted == byte; };
    if (row.signature.empty() || bytes.size() < row.signature.size() ||
        !std::equal(row.signature.begin(), row.signature.end(), bytes.begin(), fits))
      continue;
    return Error({format("this is compressed with {}, which pbtool does not read", row.name),
                  format("decompress it first, as with: {} FILE | pbtool ...", row.command)});
  }
  return std::nullopt;
}

const Compression* compression_for_output(const std::string& path) {
  for (const Unsupported& row : kUnsupported) {
    if (extension_size(path, row.extensions) == 0) continue;
    throw Error({.cause = format("the name asks for {}, which pbtool does not write", row.name),
                 .remedy = "use .gz or .zst, or pipe the output to a compressor",
                 .input = path});
  }
  return compression_by_extension(path);
}

bool may_begin_header(std::string_view bytes) {
  using namespace std::string_view_literals;
  for (const std::string_view start :
       {"\x1f\x8b"sv, "\x28\xb5\x2f"sv, "\x04\x22\x4d"sv, "\xff\x06\0\0sNaPp"sv}) {
    if (bytes.empty() || (start[0] == bytes[0] && start.starts_with(bytes))) return true;
  }
  const bool may_be_skippable =
      (bytes[0] & 0xF0) == 0x50 && std::string_view("\x2a\x4d").starts_with(bytes.substr(1));
  const bool may_be_zlib = bytes.size() == 1 && (bytes[0] & 0x8F) == 0x08;
  return may_be_skippable || may_be_zlib;
}

Input decompressed(Input input, const Compression& compression, const Limits& limits) {
  if (compression.open != nullptr) return compression.open(std::move(input), limits);
  return Input(std::make_unique<DecompressingSource>(std::move(input), compression));
}

std::optional<std::string> try_decompress(std::string_view bytes, const Compression& compression,
                                          size_t most) {
  std::string result;
  std::array<char, 16384> room;
  try {
    if (const Limits limits = {.max_size = most}; compression.open != nullptr)
      return std::string(compression.open(Input(bytes, nullptr), limits).read_all(limits));
    const std::unique_ptr<Transform> transform = compression.decompressor();
    while (result.size() <= most) {
      char* end = room.data();
      const bool ended = transform->run(bytes, end, room.data() + room.size(), Transform::Mode::kMore);
      result.append(room.data(), end);
      if (ended) return result;
      if (bytes.empty() && end == room.data()) break;
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return std::nullopt;
}

std::string compressed(std::string_view bytes, const Compression& compression) {
  struct Collecting final : Sink {
    void write(std::string_view piece) override { all += piece; }
    std::string all;
  } out;
  const std::unique_ptr<Sink> sink = compressing_sink(out, compression);
  sink->write(bytes);
  sink->finish();
  return std::move(out.all);
}

std::unique_ptr<Sink> compressing_sink(Sink& out, const Compression& compression) {
  if (compression.sink != nullptr) return compression.sink(out);
  return std::make_unique<CompressingSink>(out, compression);
}

}  // namespace pbtool
