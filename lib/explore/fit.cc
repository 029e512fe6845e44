#include "explore/fit.h"

#include <algorithm>
#include <cmath>

#include "base/format.h"
#include "ecosystem/ecosystem.h"
#include "message/unknown.h"
#include "message/value.h"

namespace pbtool {
namespace {

// How far one field speaks for a type. The more a declaration rules out, the more it is worth when it holds.
constexpr double kProof = 1;
constexpr double kLikely = 0.9;
constexpr double kPossible = 0.6;
constexpr double kDoubtful = 0.25;
constexpr double kImpossible = -1;  // decoding would fail

struct Judgement {
  double worth;
  const char* doubt = "";
};

bool is_most(uint32_t part, const Profile& seen) { return 2 * part > seen.examined - seen.zero; }

Judgement judge_varint(const Field& field, const Profile& seen) {
  const auto all = [&](auto test) { return std::all_of(seen.numbers.begin(), seen.numbers.end(), test); };
  switch (field.domain) {
    case Domain::kBool:
      return all([](uint64_t number) { return number <= 1; })
                 ? Judgement{kProof}
                 : Judgement{0, "is a bool, but holds other numbers"};
    case Domain::kEnum:
      return !seen.is_wide && all([&](uint64_t number) {
        return field.enumeration->find(static_cast<int32_t>(number)) != nullptr;
      })
                 ? Judgement{kProof}
                 : Judgement{kDoubtful, "holds a number that its enum lacks"};
    case Domain::kInt32:
      return seen.is_wide ? Judgement{0, "is too narrow for its values"} : Judgement{kLikely};
    case Domain::kUint32:
      return seen.is_wide || seen.is_negative ? Judgement{0, "is too narrow for its values"}
                                              : Judgement{kLikely};
    case Domain::kUint64: return {seen.is_negative ? kPossible : seen.is_wide ? kProof : kLikely};
    default: return {seen.is_wide ? kProof : kLikely};
  }
}

Judgement judge_packed(const Field& field, const Profile& seen) {
  const uint32_t likely = seen.packed[field.wire_type == WireType::kVarint    ? 0
                                      : field.wire_type == WireType::kFixed32 ? 1
                                                                              : 2];
  // A few small numbers pass for text, and a few odd ones say little.
  if (is_most(seen.text, seen))
    return seen.bytes < 6 * seen.count ? Judgement{kPossible}
                                       : Judgement{kDoubtful, "holds text, not numbers"};
  if (likely != 0 && !is_most(likely, seen)) return {kPossible};
  if (!is_most(likely, seen))
    return {is_real(field) || field.wire_type == WireType::kVarint ? 0 : kPossible,
            "does not hold likely numbers"};
  if (!is_real(field) && seen.likely_message == seen.examined) return {kPossible};
  return {(is_real(field) ? kProof : kLikely) * (field.packed ? 1 : kPossible)};
}

Judgement judge_payload(const Field& field, const Profile& seen) {
  if (seen.zero == seen.examined) return {field.packable() ? kDoubtful : kLikely};
  if (field.packable()) return judge_packed(field, seen);
  if (field.message != nullptr) {
    if (seen.well_formed + seen.zero < seen.examined) return {kImpossible, "does not hold a message"};
    return {is_most(seen.text, seen) ? kPossible : kProof};
  }
  if (field.domain == Domain::kBytes)
    return {is_most(seen.likely_message, seen) ? kDoubtful : kPossible,
            "is bytes, but seems to hold a message"};
  if (seen.not_utf8 != 0) return {field.must_be_utf8 ? kImpossible : 0, "is a string, but not UTF-8"};
  return is_most(seen.text, seen) ? Judgement{kProof}
                                  : Judgement{kDoubtful, "is a string, but holds no text"};
}

Judgement judge(const Field* field, WireType type, const Profile& seen) {
  if (field == nullptr) return {0, "is not declared"};
  if (!field->takes(type)) return {0, "has another wire type"};
  Judgement judgement = {kProof};
  if (type == WireType::kVarint) {
    judgement = judge_varint(*field, seen);
  } else if (type == WireType::kLen) {
    judgement = judge_payload(*field, seen);
  } else if (type != WireType::kGroup) {
    if (is_real(*field) != (2 * seen.likely_real > seen.examined)) judgement = {kPossible};
  }
  if (judgement.worth <= 0) return judgement;
  if (seen.repeats && !field->repeated) return {judgement.worth * kDoubtful, "is not a list, but repeats"};
  // Encoders do not write these, although they may.
  if (field->implicit && seen.zero != 0) return {judgement.worth * kPossible};
  if (field->packed && type != WireType::kLen) return {judgement.worth * kLikely};
  return judgement;
}

class Fitter {
 public:
  Fitter(const EmbeddedTypes& embedded_types, bool with_misfit)
      : embedded_types_(embedded_types), with_misfit_(with_misfit) {}

  Fit run(const MessageType& type, const Profile& profile) {
    fit_.explained = add_message(type, profile, 1);
    if (weight_ == 0) return fit_;
    const double of_fields = worth_ / weight_;
    // Of two types that fit alike, the one with fewer fields to spare is likelier.
    const double tightness = tightness_ / messages_;
    fit_.score = of_fields * of_fields * (0.6 + 0.4 * fit_.explained) * (0.92 + 0.08 * tightness) *
                 (is_impossible_ ? 0.3 : 1);
    return fit_;
  }

 private:
  // Returns the share of the message's bytes that is explained. Deeper fields weigh a little less.
  double add_message(const MessageType& type, const Profile& profile, double weight) {
    double bytes = 0;
    double explained = 0;
    uint32_t used = 0;
    for (const auto& [tag, seen] : profile.fields) {
      const Field* field = type.find(tag >> 3);
      const auto wire_type = static_cast<WireType>(tag & 7);
      if (const std::optional<double> share = add_known_bytes(field, wire_type, seen, weight)) {
        ++used;
        bytes += static_cast<double>(seen.bytes);
        explained += *share * static_cast<double>(seen.bytes);
        continue;
      }
      const Judgement judgement = judge(field, wire_type, seen);
      const bool fits = judgement.worth > kDoubtful;
      note(field, tag >> 3, judgement, weight);
      used += fits ? 1 : 0;
      double share = fits ? (field->domain == Domain::kBytes ? kPossible : 1) : 0;
      if (judgement.worth > 0 && field->message != nullptr) {
        share = add_message(*field->message, seen, kLikely * weight);
      } else if (is_most(seen.likely_message, seen) && !(fits && field->domain != Domain::kBytes)) {
        add_unexplained(seen, kLikely * weight, judgement.worth > 0 ? kPossible : 0);
      }
      bytes += static_cast<double>(seen.bytes);
      explained += share * static_cast<double>(seen.bytes);
    }
    for (size_t index = 0; type.has_required && index < type.fields.size(); ++index) {
      const Field& field = type.fields[index];
      if (field.required && !profile.fields.contains(make_tag(field.number, field.wire_type)))
        note(&field, field.number, {0, "is required, but missing"}, weight);
    }
    if (bytes == 0) return 1;
    tightness_ +=
        weight * used / static_cast<double>(std::max<size_t>(type.fields.size(), used + (used == 0 ? 1 : 0)));
    messages_ += weight;
    return explained / bytes;
  }

  // For bytes that hold what they are known to: a message, or a document. Returns the share that is
  // explained.
  std::optional<double> add_known_bytes(const Field* field, WireType type, const Profile& seen,
                                        double weight) {
    if (field == nullptr || field->domain != Domain::kBytes || type != WireType::kLen) return std::nullopt;
    const auto rule = std::find_if(embedded_types_.rules.begin(), embedded_types_.rules.end(),
                                   [field](const EmbeddedTypes::Rule& each) { return each.field == field; });
    const bool holds_message = is_most(seen.likely_message, seen) && rule != embedded_types_.rules.end();
    if (!holds_message && !(is_most(seen.json, seen) && is_document(*field->owner))) return std::nullopt;
    note(&stand_in(Kind::kMessage), field->number, {kProof}, weight);
    return holds_message ? add_message(*rule->type, seen, kLikely * weight) : 1;
  }

  // The fields of a message that the type does not go into.
  void add_unexplained(const Profile& profile, double weight, double worth) {
    for (const auto& [tag, seen] : profile.fields) {
      weight_ += weight;
      worth_ += weight * worth;
      if (is_most(seen.likely_message, seen)) add_unexplained(seen, kLikely * weight, worth);
    }
  }

  void note(const Field* field, uint32_t number, Judgement judgement, double weight) {
    weight_ += weight;
    worth_ += weight * std::max(judgement.worth, 0.0);
    is_impossible_ = is_impossible_ || judgement.worth == kImpossible;
    ++fit_.fields;
    if (judgement.worth > kDoubtful) {
      ++fit_.fitting;
      fit_.opaque += field->domain == Domain::kBytes ? 1 : 0;
      fit_.strings += field->domain == Domain::kString && judgement.worth == kProof ? 1 : 0;
      fit_.enums += field->domain == Domain::kEnum ? 1 : 0;
    } else if (with_misfit_ && fit_.misfit.empty() && *judgement.doubt != 0) {
      fit_.misfit =
          format("{} {}", field != nullptr ? field->name : format("field {}", number), judgement.doubt);
    }
  }

  const EmbeddedTypes& embedded_types_;
  bool with_misfit_;
  Fit fit_;
  double weight_ = 0;
  double worth_ = 0;
  double tightness_ = 0;
  double messages_ = 1e-9;
  bool is_impossible_ = false;
};

}  // namespace

std::string Fit::evidence() const {
  std::vector<std::string> parts = {format("{} of {} fit", fitting, count_of(fields, "field"))};
  if (strings != 0) parts.push_back(format("{} with text", count_of(strings, "string")));
  if (enums != 0) parts.push_back(count_of(enums, "valid enum"));
  if (opaque != 0) parts.push_back(format("{} only as bytes", opaque));
  parts.push_back(format("{:.0f}% explained", std::floor(100 * explained + 1e-6)));
  return join(parts, ", ") + (misfit.empty() ? "" : "; " + misfit);
}

Fit fit_of(const MessageType& type, const Profile& profile, const EmbeddedTypes& embedded_types,
           bool with_misfit) {
  return Fitter(embedded_types, with_misfit).run(type, profile);
}

}  // namespace pbtool
