#include "edit/wire_level.h"

#include <algorithm>

#include "wire/writer.h"

namespace pbtool {
namespace {

std::string without_tag(std::string_view field) {
  return field.empty() ? "" : std::string(only_field(field).payload, field.data() + field.size());
}

Value key_of_entry(Reader& reader, const Field& map, const Occurrence& entry) {
  Value key;
  Value value;
  if (read_plain_entry(map, entry.bytes(), key, value)) return key;
  return MessageView(reader, *map.message, {entry.payload, entry.value}, MessageView::kInPassing).value_at(0);
}

}  // namespace

Splice Element::replaced_by(std::string_view field) const {
  if (packed.empty() || (field.empty() && packed.size() == occurrence->value))
    return occurrence->replaced_by(field);
  return {occurrence->payload, packed.data(), packed.data() + packed.size(), without_tag(field)};
}

Splice Element::followed_by(std::string_view field) const {
  if (packed.empty()) return occurrence->followed_by(field);
  return {occurrence->payload, packed.data() + packed.size(), packed.data() + packed.size(),
          without_tag(field)};
}

WireLevel::WireLevel(const MessageType& type, const Value& message) {
  constexpr size_t kUsualCount = 8;
  occurrences_.reserve(kUsualCount);
  for (const Value* part = &message; part != nullptr; part = part->next) {
    last_part_ = part->bytes();
    Cursor cursor(last_part_, Limits::kDeepest);
    for (WireField wire; cursor.read(wire);) {
      if (type.is_message_set && wire.number == kItemNumber)
        wire = read_message_set_item(wire).value_or(wire);
      is_in_order_ = is_in_order_ && (occurrences_.empty() || occurrences_.back().number <= wire.number);
      occurrences_.push_back({wire, part->data});
    }
  }
  if (is_in_order_) return;
  std::sort(occurrences_.begin(), occurrences_.end(), [](const Occurrence& a, const Occurrence& b) {
    return std::tie(a.number, a.begin) < std::tie(b.number, b.begin);
  });
}

Occurrences WireLevel::find(uint32_t number) const {
  const auto first = std::partition_point(occurrences_.begin(), occurrences_.end(),
                                          [number](const Occurrence& each) { return each.number < number; });
  return first != occurrences_.end() && first->number == number ? first_run({first, occurrences_.end()})
                                                                : Occurrences();
}

Splice WireLevel::insertion(uint32_t number, std::string_view fields) const {
  const auto next = std::partition_point(occurrences_.begin(), occurrences_.end(),
                                         [number](const Occurrence& each) { return each.number <= number; });
  if (next != occurrences_.begin() && (is_in_order_ || next[-1].number == number))
    return next[-1].followed_by(fields);
  if (next != occurrences_.end() && is_in_order_) return next->preceded_by(fields);
  const char* end = last_part_.data() + last_part_.size();
  return {last_part_.data(), end, end, std::string(fields)};
}

Occurrences first_run(Occurrences sorted) {
  return {sorted.begin(), std::find_if(sorted.begin(), sorted.end(), [&](const Occurrence& each) {
            return each.number != sorted[0].number;
          })};
}

std::vector<Element> elements_in(Occurrences occurrences, const Field* field) {
  std::vector<Element> elements;
  for (const Occurrence& each : occurrences) {
    if (field == nullptr) {
      elements.push_back({&each, {each.payload, each.value}});
    } else if (each.type == field->wire_type) {
      if (field->is_map || is_listed(*field, each.value)) elements.push_back({&each, value_of(*field, each)});
    } else if (field->takes(each.type)) {
      // Each reaches to the end of the run, until the next one is met.
      bool is_last_open = false;
      for_each_packed(*field, each.bytes(), [&](const Value& value) {
        if (is_last_open) elements.back().packed = {elements.back().packed.data(), value.data};
        is_last_open = is_listed(*field, value.bits);
        if (is_last_open) elements.push_back({&each, value, {value.data, each.end}});
      });
    }
  }
  return elements;
}

WireMap::WireMap(Reader& reader, const Field& map, Occurrences occurrences) : map_(map) {
  const Domain domain = map.map_key().domain;
  entries_.reserve(occurrences.size());
  for (const Occurrence& each : occurrences) {
    if (each.type != WireType::kLen) continue;
    const Value key = key_of_entry(reader, map, each);
    is_in_order_ = is_in_order_ && (entries_.empty() || key_less(domain, entries_.back().key, key));
    entries_.push_back({key, {&each, 1}});
  }
  if (is_in_order_) return;
  std::sort(entries_.begin(), entries_.end(), [domain](const KeyedEntries& a, const KeyedEntries& b) {
    return key_less(domain, a.key, b.key) || (!key_less(domain, b.key, a.key) && a.all.data() < b.all.data());
  });
  occurrences_.reserve(entries_.size());
  size_t count = 0;
  for (const KeyedEntries entry : entries_) {
    const Occurrence* copy = &occurrences_.emplace_back(entry.all[0]);
    if (count == 0 || key_less(domain, entries_[count - 1].key, entry.key))
      entries_[count++] = {entry.key, {copy, 1}};
    entries_[count - 1].all = {entries_[count - 1].all.data(), copy + 1};
  }
  entries_.resize(count);
}

const KeyedEntries* WireMap::find(const Value& key) const {
  const Domain domain = map_.map_key().domain;
  const auto found = std::partition_point(entries_.begin(), entries_.end(), [&](const KeyedEntries& each) {
    return key_less(domain, each.key, key);
  });
  return found != entries_.end() && !key_less(domain, key, found->key) ? &*found : nullptr;
}

Splice WireMap::insertion(const WireLevel& level, const Value& key, std::string_view entry) const {
  const auto next = std::partition_point(entries_.begin(), entries_.end(), [&](const KeyedEntries& each) {
    return !is_in_order_ || key_less(map_.map_key().domain, each.key, key);
  });
  return next != entries_.end() ? next->all[0].preceded_by(entry) : level.insertion(map_.number, entry);
}

WireField only_field(std::string_view bytes) {
  WireField field;
  Cursor(bytes, Limits::kDeepest).read(field);
  return field;
}

std::string wrapped_in_field(uint32_t number, WireType type, std::string_view payload) {
  Buffer field;
  const size_t start = open_field(field, number, type);
  field.append(payload);
  close_field(field, number, type, start);
  return std::string(field.view());
}

}  // namespace pbtool
