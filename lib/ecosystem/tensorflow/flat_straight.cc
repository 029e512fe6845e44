#include "ecosystem/tensorflow/flat_straight.h"

#include "base/plain_string.h"
#include "base/quote.h"

namespace pbtool {

StraightFlatPrinter::StraightFlatPrinter(Reader& reader, Buffer& out, const PrintOptions& options)
    : StraightPrinting(reader, out,
                       options.tries_straight && !options.pretty && !options.brief &&
                           options.bytes.value_or(BytesSpelling::kUtf8) == BytesSpelling::kUtf8) {}

bool StraightFlatPrinter::print(const MessageType& example, const Value& message) {
  constexpr uint32_t kLevels = 5;  // Example, Features, entry, Feature and list
  return try_printing(example, message, [&](char* to) -> char* {
    StraightFields outer(example, message.bytes());
    if (reader_.depth_left() < kLevels || !outer.next_field() || !outer.is_whole() ||
        outer.field().message == nullptr)
      return nullptr;
    StraightFields features(*outer.field().message, outer.value().bytes());
    if (!features.next_field() || !features.field().is_map) return nullptr;
    const Field& map = features.field();
    to = print_entries(
        write_byte(to, '{'), map, take_entries(features), [&](char* at, Value name, Value feature) {
          at = write_text(at, name.bytes());
          return at != nullptr ? write_feature(write_byte(at, ':'), *map.map_value().message, feature.bytes())
                               : nullptr;
        });
    if (to == nullptr) return nullptr;
    return finish_level(finish_level(close_after_comma(to, '}'), features), outer);
  });
}

char* StraightFlatPrinter::write_feature(char* to, const MessageType& type, std::string_view bytes) {
  StraightFields feature(type, bytes);
  if (!feature.next_field() || feature.field().message == nullptr) return nullptr;
  StraightFields list(*feature.field().message, feature.value().bytes());
  *to++ = '[';
  for (bool has_more = list.next_field(); has_more; has_more = list.next_element()) {
    if (list.is_packed()) {
      to = write_numbers(to, list.field(), list.value().bytes());
    } else {
      to = list.field().domain == Domain::kBytes ? write_text(to, list.value().bytes()) : nullptr;
      if (to != nullptr) *to++ = ',';
    }
    if (to == nullptr) return nullptr;
  }
  return finish_level(finish_level(write_byte(close_after_comma(to, ']'), ','), list), feature);
}

char* StraightFlatPrinter::write_numbers(char* to, const Field& field, std::string_view run) {
  const auto write_all = [&](auto write) {
    for_each_packed(
        field, run, [&](const Value& value) __attribute__((always_inline)) {
          to = to != nullptr && has_room(to, kNumberRoom) ? write(value) : nullptr;
        });
    return to;
  };
  if (field.domain == Domain::kInt64)
    return write_all(
        [&](const Value& value) { return write_byte(write_signed(to, value.as_signed()), ','); });
  return write_all([&](const Value& value) {
    return std::isfinite(value.as_float()) ? write_byte(write_flat_float(to, value.as_float()), ',')
                                           : nullptr;
  });
}

// Bytes that are no text take another form, which is left to the general printer.
char* StraightFlatPrinter::write_text(char* to, std::string_view text) {
  if (!has_room(to, kLongestEscape * text.size())) return nullptr;
  return append_at(to, [&] { return append_json_string(out_, text, readable_end_); });
}

}  // namespace pbtool
