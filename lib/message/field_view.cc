// FieldView: cutting a list into pieces, and putting a map in order.
#include <algorithm>

#include "message/findings.h"
#include "message/view.h"

namespace pbtool {

void FieldView::check_packed() const {
  if (!field().packable()) return;
  for_each_occurrence([this](const WireField& wire) {
    if (wire.type != field().wire_type && !is_whole_run(field(), wire.bytes())) fail_packed(wire);
  });
}

std::vector<FieldView::Piece> FieldView::pieces_of_sorted_entries() const {
  sort_entries();
  std::vector<Piece> pieces;
  for (const Reader::MapItem& item : scope_.level().map_items) {
    if (pieces.empty() || pieces.back().size >= kPieceSize) pieces.push_back({"", false, {&item, 0}});
    Piece& piece = pieces.back();
    piece.entries = {piece.entries.data(), piece.entries.size() + 1};
    piece.size += entry_of(item).bits + 2;
  }
  return pieces;
}

std::vector<FieldView::Piece> FieldView::pieces() const {
  if (field().is_map && !entries_are_plain_and_sorted()) return pieces_of_sorted_entries();
  check_packed();  // here, so that no other thread has to report a fault
  const WireType type = field().wire_type;
  std::vector<Piece> pieces;
  for (const Reader::Run& run : runs_) {
    const char* begin = run.begin;
    Cursor cursor({run.begin, run.end}, Limits::kDeepest);
    for (WireField wire; field().packable() && cursor.read(wire);) {
      if (wire.type == type || wire.number != field().number || wire.value <= kPieceSize) continue;
      if (begin != wire.begin) pieces.push_back({{begin, wire.begin}});
      for (std::string_view rest = wire.bytes(); !rest.empty();
           rest.remove_prefix(pieces.back().bytes.size())) {
        size_t cut = std::min<size_t>(kPieceSize, rest.size());
        while (type == WireType::kVarint && static_cast<signed char>(rest[cut - 1]) < 0) ++cut;
        pieces.push_back({rest.substr(0, cut), true});
      }
      begin = wire.end;
    }
    if (begin != run.end) pieces.push_back({{begin, run.end}});
  }
  return pieces;
}

bool FieldView::entries_are_plain_and_sorted() const {
  const Field& map = field();
  Value previous;
  bool first = true;
  for (const Reader::Run& run : runs_) {
    Cursor cursor({run.begin, run.end}, Limits::kDeepest);
    for (WireField wire; cursor.read(wire); first = false) {
      if (wire.number != map.number) continue;
      Value key;
      Value value;
      if (!read_plain_entry(map, wire.bytes(), key, value)) return false;
      if (!first && !key_less(map.map_key().domain, previous, key)) return false;
      previous = key;
    }
  }
  return true;
}

// Fills the level's map_items with the last entry for each key, unless they are this map's already.
void FieldView::sort_entries() const {
  const Field& map = field();
  Reader& reader = scope_.reader();
  Reader::Level& level = scope_.level();
  if (level.sorted_map == &map) return;
  const Domain domain = map.map_key().domain;
  std::vector<Reader::MapItem>& items = level.map_items;
  size_t count = 0;
  for_each_occurrence([&count](const WireField&) { ++count; });
  items.clear();
  items.reserve(count);
  for_each_occurrence([&](const WireField& wire) {
    Value key;
    Value value;
    if (!read_plain_entry(map, wire.bytes(), key, value)) {
      const Reader::Quiet quiet(reader);
      key = MessageView(reader, *map.message, {wire.payload, wire.value}).value_at(0);
    }
    const auto offset = static_cast<uint64_t>(key.bits == 0 ? 0 : key.data - wire.begin);
    if (domain == Domain::kString && (offset | key.bits) > UINT32_MAX)
      reader.fail(key, "a map key lies 4 GiB into its entry");
    items.push_back({wire.begin, domain == Domain::kString ? offset << 32 | key.bits : key.bits});
  });
  const auto key_of = [domain](const Reader::MapItem& item) {
    return domain == Domain::kString ? Value{item.field + (item.key >> 32), item.key & UINT32_MAX}
                                     : Value{item.field, item.key};
  };
  const auto less = [&](const Reader::MapItem& a, const Reader::MapItem& b) {
    return key_less(domain, key_of(a), key_of(b));
  };
  std::sort(items.begin(), items.end(), less);

  level.repeated_key.reset();
  size_t kept = 0;
  for (Reader::MapItem item : items) {
    if (kept == 0 || less(items[kept - 1], item)) {
      items[kept++] = item;
      continue;
    }
    if (item.field > items[kept - 1].field) std::swap(item, items[kept - 1]);
    validate(reader, *map.message, entry_of(item));
    level.repeated_key = key_of(item);
  }
  items.resize(kept);
  level.sorted_map = &map;
}

std::optional<Value> FieldView::repeated_key() const {
  if (entries_are_plain_and_sorted()) return std::nullopt;
  sort_entries();
  return scope_.level().repeated_key;
}

void FieldView::fail_packed(const WireField& wire) const { fail_packed_run(scope_.reader(), field(), wire); }

}  // namespace pbtool
