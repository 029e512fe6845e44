#include "explore/type_hint.h"

#include "base/format.h"
#include "input/diagnose.h"

namespace pbtool {

Sample sample_of(ProbedInput& input, bool is_framing_known, bool may_wait) {
  if (may_wait) input.bytes.peek_until_fault(kGuessSample);
  return {input.bytes.window(), input.bytes.is_complete(), is_framing_known ? input.framing : nullptr,
          input.type.message->full_name};
}

std::string type_hint(ProbedInput& input, const Limits& limits) {
  constexpr size_t kShown = 3;
  constexpr const char* kRemedy = "name the message with --type";
  if (!input.format->is_binary) return kRemedy;
  const Sample sample = sample_of(input, true, !input.is_stream());
  if (input.has_keys()) return kRemedy;
  if (std::string hint = container_hint(sample.bytes); !hint.empty()) return hint;
  const Guesses guesses = guess(*input.type.schema, sample, limits, kShown);
  if (guesses.candidates.empty())
    return guesses.records == 0
               ? kRemedy
               : "no known type fits; load the schema with -s, and name the message with --type";
  std::vector<std::string> names;
  names.reserve(kShown);
  for (const Guesses::Candidate& candidate : guesses.candidates) names.push_back(candidate.type->full_name);
  return format("{}; the likeliest: {}{}", kRemedy, join(names, ", "),
                guesses.alike > kShown ? format(", but {} fit about as well", guesses.alike) : "");
}

}  // namespace pbtool
