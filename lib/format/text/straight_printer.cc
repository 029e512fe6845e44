#include "format/text/straight_printer.h"

#include "base/plain_string.h"
#include "format/text/value_writer.h"

namespace pbtool {

bool StraightTextPrinter::print(const MessageType& type, const Value& message, size_t indentation) {
  return try_printing(type, message, [&](char* to) {
    return write_fields(to, type, message.bytes(), reader_.depth_left(), indentation);
  });
}

[[gnu::always_inline]] inline char* StraightTextPrinter::write_name(char* to, const Field& field,
                                                                    size_t indentation) {
  if (to == nullptr || !has_room(to, indentation + field.text_name.room())) return nullptr;
  return field.text_name.write(write_spaces(to, indentation));
}

[[gnu::always_inline]] inline char* StraightTextPrinter::write_closing(char* to, size_t indentation) {
  if (to == nullptr || !has_room(to, indentation)) return nullptr;
  return std::copy_n("}\n", 2, write_spaces(to, indentation));
}

// After its name.
[[gnu::always_inline]] inline char* StraightTextPrinter::write_number(char* to, const Field& field,
                                                                      Value value) {
  if (to == nullptr || !has_room(to, text_number_room(field))) return nullptr;
  return write_byte(write_text_number(std::copy_n(": ", 2, to), field, value), '\n');
}

[[gnu::always_inline]] inline char* StraightTextPrinter::write_field(char* to, const Field& field,
                                                                     Value value, uint32_t depth_left,
                                                                     size_t indentation) {
  to = write_name(to, field, indentation);
  if (to == nullptr) return nullptr;
  if (field.domain == Domain::kMessage) {
    to = write_fields(std::copy_n(" {\n", 3, to), *field.message, value.bytes(), depth_left, indentation + 2);
    return write_closing(to, indentation);
  }
  if (field.wire_type != WireType::kLen) return write_number(to, field, value);
  to = std::copy_n(": ", 2, to);
  if (!has_room(to, kLongestEscape * value.bits) || may_hold_message(reader_, field, value)) return nullptr;
  char* end = write_plain_string(to, value.bytes(), readable_end_, needs_text_escape);
  if (end == nullptr) end = write_escaped(to, field, value.bytes());
  return end != nullptr ? write_byte(end, '\n') : nullptr;
}

char* StraightTextPrinter::write_fields(char* to, const MessageType& type, std::string_view bytes,
                                        uint32_t depth_left, size_t indentation) {
  if (depth_left-- == 0 || !can_be_straight(type) || type.well_known == WellKnown::kAny) return nullptr;
  StraightFields fields(type, bytes);
  while (fields.next_field()) {
    const Field& field = fields.field();
    if (field.is_map) {
      to = write_map(to, field, take_entries(fields), depth_left, indentation);
    } else {
      do {
        to = fields.is_packed() ? write_packed(to, field, fields.value().bytes(), indentation)
                                : write_field(to, field, fields.value(), depth_left, indentation);
      } while (field.repeated && to != nullptr && fields.next_element());
    }
    if (to == nullptr) return nullptr;
  }
  return finish_level(to, fields);
}

[[gnu::noinline]] char* StraightTextPrinter::write_map(char* to, const Field& map, size_t first,
                                                       uint32_t depth_left, size_t indentation) {
  if (depth_left == 0) return nullptr;
  return print_entries(to, map, first, [&](char* at, Value key, Value value) -> char* {
    at = write_name(at, map, indentation);
    if (at == nullptr) return nullptr;
    at = write_field(std::copy_n(" {\n", 3, at), map.map_key(), key, 0, indentation + 2);
    at = write_field(at, map.map_value(), value, depth_left - 1, indentation + 2);
    return write_closing(at, indentation);
  });
}

[[gnu::noinline]] char* StraightTextPrinter::write_packed(char* to, const Field& field, std::string_view run,
                                                          size_t indentation) {
  for_each_packed(field, run, [&](const Value& value) {
    to = write_number(write_name(to, field, indentation), field, value);
  });
  return to;
}

[[gnu::noinline]] char* StraightTextPrinter::write_escaped(char* to, const Field& field,
                                                           std::string_view bytes) {
  return append_at(to, [&] {
    append_text_string(out_, bytes, high_bytes_in(field, bytes, protoc_style_), readable_end_);
    return !field.must_be_utf8 || is_utf8(bytes);
  });
}

}  // namespace pbtool
