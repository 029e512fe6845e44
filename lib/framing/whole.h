// The framer for input that is one record from its first byte to its last.
#pragma once

#include "framing/framing.h"

namespace pbtool {

class WholeFramer : public Framer {
 public:
  explicit WholeFramer(const Limits& /*limits*/) {}
  std::optional<Frame> next(std::string_view window, bool complete) override;

 private:
  bool done_ = false;
};

}  // namespace pbtool
