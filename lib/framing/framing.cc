#include "framing/framing.h"

#include <array>

#include "base/error.h"
#include "base/format.h"

namespace pbtool {
std::span<const Framing* const> general_framings() {
  static constexpr std::array kFramings = {&kNoFraming,        &kVarintFraming,   &kU32BigFraming,
                                           &kU32LittleFraming, &kTfRecordFraming, &kGrpcFraming,
                                           &kConfluentFraming};
  return kFramings;
}

std::optional<Frame> sized_frame(std::string_view window, bool complete, const Limits& limits, size_t header,
                                 uint64_t length, size_t trailer) {
  const size_t present = window.size() - header;
  const bool whole = length <= present && trailer <= present - length;
  if (!whole && complete) {
    throw Error({.cause = length <= present ? "truncated: the data ends inside the record's checksum"
                                            : format("truncated: the record claims {}, with only {} left",
                                                     count_of(length, "byte"), present)},
                Fault::kCutShort);
  }
  if (length > limits.max_size) throw too_large(limits, format("a record of {}", size_text(length)));
  if (!whole) return std::nullopt;
  return Frame{header + length + trailer, window.substr(0, header), window.substr(header, length)};
}

std::optional<Frame> short_of_header(std::string_view window, bool complete) {
  if (!complete || window.empty()) return std::nullopt;
  const bool newline = window == "\n" || window == "\r\n";
  throw Error(
      {.cause = format("truncated: the data ends {} into a record's header", count_of(window.size(), "byte")),
       .remedy = newline ? "that is a newline, which something has appended to the stream" : ""},
      Fault::kCutShort);
}

uint32_t read_big_endian(const char* at) {
  uint32_t value = 0;
  std::memcpy(&value, at, sizeof value);
  return __builtin_bswap32(value);
}

void append_big_endian(Buffer& out, uint32_t value) {
  const uint32_t swapped = __builtin_bswap32(value);
  out.append({reinterpret_cast<const char*>(&swapped), sizeof swapped});
}

uint32_t length_in_32_bits(std::string_view payload) {
  if (payload.size() > UINT32_MAX)
    fail(format("a record of {} does not fit this framing", size_text(payload.size())));
  return static_cast<uint32_t>(payload.size());
}

}  // namespace pbtool
