// No value checks what follows it, since anything but a comma or a closing bracket ends the try.
#include "format/json/straight_parser.h"

#include "format/brief.h"
#include "format/json/bytes.h"
#include "format/json/scalars.h"
#include "format/json/string_forms.h"
#include "schema/well_known.h"

namespace pbtool {

bool StraightJsonParser::parse() {
  return try_parsing(
      [this](Place start) { return parse_object(builder_.type(), start, builder_.depth_left()); });
}

[[gnu::always_inline]] inline bool StraightJsonParser::take(const char*& at, char mark) const {
  if (at == end_ || *at != mark) {
    at = skip_json_space(at, end_);
    if (at == end_ || *at != mark) return false;
  }
  ++at;
  return true;
}

// A string without escapes, from after its opening quote.
[[gnu::always_inline]] inline const char* StraightJsonParser::read_name(const char* at,
                                                                        std::string_view& name) const {
  const char* stop = find_match(at, end_, is_json_string_break);
  name = {at, stop};
  return stop != end_ && *stop == '"' ? stop + 1 : nullptr;
}

[[gnu::always_inline]] inline const char* StraightJsonParser::read_number(const char* at, const Field& field,
                                                                          uint64_t& bits) const {
  if (field.domain == Domain::kBool) return read_bool(at, bits);
  const bool is_quoted = at != end_ && *at == '"';
  if (is_quoted && field.domain == Domain::kEnum) {
    std::string_view name;
    at = read_name(at + 1, name);
    return find_enum_value(field, name, bits) ? at : nullptr;
  }
  at = read_plain_number(at + (is_quoted ? 1 : 0), field, bits);
  if (at == nullptr || at == end_ || to_lower(*at) == 'e') return nullptr;
  return !is_quoted ? at : *at == '"' ? at + 1 : nullptr;
}

[[gnu::always_inline]] inline auto StraightJsonParser::parse_string(const Field& field, Place place)
    -> Place {
  if (!take(place.at, '"')) return {};
  const Place end = copy_short_string(field, place, is_json_string_break);
  return end ? end : parse_by_lexer(field, {place.at - 1, place.to});
}

[[gnu::always_inline]] inline auto StraightJsonParser::parse_value(const Field& field, Place place,
                                                                   uint32_t depth_left) -> Place {
  if (!has_room(place.to)) return {};
  if (field.domain == Domain::kString) return parse_string(field, place);
  if (field.domain == Domain::kMessage) {
    if (depth_left == 0 || field.wire_type != WireType::kLen) return {};
    char* const start = open_payload(place.to, field);
    return close_message(*field.message, start,
                         parse_object(*field.message, {place.at, start}, depth_left - 1));
  }
  place.at = skip_json_space(place.at, end_);
  uint64_t bits = 0;
  const char* end = field.domain != Domain::kBytes ? read_number(place.at, field, bits) : nullptr;
  return end != nullptr ? Place{end, write_number(place.to, field, bits)} : parse_by_lexer(field, place);
}

auto StraightJsonParser::parse_object(const MessageType& type, Place place, uint32_t depth_left) -> Place {
  if (type.well_known != WellKnown::kNone) return parse_well_known(type, place);
  if (!can_be_straight(type) || !take(place.at, '{')) return {};
  char* const start = place.to;
  Level level;
  if (!take(place.at, '"')) return take(place.at, '}') ? place : Place();
  fetch_ahead(place.at);
  for (const Field** likely = &likely_after(&type);;) {
    const Field* field = *likely;
    if (field != nullptr && field->owner == &type && field->json_key.is_at(place.at - 1, end_)) {
      place.at += field->json_key.view().size() - 1;
    } else {
      std::string_view key;
      place.at = read_name(place.at, key);
      field = *likely = type.find_json_name(key);
    }
    likely = &likely_after(field);
    if (!place || field == nullptr || !level.add(*field) || !take(place.at, ':')) return {};
    place = !field->repeated ? parse_value(*field, place, depth_left)
            : field->is_map  ? parse_map(*field, place, depth_left)
                             : parse_list(*field, place, depth_left);
    if (!place) return {};
    place.at = skip_json_space(place.at, end_);
    if (place.at == end_ || *place.at != ',') break;
    if (!take(++place.at, '"')) return {};
  }
  return take(place.at, '}') ? finish_level(level, start, place) : Place();
}

[[gnu::noinline]] auto StraightJsonParser::parse_list(const Field& field, Place place, uint32_t depth_left)
    -> Place {
  if (!take(place.at, '[') || !has_room(place.to)) return {};
  if (take(place.at, ']')) return place;
  if (field.packed) place.to = open_payload(place.to, field);
  char* const start = place.to;
  do {
    place = parse_value(field, place, depth_left);
  } while (place && take(place.at, ','));
  if (!place || !take(place.at, ']')) return {};
  return field.packed ? close_payload(start, place) : place;
}

[[gnu::noinline]] auto StraightJsonParser::parse_map(const Field& map, Place place, uint32_t depth_left)
    -> Place {
  if (depth_left == 0 || map.map_key().domain != Domain::kString || !take(place.at, '{')) return {};
  if (take(place.at, '}')) return place;
  char* const start = place.to;
  Value last_key;
  bool is_sorted = true;
  do {
    place.at = skip_json_space(place.at, end_);
    const std::string_view rest(place.at, end_);
    if (!has_room(place.to) || (rest.starts_with("\"-") && starts_with_brief_mark(rest))) return {};
    char* const entry = open_payload(place.to, map);
    place = parse_string(map.map_key(), {place.at, entry});
    if (!place) return {};
    // A key is as long in the text as on the wire only if it has no escape.
    const Value key = Value::of({rest.data() + 1, place.at - 1});
    is_sorted = is_sorted && entry[1] == static_cast<ptrdiff_t>(key.bits) &&
                entry + 2 + key.bits == place.to && key_less(Domain::kString, last_key, key);
    last_key = key;
    if (!take(place.at, ':')) return {};
    place = close_payload(entry, parse_value(map.map_value(), place, depth_left - 1));
  } while (place && take(place.at, ','));
  if (!place || !take(place.at, '}')) return {};
  return is_sorted ? place : finish_map(map, start, place);
}

// Only those that are one scalar in JSON.
[[gnu::noinline]] auto StraightJsonParser::parse_well_known(const MessageType& type, Place place) -> Place {
  if (!can_be_straight(type)) return {};
  if (type.well_known == WellKnown::kWrapper) return parse_value(type.fields[kOnlyField], place, 0);
  if (!is_time(type.well_known) || !take(place.at, '"')) return {};
  std::string_view text;
  place.at = read_name(place.at, text);
  const std::optional<Time> time = time_in_form(type.well_known, text);
  if (!place || !time) return {};
  place.to = write_number(place.to, type.fields[kSeconds], static_cast<uint64_t>(time->seconds));
  return {place.at, write_number(place.to, type.fields[kNanos], static_cast<uint64_t>(int64_t{time->nanos}))};
}

[[gnu::noinline]] auto StraightJsonParser::parse_by_lexer(const Field& field, Place place) -> Place {
  lexer_.rewind(place.at);
  if (lexer_.peek() != '"' && !lexer_.at_number()) return {};
  if (field.domain == Domain::kString) return write_bytes(place.to, field, lexer_.string(""));
  if (field.domain == Domain::kBytes)
    return write_bytes(place.to, field, read_json_bytes(lexer_, bytes_, field, options_));
  if (!is_real(field)) return {};
  char* const to = write_number(place.to, field, read_json_real(lexer_, field));
  return {lexer_.rest().data(), to};
}

}  // namespace pbtool
