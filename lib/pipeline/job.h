// One input's conversion, with every choice made. Threads share it and do not change it.
#pragma once

#include <string_view>
#include <vector>

#include "pipeline/expansion.h"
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
  std::optional<Expansion> expansion = {};
  std::vector<Selector> selectors = {};
  std::vector<Condition> conditions = {};
  std::string piped_start = {};  // what had arrived of a pipe when the job began
  std::string_view file = {};

  // The input from its start, as far as it is at hand, for explaining a failure.
  std::string_view sample() const { return file.empty() ? piped_start : file; }
  bool is_stream() const { return input.framing->holds_many; }
};

}  // namespace pbtool
