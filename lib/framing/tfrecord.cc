// TFRecord: a 64-bit length, its checksum, the payload and its checksum, all little-endian.
#include <bit>

#include "base/crc32c.h"
#include "base/format.h"
#include "base/little_endian.h"
#include "framing/framing.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

constexpr size_t kLength = 8;
constexpr size_t kChecksum = 4;
constexpr size_t kHeader = kLength + kChecksum;

bool has_header(std::string_view bytes) {
  return bytes.size() >= kHeader &&
         masked_crc32c(bytes.substr(0, kLength)) == little_endian_at<uint32_t>(bytes, kLength);
}

class TfRecordFramer final : public Framer {
 public:
  explicit TfRecordFramer(const Limits& limits) : limits_(limits) {}

  std::optional<Frame> next(std::string_view window, bool complete) override {
    searching_ = false;
    claimed_size_ = 0;
    if (window.size() < kHeader) return short_of_header(window, complete);
    if (!has_header(window))
      throw Error({.cause = "the checksum of the record's length does not match"}, Fault::kMalformed);
    std::optional<Frame> frame =
        sized_frame(window, complete, limits_, kHeader, little_endian_at<uint64_t>(window, 0), kChecksum);
    if (frame &&
        masked_crc32c(frame->payload) != little_endian_at<uint32_t>(window, frame->size - kChecksum)) {
      claimed_size_ = frame->size;
      fail(format("the checksum of the record's {} does not match", count_of(frame->payload.size(), "byte")));
    }
    return frame;
  }

  std::optional<Recovery> recover(std::string_view window, bool complete) override {
    // If bytes were changed but none lost, the next record is where the length says. Looking there first
    // keeps a TFRecord that is stored inside the damaged one from being taken for the next.
    if (claimed_size_ != 0) {
      const std::string_view after = window.substr(claimed_size_);
      if (after.size() < kHeader && !complete) return Recovery();
      if (after.empty() || has_header(after)) return Recovery{claimed_size_, true};
      claimed_size_ = 0;
    }
    size_t at = searching_ ? 0 : 1;
    searching_ = true;
    for (; at + kHeader <= window.size(); ++at) {
      if (has_header(window.substr(at))) return Recovery{at, true};
    }
    return complete ? Recovery{window.size(), true} : Recovery{at, false};
  }

 private:
  Limits limits_;
  size_t claimed_size_ = 0;  // of a record whose header is good but whose payload is not
  bool searching_ = false;
};

void append_tfrecord(Buffer& out, std::string_view payload, const Attributes& /*attributes*/) {
  const uint64_t length = payload.size();
  append_scalar(out, WireType::kFixed64, length);
  append_scalar(out, WireType::kFixed32, masked_crc32c({reinterpret_cast<const char*>(&length), kLength}));
  out.append_large(payload);
  append_scalar(out, WireType::kFixed32, masked_crc32c(payload));
}

}  // namespace

const Framing kTfRecordFraming = {"tfrecord",      "a TFRecord file", true, make_framer<TfRecordFramer>,
                                  append_tfrecord, has_header};

}  // namespace pbtool
