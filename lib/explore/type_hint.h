// Guesses at the type of an input that has not been read from.
#pragma once

#include "explore/guess.h"
#include "input/description.h"

namespace pbtool {

// A stream's first records are not held up for the sake of a larger sample, unless `may_wait`.
Sample sample_of(ProbedInput& input, bool is_framing_known, bool may_wait);

// The remedy for an input without a type, with its likeliest types.
std::string type_hint(ProbedInput& input, const Limits& limits);

}  // namespace pbtool
