// How records lie in a stream of bytes. A framing is one file here and one row of the table in framing.cc.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "base/limits.h"
#include "base/warnings.h"
#include "framing/record.h"

namespace pbtool {

struct ContainerFormat;
struct TextEncoding;

struct Frame {
  size_t size = 0;  // of all that it takes up in the stream
  std::string_view header = {};
  std::string_view payload = {};
  bool is_record = true;   // if not, it is stepped over
  bool is_copied = false;  // the payload is not in the stream, and is valid only until the next frame
  std::string warning = {};
};

// How a gRPC call ended, if it failed.
constexpr std::string_view kStatusAttribute = "@grpc_status";
constexpr std::string_view kSchemaIdAttribute = "@schema_id";
// Finds frames at the front of a window. It does no reading itself, so it can never block.
class Framer {
 public:
  virtual ~Framer() = default;

  // The first frame, or nothing if the window does not hold one yet. Then the next window starts at the same
  // byte. If the window is `complete`, nothing means a clean end, and a partial frame is thrown as an Error.
  virtual std::optional<Frame> next(std::string_view window, bool complete) = 0;

  struct Recovery {
    size_t skip = 0;     // bytes that are lost
    bool found = false;  // if not, ask again with more bytes
  };

  // After next() has thrown: how to get to the next good frame. Nothing if the framing cannot tell.
  virtual std::optional<Recovery> recover(std::string_view /*window*/, bool /*complete*/) {
    return std::nullopt;
  }

  // What the frames so far have said of the whole stream.
  const Attributes& attributes() const { return attributes_; }

 protected:
  Attributes attributes_;
};

template <typename Kind>
std::unique_ptr<Framer> make_framer(const Limits& limits) {
  return std::make_unique<Kind>(limits);
}

struct Framing {
  std::string_view name;
  std::string_view description;  // completes "the input is ..."
  bool holds_many;
  std::unique_ptr<Framer> (*framer)(const Limits& limits);
  void (*append)(Buffer& out, std::string_view payload, const Attributes& attributes);

  // For framings that identify themselves: whether these first kFramingSignature bytes are proof of it.
  bool (*has_signature)(std::string_view bytes) = nullptr;

  // The names of the attributes that its frames hold.
  std::span<const std::string_view> attributes = {};

  // For a header that says what follows it: adds that to `type`. It may name the message too, if
  // `may_choose`.
  void (*read_header)(std::string_view frame, RecordType& type, bool may_choose,
                      Warnings& warnings) = nullptr;

  // The attributes that append() needs for messages of this type or, if `is_part`, for values out of them. It
  // throws if the header cannot be written.
  Attributes (*attributes_for)(const RecordType& type, bool is_part) = nullptr;

  // What it wraps, if no such thing is ever empty.
  std::string_view content = {};

  // If its frames are text that spells the bytes, as lines of hex do.
  const TextEncoding* encoding = nullptr;

  // Where a frame says more than append() knows: appends `frame` again, with another payload.
  void (*refill)(Buffer& out, std::string_view frame, std::string_view payload) = nullptr;

  // A container has neither a framer nor append(): it is opened as a whole, and only read.
  const ContainerFormat* container = nullptr;
};

constexpr size_t kFramingSignature = 12;

extern const Framing kNoFraming;
extern const Framing kVarintFraming;
extern const Framing kU32BigFraming;
extern const Framing kU32LittleFraming;
extern const Framing kTfRecordFraming;
extern const Framing kGrpcFraming;
extern const Framing kConfluentFraming;

// Both are called "lines". The format on their side says which is meant.
extern const Framing kBase64LinesFraming;
extern const Framing kHexLinesFraming;

// The framing itself, or else the kind of lines that goes with `encoding`. Throws if that is nullptr, naming
// `option`, which gives the format.
const Framing& framing_in(const Framing& framing, const TextEncoding* encoding, std::string_view option);

// Those that belong to no ecosystem.
std::span<const Framing* const> general_framings();

// The frame that is `header` bytes, `length` of payload and `trailer` more, under the rules of
// Framer::next(). No length is trusted: one past the limit is refused before any of it is waited for.
std::optional<Frame> sized_frame(std::string_view window, bool complete, const Limits& limits, size_t header,
                                 uint64_t length, size_t trailer = 0);

// For a window too short to hold a header, under the same rules.
std::optional<Frame> short_of_header(std::string_view window, bool complete);

// Four bytes, most significant first.
uint32_t read_big_endian(const char* at);
void append_big_endian(Buffer& out, uint32_t value);

// Throws if a payload's size does not fit 32 bits.
uint32_t length_in_32_bits(std::string_view payload);

}  // namespace pbtool
