#include "pipeline/type_hint.h"

#include "base/format.h"

namespace pbtool {

Sample sample_of(OpenedInput& opened, bool is_framing_known, bool may_wait) {
  const std::string_view bytes = may_wait ? opened.input.peek(kGuessSample) : opened.input.window();
  return {bytes, opened.input.is_complete(), is_framing_known ? opened.framing : nullptr,
          opened.type->full_name};
}

std::string type_hint(OpenedInput& input, const Limits& limits) {
  constexpr size_t kShown = 3;
  constexpr const char* kRemedy = "name the message with --type";
  if (!input.format->is_binary) return kRemedy;
  const Sample sample = sample_of(input, true, !input.is_stream());
  const Guesses guesses = guess(*input.schema, sample, limits, kShown);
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
