// gRPC, gRPC-Web and Connect: a flag byte, a four-byte big-endian length and the payload.
#include "base/ascii.h"
#include "base/format.h"
#include "base/json_line.h"
#include "base/quote.h"
#include "framing/framing.h"
#include "io/compression.h"

namespace pbtool {
namespace {

constexpr size_t kFrameHeader = 5;
constexpr uint8_t kCompressed = 0x01;
constexpr uint8_t kClosing = 0x02;  // Connect's last frame
constexpr uint8_t kTrailers = 0x80;

// What the trailers say unless it is that the call succeeded, such as: 13: "out of stock".
std::optional<std::string> failure_in(std::string_view trailers) {
  std::string_view status;
  std::string message;
  for (const std::string_view line : split(trailers, '\n')) {
    const size_t colon = line.find(':');
    const std::string name = lower_case(line.substr(0, colon));
    if (name == "grpc-status") status = trim(line.substr(colon + 1));
    if (name == "grpc-message") message = ": " + quote(percent_decoded(trim(line.substr(colon + 1))));
  }
  if (status == "0") return std::nullopt;
  return status.empty() ? "missing from " + quote(trailers) : std::string(status) + message;
}

// The codec is named in an HTTP header, which a saved body lacks.
const Compression& compression_of(std::string_view payload) {
  if (const Compression* compression = compression_by_header(payload)) return *compression;
  if (!is_snappy_block(payload))
    fail("the frame is compressed, but not with gzip, deflate, zstd, lz4 or Snappy");
  return kSnappyBlock;
}

class GrpcFramer final : public Framer {
 public:
  explicit GrpcFramer(const Limits& limits) : limits_(limits) {}

  std::optional<Frame> next(std::string_view window, bool complete) override {
    bad_frame_size_ = 0;
    if (window.size() < kFrameHeader) return short_of_header(window, complete);
    const auto flags = static_cast<uint8_t>(window[0]);
    if (const int role = flags & ~kCompressed; role != 0 && role != kClosing && role != kTrailers) {
      throw Error(
          {.cause = format("a gRPC frame starts with 0x00 to 0x03, 0x80 or 0x81, not {:#04x}", flags)},
          Fault::kMalformed);
    }
    std::optional<Frame> frame =
        sized_frame(window, complete, limits_, kFrameHeader, read_big_endian(window.data() + 1));
    if (!frame) return frame;
    bad_frame_size_ = frame->size;
    if ((flags & kCompressed) != 0 && !frame->payload.empty()) decompress(*frame);
    frame->is_record = (flags & ~kCompressed) == 0;
    if ((flags & kTrailers) != 0) read_trailers(*frame);
    if ((flags & kClosing) != 0) read_closing(*frame);
    return frame;
  }

  std::optional<Recovery> recover(std::string_view /*window*/, bool /*complete*/) override {
    return bad_frame_size_ == 0 ? std::nullopt : std::optional(Recovery{bad_frame_size_, true});
  }

 private:
  void read_trailers(Frame& frame) {
    const std::optional<std::string> failure = failure_in(frame.payload);
    if (!failure) return;
    frame.warning = failure->starts_with("missing")
                        ? "the frame is marked as trailers, but has no grpc-status, so it is left out"
                        : "the call ended with grpc-status " + *failure;
    note_failure(*failure);
  }

  // It is a JSON object, such as {"error":{"code":"not_found","message":"no such order"}}.
  void read_closing(Frame& frame) {
    if (!json_member(frame.payload, "").value_or("").starts_with('{'))
      throw Error({.cause = "the frame is marked as the end of a Connect stream, but is no JSON object"},
                  Fault::kMalformed);
    const std::optional<std::string> error = json_member(frame.payload, "/error");
    if (!error) return;
    const std::optional<std::string> message = json_member(frame.payload, "/error/message");
    const std::string failure = json_member(frame.payload, "/error/code").value_or("unknown") +
                                (message ? ": " + quote(*message) : "");
    frame.warning = "the call ended with the error " + failure;
    note_failure(failure);
  }

  // The records may then be only some of them.
  void note_failure(const std::string& failure) {
    std::string& status = attributes_[kStatusAttribute];
    status += (status.empty() ? "" : "; ") + failure;
  }
  void decompress(Frame& frame) {
    payload_ = decompressed(Input(frame.payload, nullptr), compression_of(frame.payload), limits_);
    frame.payload = payload_->read_all(limits_);
    frame.is_copied = true;
  }

  Limits limits_;
  std::optional<Input> payload_;
  size_t bad_frame_size_ = 0;
};

void append_grpc_frame(Buffer& out, std::string_view payload, const Attributes& /*attributes*/) {
  out.push(0);
  append_big_endian(out, length_in_32_bits(payload));
  out.append_large(payload);
}

void refill_grpc_frame(Buffer& out, std::string_view frame, std::string_view payload) {
  if ((frame[0] & kCompressed) == 0 || frame.size() == kFrameHeader)
    return append_grpc_frame(out, payload, {});
  const std::string packed = compressed(payload, compression_of(frame.substr(kFrameHeader)));
  out.push(kCompressed);
  append_big_endian(out, length_in_32_bits(packed));
  out.append(packed);
}

}  // namespace

const Framing kGrpcFraming = {.name = "grpc",
                              .description = "a gRPC body, with 5 bytes before each message",
                              .holds_many = true,
                              .framer = make_framer<GrpcFramer>,
                              .append = append_grpc_frame,
                              .attributes = {&kStatusAttribute, 1},
                              .refill = refill_grpc_frame};

}  // namespace pbtool
