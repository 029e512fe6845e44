#include "explore/guess.h"

#include <algorithm>

#include "ecosystem/ecosystem.h"
#include "framing/record_reader.h"
#include "schema/names.h"

namespace pbtool {
namespace {

constexpr double kLeastScore = 0.45;
constexpr double kAlike = 0.03;

struct Reading {
  Guesses guesses;
  Profile profile = {};
};

// Nothing if the sample is not in this framing.
std::optional<Reading> read_as(const Framing& framing, const Sample& sample, const Limits& limits,
                               bool may_be_cut) {
  constexpr uint64_t kMostRecords = 200;
  const bool is_known = sample.framing != nullptr;
  Reading reading = {{&framing}};
  Guesses& guesses = reading.guesses;
  Input input(sample.bytes, nullptr);
  RecordReader records(input, framing.framer(limits), limits, false);
  uint64_t empty = 0;
  try {
    for (Record record; guesses.records < kMostRecords && records.read(record); ++guesses.records) {
      const bool is_cut = !framing.holds_many && !starts_well_formed(record.payload, false);
      if (!starts_well_formed(record.payload, is_cut && (may_be_cut || !sample.is_whole)))
        return std::nullopt;
      // The zeros in another framing's header read as empty records.
      if (record.payload.empty() && !is_known &&
          (record.origin.index == 0 || ++empty > record.origin.index / 2 + 1))
        return std::nullopt;
      guesses.is_cut_short = is_cut && sample.is_whole;
      reading.profile.add_message(record.payload, is_cut);
    }
  } catch (const Error& error) {
    const bool is_cut = error.fault() == Fault::kCutShort;
    if (!is_known && (!is_cut || (sample.is_whole && !may_be_cut) || guesses.records < 2))
      return std::nullopt;
    guesses.is_cut_short = sample.is_whole && is_cut;
    if (!is_cut) guesses.damage = error.diagnostic();
  }
  guesses.is_all_examined = sample.is_whole && input.window().empty();
  return reading.profile.fields.empty() && !is_known ? std::nullopt : std::optional(std::move(reading));
}

std::vector<const MessageType*> all_types(const Schema& schema) {
  std::vector<const MessageType*> types;
  for (const std::string& name : schema.names().message_names()) {
    try {
      if (const MessageType* type = schema.find_message(name)) types.push_back(type);
    } catch (const Error&) {
      continue;  // a type that cannot be linked could not decode the data either
    }
  }
  return types;
}

void rank(Reading& reading, const std::vector<const MessageType*>& types, const Schema& schema,
          const Sample& sample, size_t wanted) {
  std::vector<Guesses::Candidate>& candidates = reading.guesses.candidates;
  const EmbeddedTypes embedded_types = known_embedded_types(schema);
  for (const MessageType* type : types) {
    Fit fit = fit_of(*type, reading.profile, embedded_types);
    // Whoever loads a schema, or names a file, has a reason to.
    const bool is_named = type->full_name == sample.named_type;
    if (is_named && fit.fields == 0) fit.score = 1;
    if (fit.score < kLeastScore) continue;
    const Declaration* declared = schema.names().find_type(type->full_name);
    const double lift = is_named ? 0.95 : declared->file->origin.empty() ? 0 : 0.8;
    // Few fields fit many types, and those that were bundled later must not crowd out the earlier ones.
    if (lift == 0 && generation_of(*declared->file) > 1) fit.score -= kAlike / 3;
    fit.score += lift * std::max(0.0, std::min(1 - fit.score, fit.score - kLeastScore));
    candidates.push_back({type, fit});
  }
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const auto& a, const auto& b) { return a.fit.score > b.fit.score; });
  for (const Guesses::Candidate& candidate : candidates)
    reading.guesses.alike += candidate.fit.score >= candidates[0].fit.score - kAlike ? 1 : 0;
  candidates.erase(candidates.begin() + static_cast<ptrdiff_t>(std::min(wanted, candidates.size())),
                   candidates.end());
  for (Guesses::Candidate& candidate : candidates)
    candidate.fit.misfit = fit_of(*candidate.type, reading.profile, embedded_types, true).misfit;
}

}  // namespace

Guesses guess(const Schema& schema, const Sample& sample, const Limits& limits, size_t wanted) {
  const std::vector<const MessageType*> types = all_types(schema);
  const auto best_score = [](const Guesses& guesses) {
    return guesses.candidates.empty() ? 0 : guesses.candidates[0].fit.score;
  };
  Guesses best;
  // Almost anything reads as the start of a message, so that counts only when nothing reads whole, and then
  // only if a type explains several fields of it.
  for (const bool may_be_cut : {false, true}) {
    for (const Framing* framing :
         sample.framing != nullptr ? std::span(&sample.framing, 1) : all_framings()) {
      if (sample.framing == nullptr && framing->has_signature != nullptr) continue;
      std::optional<Reading> reading = read_as(*framing, sample, limits, may_be_cut);
      if (!reading) continue;
      rank(*reading, types, schema, sample, wanted);
      const Guesses& found = reading->guesses;
      const bool is_thin = found.candidates.empty() || found.candidates[0].fit.fitting < 3;
      if (found.is_cut_short && !framing->holds_many && is_thin) continue;
      if (best.framing == nullptr || best_score(found) > best_score(best)) best = found;
    }
    if (best.framing != nullptr) break;
  }
  return best;
}

}  // namespace pbtool
