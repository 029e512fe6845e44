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
  bool holds_one_message;  // nothing in the output would part a second from it
  FrameLabel label = {};
  std::optional<Expansion> expansion = {};
  std::vector<Selector> selectors = {};
  std::vector<Condition> conditions = {};
  // Conditions on values that only --expand shows, while the output is not expanded.
  std::optional<Expansion> hidden_values = {};
  std::vector<Condition> hidden_conditions = {};

  bool is_raw_text() const { return settings.shows_damage && &to == &kTextFormat; }
  bool is_stream() const { return input.is_stream(); }
};

// Throws if the input lacks a type or a framing that the settings need.
void require_convertible(OpenedInput& opened, const ConvertSettings& settings, const Format& to);

// Throws if a path fits no field, or the output's framing cannot be written.
Job plan_job(OpenedInput& opened, const ConvertSettings& settings, const Format& to,
             const Framing& out_framing);

}  // namespace pbtool
