#include "format/straight_parsing.h"

#include <algorithm>

namespace pbtool {

StraightParsing::Place StraightParsing::widen_length(char* start, Place end) const {
  const auto size = static_cast<size_t>(end.to - start);
  const size_t shift = varint_size(size) - 1;
  if (!has_room(end.to)) return {};
  std::memmove(start + shift, start, size);
  write_varint(start - 1, size);
  return {end.at, end.to + shift};
}

StraightParsing::Place StraightParsing::write_bytes(char* to, const Field& field,
                                                    std::string_view bytes) const {
  if (!has_room(to, bytes.size())) return {};
  if (bytes.empty() && field.implicit) return {scanner_.rest().data(), to};
  to = write_varint(open_payload(to, field) - 1, bytes.size());
  return {scanner_.rest().data(), std::copy(bytes.begin(), bytes.end(), to)};
}

// The occurrences of one field lie together, so they make one span.
void StraightParsing::sort_fields(char* start, const char* end) {
  spans_.clear();
  Cursor cursor({start, end});
  for (WireField wire; cursor.read(wire);) {
    if (!spans_.empty() && spans_.back().key.bits == wire.number) {
      spans_.back().bytes = {spans_.back().bytes.data(), wire.end};
    } else {
      spans_.push() = {wire.whole(), {"", wire.number}};
    }
  }
  std::sort(spans_.begin(), spans_.end(),
            [](const Span& a, const Span& b) { return a.key.bits < b.key.bits; });
  write_spans(start);
}

StraightParsing::Place StraightParsing::finish_map(const Field& map, char* start, Place end) {
  const auto less = [domain = map.map_key().domain](const Span& a, const Span& b) {
    return key_less(domain, a.key, b.key);
  };
  spans_.clear();
  bool is_sorted = true;
  Cursor cursor({start, end.to});
  for (WireField wire; cursor.read(wire);) {
    Span& span = spans_.push();
    span.bytes = wire.whole();
    if (Value value; !read_plain_entry(map, wire.bytes(), span.key, value)) return {};
    is_sorted = is_sorted && (spans_.size() == 1 || less(*(&span - 1), span));
  }
  if (is_sorted) return end;
  std::sort(spans_.begin(), spans_.end(), less);
  if (std::adjacent_find(spans_.begin(), spans_.end(), std::not_fn(less)) != spans_.end()) return {};
  write_spans(start);
  return end;
}

void StraightParsing::write_spans(char* start) {
  sorted_.clear();
  for (const Span& span : spans_) sorted_.append(span.bytes);
  std::memcpy(start, sorted_.data(), sorted_.size());
}

}  // namespace pbtool
