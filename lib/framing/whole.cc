#include "framing/whole.h"

namespace pbtool {
namespace {

void append_unframed(Buffer& out, std::string_view payload, const Attributes& /*attributes*/) {
  out.append_large(payload);
}

}  // namespace

std::optional<Frame> WholeFramer::next(std::string_view window, bool complete) {
  if (!complete || done_) return std::nullopt;
  done_ = true;
  return Frame{.size = window.size(), .payload = window};
}

const Framing kNoFraming = {"none", "one message", false, make_framer<WholeFramer>, append_unframed};

}  // namespace pbtool
