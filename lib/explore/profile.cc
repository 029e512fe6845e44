#include "explore/profile.h"

#include "base/utf8.h"
#include "message/readings.h"

namespace pbtool {
namespace {

constexpr size_t kMostFields = 50'000;   // of one message
constexpr uint32_t kMostExamined = 200;  // occurrences of one field
constexpr size_t kMostTags = 200;        // of one message
constexpr size_t kMostNumbers = 8;
constexpr uint32_t kDeepest = 12;

// The start of a long payload, up to where a character ends.
std::string_view start_of(std::string_view payload) {
  return payload.substr(0, character_start(payload, 256));
}

void add_fields(Profile& profile, std::string_view message, bool is_cut, uint32_t depth);

void examine_payload(Profile& profile, std::string_view payload, bool is_cut, uint32_t depth) {
  const bool is_text = is_plain_text(start_of(payload));
  const bool is_message = starts_well_formed(payload, is_cut);
  const bool is_likely = is_message && (!is_text || payload[0] == '\n');
  profile.text += is_text && !is_likely ? 1 : 0;
  profile.json += is_text && payload[0] == '{' ? 1 : 0;
  profile.not_utf8 += is_utf8(start_of(payload)) ? 0 : 1;
  profile.well_formed += is_message ? 1 : 0;
  profile.likely_message += is_likely ? 1 : 0;
  size_t kind = 0;
  for (const WireType element : {WireType::kVarint, WireType::kFixed32, WireType::kFixed64})
    profile.packed[kind++] +=
        is_likely_packed(element, is_cut ? payload.substr(0, payload.size() / 8 * 8) : payload) ? 1 : 0;
  if (is_message && depth < kDeepest) add_fields(profile, payload, is_cut, depth + 1);
}

void examine(Profile& profile, const WireField& wire, bool is_cut, uint32_t depth) {
  ++profile.examined;
  if (wire.value == 0) ++profile.zero;
  if (wire.type == WireType::kVarint) {
    const auto value = static_cast<int64_t>(wire.value);
    profile.is_negative = profile.is_negative || (value < 0 && value >= INT32_MIN);
    profile.is_wide = profile.is_wide || value > UINT32_MAX || value < INT32_MIN;
    if (profile.numbers.size() < kMostNumbers) profile.numbers.insert(wire.value);
  } else if (!wire.has_bytes()) {
    profile.likely_real += is_likely_real(wire.type, wire.value) ? 1 : 0;
  } else if (wire.value != 0) {
    examine_payload(profile, wire.bytes(), is_cut, depth);
  }
}

void add_fields(Profile& profile, std::string_view message, bool is_cut, uint32_t depth) {
  std::set<uint32_t> seen;
  Cursor cursor(message);
  WireField wire;
  for (size_t count = 0; count < kMostFields; ++count) {
    const WireStatus status = cursor.next(wire);
    const bool is_last = is_cut && status == WireStatus::kCutPayload && wire.begin == cursor.rest().data();
    if (is_last) {
      wire.end = message.data() + message.size();
      wire.value = static_cast<uint64_t>(wire.end - wire.payload);
    }
    const uint32_t tag = make_tag(wire.number, wire.type);
    if ((status != WireStatus::kOk && !is_last) ||
        (profile.fields.size() >= kMostTags && !profile.fields.contains(tag)))
      return;
    Profile& field = profile.fields[tag];
    ++field.count;
    field.bytes += wire.whole().size();
    field.repeats = field.repeats || !seen.insert(tag).second;
    if (field.examined < kMostExamined) examine(field, wire, is_last, depth);
    if (is_last) return;
  }
}

}  // namespace

void Profile::add_message(std::string_view message, bool is_cut) {
  ++examined;
  ++well_formed;
  add_fields(*this, message, is_cut, 0);
}

bool starts_well_formed(std::string_view bytes, bool may_be_cut) {
  Cursor cursor(bytes);
  WireField field;
  WireStatus status = WireStatus::kOk;
  for (size_t count = 0; status == WireStatus::kOk && count < kMostFields; ++count)
    status = cursor.next(field);
  return status == WireStatus::kOk || status == WireStatus::kEnd || (may_be_cut && is_cut_short(status));
}

}  // namespace pbtool
