#include "format/json/straight_printer.h"

#include "base/plain_string.h"
#include "base/quote.h"
#include "format/json/bytes.h"
#include "format/json/string_forms.h"
#include "schema/well_known.h"

namespace pbtool {

namespace {

inline char* with_comma(char* end) { return end != nullptr ? write_byte(end, ',') : nullptr; }

}  // namespace

struct StraightJsonPrinter::Compact {
  static size_t room() { return 0; }
  static Compact inner() { return {}; }
  static char* start_item(char* to) { return to; }
  static char* colon(char* to) { return write_byte(to, ':'); }
  static char* close(char* to, char bracket) { return close_after_comma(to, bracket); }
};

struct StraightJsonPrinter::Pretty {
  size_t indentation;

  size_t room() const { return indentation; }
  Pretty inner() const { return {indentation + 2}; }
  char* start_item(char* to) const { return write_spaces(write_byte(to, '\n'), indentation); }
  static char* colon(char* to) { return write_byte(write_byte(to, ':'), ' '); }
  char* close(char* to, char bracket) const {
    return write_byte(to[-1] == ',' ? start_item(to - 1) : to, bracket);
  }
};

StraightJsonPrinter::StraightJsonPrinter(Reader& reader, Buffer& out, const PrintOptions& options)
    : StraightPrinting(reader, out, options.tries_straight && !options.emit_defaults),
      options_(options),
      key_(options.proto_names ? &Field::proto_key : &Field::json_key),
      numbers_(options) {}

bool StraightJsonPrinter::print(const MessageType& type, const Value& message, size_t indentation) {
  return try_printing(type, message, [&](char* to) {
    return options_.pretty
               ? write_message(to, type, message.bytes(), reader_.depth_left(), Pretty{indentation})
               : write_message(to, type, message.bytes(), reader_.depth_left(), Compact());
  });
}

template <typename Layout>
char* StraightJsonPrinter::write_message(char* to, const MessageType& type, std::string_view bytes,
                                         uint32_t depth_left, Layout layout) {
  if (depth_left-- == 0 || !can_be_straight(type)) return nullptr;
  if (type.well_known != WellKnown::kNone) return write_well_known(to, type, bytes);
  const Layout members = layout.inner();

  StraightFields fields(type, bytes);
  *to++ = '{';
  while (fields.next_field()) {
    const Field& field = fields.field();
    if (!has_room(to, members.room() + (field.*key_).room())) return nullptr;
    to = members.colon((field.*key_).write(members.start_item(to)));
    if (!field.repeated) {
      to = write_value(to, field, fields.value(), depth_left, members);
    } else if (field.is_map) {
      to = write_map(to, field, take_entries(fields), depth_left, members);
    } else {
      const Layout elements = members.inner();
      *to++ = '[';
      do {
        if (!has_room(to, elements.room())) return nullptr;
        to = fields.is_packed() ? write_packed(to, field, fields.value().bytes(), elements)
                                : with_comma(write_value(elements.start_item(to), field, fields.value(),
                                                         depth_left, elements));
      } while (to != nullptr && fields.next_element());
      to = to != nullptr && has_room(to, members.room()) ? members.close(to, ']') : nullptr;
    }
    if (to == nullptr) return nullptr;
    *to++ = ',';
  }
  return has_room(to, layout.room()) ? finish_level(layout.close(to, '}'), fields) : nullptr;
}

template <typename Layout>
[[gnu::always_inline]] inline char* StraightJsonPrinter::write_value(char* to, const Field& field,
                                                                     Value value, uint32_t depth_left,
                                                                     Layout layout) {
  if (field.domain == Domain::kString) return write_string(to, value.bytes());
  if (field.domain == Domain::kMessage)
    return write_message(to, *field.message, value.bytes(), depth_left, layout);
  if (field.domain == Domain::kBytes) return write_bytes(to, field, value);
  return has_room(to, JsonNumberWriter::room(field)) ? numbers_.write(to, field, value) : nullptr;
}

template <typename Layout>
[[gnu::noinline]] char* StraightJsonPrinter::write_map(char* to, const Field& map, size_t first,
                                                       uint32_t depth_left, Layout layout) {
  if (depth_left == 0 || map.map_key().domain != Domain::kString) return nullptr;
  const Layout entries = layout.inner();
  to = print_entries(write_byte(to, '{'), map, first, [&](char* at, Value key, Value value) -> char* {
    at = has_room(at, entries.room()) ? write_string(entries.start_item(at), key.bytes()) : nullptr;
    if (at == nullptr) return nullptr;
    return with_comma(write_value(entries.colon(at), map.map_value(), value, depth_left - 1, entries));
  });
  return to != nullptr && has_room(to, layout.room()) ? layout.close(to, '}') : nullptr;
}

template <typename Layout>
[[gnu::noinline]] char* StraightJsonPrinter::write_packed(char* to, const Field& field, std::string_view run,
                                                          Layout layout) {
  const size_t room = layout.room() + JsonNumberWriter::room(field);
  for_each_packed(field, run, [&](const Value& value) {
    to = to != nullptr && has_room(to, room)
             ? write_byte(numbers_.write(layout.start_item(to), field, value), ',')
             : nullptr;
  });
  return to;
}

[[gnu::always_inline]] inline char* StraightJsonPrinter::write_string(char* to, std::string_view text) {
  if (!has_room(to, kLongestEscape * text.size())) return nullptr;
  if (char* end = write_plain_string(to, text, readable_end_, needs_json_escape)) return end;
  return append_at(to, [&] { return append_json_string(out_, text, readable_end_); });
}

// Only those that are one scalar in JSON.
[[gnu::noinline]] char* StraightJsonPrinter::write_well_known(char* to, const MessageType& type,
                                                              std::string_view bytes) {
  if (!is_time(type.well_known) && type.well_known != WellKnown::kWrapper) return nullptr;
  // A string is read in blocks, so even an absent one has to lie in the message.
  std::array<Value, 2> values = {Value{bytes.data()}, Value()};
  StraightFields fields(type, bytes);
  while (fields.next_field()) values[fields.field().index] = fields.value();
  if (finish_level(to, fields) == nullptr) return nullptr;
  if (type.well_known == WellKnown::kWrapper)
    return write_value(to, type.fields[kOnlyField], values[kOnlyField], 0, Compact());
  const std::optional<std::string> text =
      time_form(type.well_known, {values[kSeconds].as_signed(), values[kNanos].as_int32()});
  if (!text || !has_room(to, text->size())) return nullptr;
  return write_byte(std::copy(text->begin(), text->end(), write_byte(to, '"')), '"');
}

[[gnu::noinline]] char* StraightJsonPrinter::write_bytes(char* to, const Field& field, Value value) {
  if (!has_room(to, kLongestEscape * value.bits) || may_hold_message(reader_, field, value)) return nullptr;
  return append_at(to, [&] {
    append_json_bytes(out_, field, value.bytes(), options_);
    return true;
  });
}

}  // namespace pbtool
