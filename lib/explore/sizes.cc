#include "explore/sizes.h"

#include "base/format.h"

namespace pbtool {
namespace {

constexpr size_t kMostTotals = 100'000;  // past this, bytes count towards the message that holds them
constexpr size_t kMostKeys = 64;         // of one map that get a row of their own

}  // namespace

Sizes::Sizes(size_t wanted) : wanted_(wanted), totals_(1), open_{{&totals_.front()}} {}

Sizes::Total* Sizes::add_total(Total& parent, std::string path) {
  return totals_.size() < kMostTotals ? &totals_.emplace_back(Total{{std::move(path)}, &parent}) : &parent;
}

// An entry's key and value count as the entry.
Sizes::Total& Sizes::total_for(const Part& part) {
  Total& parent = *open_.back().total;
  if (part.field != nullptr && part.owner->is_map_entry) return parent;
  const auto named = [this](Total& owner, std::string_view name, const auto& path) -> Total& {
    const auto known = owner.named.find(name);
    return known != owner.named.end() ? *known->second
                                      : *owner.named.emplace(name, add_total(owner, path())).first->second;
  };
  if (part.is_packed_in_any)
    return named(parent, part.message->full_name,
                 [&] { return qualified(parent.row.path, format("[{}]", part.message->full_name)); });
  Total*& field = parent.fields[uint64_t{part.wire.number} << 1 | (part.field != nullptr ? 1 : 0)];
  if (field == nullptr)
    field = add_total(parent,
                      qualified(parent.row.path,
                                part.field != nullptr ? part.field->name : std::to_string(part.wire.number)));
  if (part.field == nullptr || !part.field->is_map || part.field->map_key().domain != Domain::kString)
    return *field;
  WireField key;
  const bool has_key = Cursor(part.wire.bytes()).read(key) && key.number == 1 && key.type == WireType::kLen;
  if (!has_key || (field->named.size() >= kMostKeys && !field->named.contains(key.bytes()))) return *field;
  return named(*field, key.bytes(), [&] {
    return format("{}[{}]", field->row.path, key_text(part.field->map_key(), Value::of(key.bytes())));
  });
}

void Sizes::value(const Dissector& walk, const Part& part) {
  Total& total = total_for(part);
  const uint64_t bytes = part.wire.whole().size();
  total.row.bytes += bytes;
  total.row.count += &total != open_.back().total ? 1 : 0;
  open_.back().largest_inside = std::max(open_.back().largest_inside, bytes);
  offer(walk, bytes, nullptr);
}

void Sizes::open(const Dissector& /*walk*/, const Part& part) {
  Total& total = total_for(part);
  total.row.bytes += part.wire.whole().size() - part.wire.value;
  total.row.count += &total != open_.back().total ? 1 : 0;
  open_.push_back({&total});
}

void Sizes::close(const Dissector& walk, const Part& part) {
  const Open closed = open_.back();
  open_.pop_back();
  const uint64_t bytes = part.wire.whole().size();
  const bool is_element = part.field != nullptr && part.field->repeated && 2 * closed.largest_inside < bytes;
  if (is_element) offer(walk, bytes, part.field->is_map ? nullptr : closed.total);
  open_.back().largest_inside =
      std::max(open_.back().largest_inside, is_element ? bytes : closed.largest_inside);
}

void Sizes::other(const Dissector& /*walk*/, Dissector::Role role, uint64_t /*offset*/, uint64_t size,
                  const std::string& /*text*/) {
  constexpr const char* kNames[] = {"(framing)", "(compressed)", "(damaged)", "(JSON)"};
  const char* name = kNames[static_cast<size_t>(role)];
  Total*& total = totals_.front().named[name];
  if (total == nullptr) total = &totals_.emplace_back(Total{{name}, &totals_.front()});
  total->row.bytes += size;
  ++total->row.count;
}

void Sizes::end_record(const Dissector& walk, const Record& record) {
  ++records_;
  if (walk.record() && 2 * open_.back().largest_inside < record.payload.size())
    offer(walk, record.payload.size(), nullptr);
  open_.back().largest_inside = 0;
}

// More are kept than wanted, since a list may turn out to have only this element, which then says nothing.
void Sizes::offer(const Dissector& walk, uint64_t bytes, const Total* list) {
  constexpr size_t kSpare = 8;
  const bool is_full = largest_.size() >= wanted_ + kSpare;
  if (is_full && bytes <= largest_.begin()->first) return;
  if (is_full) largest_.erase(largest_.begin());
  largest_.emplace_hint(largest_.lower_bound(bytes), bytes,
                        std::pair(LargeElement{walk.path(true), bytes, walk.record(), file_}, list));
}

std::vector<SizeRow> Sizes::rows() const {
  std::map<const Total*, uint64_t> inside;
  std::vector<SizeRow> rows;
  // A total comes after its parent.
  for (auto total = totals_.rbegin(); total->parent != nullptr; ++total) {
    SizeRow row = total->row;
    row.total = row.bytes + inside[&*total];
    inside[total->parent] += row.total;
    if (row.bytes != 0) rows.push_back(std::move(row));
  }
  if (const uint64_t rest = totals_.front().row.bytes; rest != 0) rows.push_back({"(other)", rest, 1, rest});
  std::sort(rows.begin(), rows.end(), [](const SizeRow& a, const SizeRow& b) {
    return std::tie(b.bytes, a.path) < std::tie(a.bytes, b.path);
  });
  return rows;
}

std::vector<LargeElement> Sizes::largest() const {
  std::vector<LargeElement> elements;
  for (auto each = largest_.rbegin(); each != largest_.rend() && elements.size() < wanted_; ++each) {
    const auto& [element, list] = each->second;
    if (list == nullptr || list->row.count > 1) elements.push_back(element);
  }
  return elements;
}

}  // namespace pbtool
