// A varint length before each record, as writeDelimitedTo writes it.
#include "wire/varint.h"

#include "framing/framing.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

class VarintFramer final : public Framer {
 public:
  explicit VarintFramer(const Limits& limits) : limits_(limits) {}

  std::optional<Frame> next(std::string_view window, bool complete) override {
    uint64_t length = 0;
    const char* payload = read_varint(window.data(), window.data() + window.size(), length);
    if (payload != nullptr) {
      return sized_frame(window, complete, limits_, static_cast<size_t>(payload - window.data()), length);
    }
    if (window.size() < kLongestVarint) return short_of_header(window, complete);
    throw Error({.cause = "the record's length is a varint of more than 10 bytes"}, Fault::kMalformed);
  }

 private:
  Limits limits_;
};

void append_delimited(Buffer& out, std::string_view payload, const Attributes& /*attributes*/) {
  append_varint(out, payload.size());
  out.append_large(payload);
}

}  // namespace

const Framing kVarintFraming = {"varint", "a varint-delimited stream", true, make_framer<VarintFramer>,
                                append_delimited};

}  // namespace pbtool
