// One input's conversion, with every choice made. Threads share it and do not change it.
#pragma once

#include <string_view>
#include <vector>

#include "pipeline/opened_input.h"
#include "query/condition.h"

namespace pbtool {

struct Job {
  const ConvertSettings& settings;
  const OpenedInput& input;
  const Format& to;
  const Framing& out_framing;
  PrintOptions print;
  FrameLabel label = {};
  std::vector<Selector> selectors = {};
  std::vector<Condition> conditions = {};
  std::string_view whole_input = {};  // if it is all at hand, for explaining a failure

  bool is_stream() const { return input.framing->holds_many; }
};

}  // namespace pbtool
