#include "message/field_sorter.h"

#include <algorithm>

#include "message/view.h"

namespace pbtool {

void FieldSorter::sort_fields(char* start, const char* end) {
  spans_.clear();
  Cursor cursor({start, end}, Limits::kDeepest);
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

bool FieldSorter::sort_entries(const Field& map, char* start, const char* end) {
  const auto less = [domain = map.map_key().domain](const Span& a, const Span& b) {
    return key_less(domain, a.key, b.key);
  };
  spans_.clear();
  bool is_sorted = true;
  Cursor cursor({start, end}, Limits::kDeepest);
  for (WireField wire; cursor.read(wire);) {
    Span& span = spans_.push();
    span.bytes = wire.whole();
    if (Value value; !read_plain_entry(map, wire.bytes(), span.key, value)) return false;
    is_sorted = is_sorted && (spans_.size() == 1 || less(*(&span - 1), span));
  }
  if (is_sorted) return true;
  std::sort(spans_.begin(), spans_.end(), less);
  if (std::adjacent_find(spans_.begin(), spans_.end(), std::not_fn(less)) != spans_.end()) return false;
  write_spans(start);
  return true;
}

void FieldSorter::write_spans(char* start) {
  sorted_.clear();
  for (const Span& span : spans_) sorted_.append(span.bytes);
  std::memcpy(start, sorted_.data(), sorted_.size());
}

}  // namespace pbtool
