// Each step ends at the start of the next token. A comment, a comma or a list in brackets ends the try.
#include "format/text/straight_parser.h"

#include <cmath>

namespace pbtool {

[[gnu::always_inline]] inline const char* StraightTextParser::skip_space(const char* at) const {
  return find_match(at, end_, [](Block b) { return (b != ' ') & (b != '\n') & (b != '\r') & (b != '\t'); });
}

// From the end of a name to its value, or nullptr.
[[gnu::always_inline]] inline const char* StraightTextParser::skip_colon(const char* at,
                                                                         const Field& field) const {
  const bool has_colon = at != end_ && *at == ':';
  if (!has_colon && field.message == nullptr) return nullptr;
  at += has_colon ? 1 : 0;
  at = end_ - at > 1 && at[0] == ' ' && at[1] > ' ' ? at + 1 : skip_space(at);
  return at != end_ ? at : nullptr;
}

[[gnu::always_inline]] inline bool StraightTextParser::take_name(const char*& at, const Field& field) const {
  const size_t size = field.text_name.view().size();
  if (!field.text_name.is_at(at, end_) || (at[size] != ':' && at[size] != ' ')) return false;
  at += size;
  return true;
}

[[gnu::always_inline]] inline const char* StraightTextParser::read_number(const char* at, const Field& field,
                                                                          uint64_t& bits) const {
  if (field.domain == Domain::kEnum && is_letter(*at)) {
    const char* end = end_of_word(at, end_);
    at = find_enum_value(field, {at, end}, bits) ? end : nullptr;
  } else {
    at = field.domain == Domain::kBool ? read_bool(at, bits) : read_plain_number(at, field, bits);
  }
  return at != nullptr && (at == end_ || *at == '\n' || *at == '}' || is_space(*at)) ? at : nullptr;
}

[[gnu::always_inline]] inline auto StraightTextParser::parse_braces(const MessageType& type, Place place,
                                                                    uint32_t depth_left) -> Place {
  if (place.at == end_ || *place.at != '{') return {};
  place = parse_fields(type, {skip_space(place.at + 1), place.to}, depth_left);
  return place && place.at != end_ ? Place{place.at + 1, place.to} : Place();
}

// A second literal after a string is no field's name, so that ends the try too.
[[gnu::always_inline]] inline auto StraightTextParser::parse_value(const Field& field, Place place,
                                                                   uint32_t depth_left) -> Place {
  place.at = skip_colon(place.at, field);
  if (!place || !has_room(place.to)) return {};
  if (field.domain == Domain::kMessage) {
    if (depth_left == 0 || field.wire_type != WireType::kLen) return {};
    char* const start = open_payload(place.to, field);
    return close_message(*field.message, start,
                         parse_braces(*field.message, {place.at, start}, depth_left - 1));
  }
  if (field.wire_type == WireType::kLen) {
    const auto is_break = [](Block b) { return (b == '"') | (b == '\\') | (b == '\n'); };
    const Place end =
        *place.at == '"' ? copy_short_string(field, {place.at + 1, place.to}, is_break) : Place();
    return end ? end : parse_by_lexer(field, place);
  }
  uint64_t bits = 0;
  const char* end = read_number(place.at, field, bits);
  return end != nullptr ? Place{end, write_number(place.to, field, bits)} : parse_by_lexer(field, place);
}

// Up to a closing brace, or the end of the input.
auto StraightTextParser::parse_fields(const MessageType& type, Place place, uint32_t depth_left) -> Place {
  if (!can_be_straight(type) || type.well_known == WellKnown::kAny) return {};
  char* const start = place.to;
  Level level;
  fetch_ahead(place.at);
  for (const Field** likely = &likely_after(&type); place.at != end_ && *place.at != '}';) {
    const Field* field = *likely;
    if (field == nullptr || field->owner != &type || !take_name(place.at, *field)) {
      const char* name = std::exchange(place.at, end_of_word(place.at, end_));
      field = *likely = type.find_text_name({name, place.at});
    }
    likely = &likely_after(field);
    if (field == nullptr || !level.add(*field) || !has_room(place.to)) return {};
    if (field->packed) place.to = open_payload(place.to, *field);
    char* const first = place.to;
    do {
      place = parse_value(*field, place, depth_left);
      if (!place) return {};
      place.at = skip_space(place.at);
    } while (field->repeated && take_name(place.at, *field));
    if (!field->repeated) continue;
    place = field->packed   ? close_payload(first, place)
            : field->is_map ? finish_map(*field, first, place)
                            : place;
    if (!place) return {};
  }
  return finish_level(level, start, place);
}

[[gnu::noinline]] auto StraightTextParser::parse_by_lexer(const Field& field, Place place) -> Place {
  lexer_.rewind(place.at);
  if (field.wire_type == WireType::kLen && lexer_.at_string()) {
    const std::string_view bytes = lexer_.string();
    return !field.must_be_utf8 || is_utf8(bytes) ? write_bytes(place.to, field, bytes) : Place();
  }
  if (!is_real(field) || *place.at == '[') return {};
  const auto write_real = [&](auto value) {
    return value && !std::isinf(*value)
               ? Place{lexer_.rest().data(), write_number(place.to, field, bits_of(*value))}
               : Place();
  };
  const TextLexer::Number number = lexer_.number("");
  return field.domain == Domain::kFloat ? write_real(parse_real_literal<float>(number))
                                        : write_real(parse_real_literal<double>(number));
}

bool StraightTextParser::parse_braces() {
  return try_parsing([this](Place start) {
    return parse_braces(builder_.type(), {skip_space(start.at), start.to}, builder_.depth_left());
  });
}

bool StraightTextParser::parse_all() {
  lexer_.peek();
  return try_parsing([this](Place start) {
    const Place end = parse_fields(builder_.type(), start, builder_.depth_left());
    return end.at == input_end_ ? end : Place();
  });
}

void StraightTextParser::parse_more_numbers(const Field& list, const char* stop) {
  if (!is_allowed_ || !list.packable()) return;
  const char* done = lexer_.rest().data();
  end_ = done + lexer_.rest().size();
  for (const char* at = skip_space(done); at < stop && take_name(at, list); at = skip_space(done)) {
    uint64_t bits = 0;
    at = skip_colon(at, list);
    at = at != nullptr ? read_number(at, list, bits) : nullptr;
    if (at == nullptr) break;
    builder_.add_number(bits);
    done = at;
  }
  lexer_.rewind(done);
}

}  // namespace pbtool
