// A four-byte length before each record, in either byte order.
#include "framing/framing.h"

namespace pbtool {
namespace {

template <bool kBigEndian>
uint32_t in_order(uint32_t value) {
  return kBigEndian ? value : __builtin_bswap32(value);
}

template <bool kBigEndian>
class U32Framer final : public Framer {
 public:
  explicit U32Framer(const Limits& limits) : limits_(limits) {}

  std::optional<Frame> next(std::string_view window, bool complete) override {
    if (window.size() < 4) return short_of_header(window, complete);
    return sized_frame(window, complete, limits_, 4, in_order<kBigEndian>(read_big_endian(window.data())));
  }

 private:
  Limits limits_;
};

template <bool kBigEndian>
void append_with_length(Buffer& out, std::string_view payload, const Attributes& /*attributes*/) {
  append_big_endian(out, in_order<kBigEndian>(length_in_32_bits(payload)));
  out.append_large(payload);
}

}  // namespace

const Framing kU32BigFraming = {"u32be", "a stream delimited by 4-byte big-endian lengths", true,
                                make_framer<U32Framer<true>>, append_with_length<true>};
const Framing kU32LittleFraming = {"u32le", "a stream delimited by 4-byte little-endian lengths", true,
                                   make_framer<U32Framer<false>>, append_with_length<false>};

}  // namespace pbtool
