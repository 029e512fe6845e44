#include "format/text/numbered_printer.h"

#include "base/ascii.h"
#include "base/format.h"
#include "base/limits.h"
#include "base/number_text.h"
#include "base/utf8.h"
#include "message/readings.h"
#include "message/unknown.h"
#include "message/view.h"

namespace pbtool {
namespace {

constexpr int kProtocGuessDepth = 10;

char* start_field(Lines& lines, uint32_t number) {
  char* at = lines.start(2 * kNumberRoom);
  *at = static_cast<char>('0' + number);
  return number < 10 ? at + 1 : write_unsigned(at, number);
}

void end_line(Buffer& out, std::string_view comment) {
  if (!comment.empty()) out.append("  # ");
  out.append(comment);
  out.push('\n');
}

void print_value(Lines& lines, const WireField& field, HighBytes high, std::string_view comment = {}) {
  char* at = start_field(lines, field.number);
  *at++ = ':';
  *at++ = ' ';
  if (field.type == WireType::kVarint) {
    at = write_unsigned(at, field.value);
  } else if (field.type != WireType::kLen) {
    *at++ = '0';
    *at++ = 'x';
    for (int shift = field.type == WireType::kFixed32 ? 28 : 60; shift >= 0; shift -= 4) {
      *at++ = hex_digit(static_cast<unsigned>(field.value >> shift));
    }
  }
  lines.out().commit(at);
  if (field.type == WireType::kLen) append_text_string(lines.out(), field.bytes(), high);
  end_line(lines.out(), comment);
}

void print_like_protoc(Lines& lines, const WireField& field, int guesses_left) {
  const bool nests = field.type == WireType::kGroup ||
                     (field.type == WireType::kLen && field.value != 0 && guesses_left > 0 &&
                      is_well_formed(field.bytes(), static_cast<uint32_t>(guesses_left)));
  if (!nests) return print_value(lines, field, HighBytes::kEscape);
  lines.open(start_field(lines, field.number));
  Cursor cursor(field.bytes(), Limits::kDeepest);
  for (WireField inner; cursor.read(inner);) print_like_protoc(lines, inner, guesses_left - 1);
  lines.close();
}

}  // namespace

HighBytes high_bytes_for(std::string_view bytes) {
  return is_plain_text(bytes) ? HighBytes::kKeepUtf8 : HighBytes::kEscape;
}

void print_bytes_as_they_are(Lines& lines, std::string_view bytes, std::string_view comment) {
  lines.out().commit(lines.start(0));
  lines.out().append("!raw ");
  append_text_string(lines.out(), bytes, HighBytes::kEscape);
  end_line(lines.out(), comment);
}

void print_numbered(Lines& lines, std::string_view fields, uint32_t depth_left, Comments comments,
                    const FieldOverride& print_instead) {
  Cursor cursor(fields, depth_left);
  for (WireField field; cursor.read(field);) {
    if (print_instead && print_instead(field)) continue;
    const bool group = field.type == WireType::kGroup;
    if (!field.is_minimal()) {
      const std::string value =
          field.has_bytes() ? count_of(field.value, "byte") : unknown_number_text(field.type, field.value);
      print_bytes_as_they_are(
          lines, field.whole(),
          comments == Comments::kNone ? "" : format("{}: {}, padded", field.number, value));
    } else if (group || (field.type == WireType::kLen && reads_as_message(field.bytes(), depth_left))) {
      lines.open(start_field(lines, field.number), group ? '<' : '{');
      print_numbered(lines, field.bytes(), depth_left - 1, comments, print_instead);
      lines.close(group ? '>' : '}');
    } else {
      const HighBytes high =
          field.type == WireType::kLen ? high_bytes_for(field.bytes()) : HighBytes::kEscape;
      const bool is_text = high == HighBytes::kKeepUtf8;
      print_value(lines, field, high, comments == Comments::kNone || is_text ? "" : other_readings(field));
    }
  }
}

void print_numbered_like_protoc(Lines& lines, std::string_view fields, bool in_message_set) {
  Cursor cursor(fields, Limits::kDeepest);
  for (WireField field; cursor.read(field);) {
    const bool item = in_message_set && field.number == kItemNumber;
    print_like_protoc(lines, item ? read_message_set_item(field).value_or(field) : field, kProtocGuessDepth);
  }
}

}  // namespace pbtool
