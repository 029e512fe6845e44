#include "explore/sizes.h"

#include "base/format.h"

namespace pbtool {

Sizes::Sizes(size_t wanted) : Sizes(wanted, 100'000, 64) {}

Sizes::Sizes(size_t wanted, size_t most_totals, size_t most_keys)
    : wanted_(wanted),
      most_totals_(most_totals),
      most_keys_(most_keys),
      totals_(1),
      open_{{&totals_.front()}} {}

template <typename Step>
Sizes::Total& Sizes::child(Total& parent, Total::Kind kind, uint64_t number, std::string_view name,
                           Step step) {
  const auto add = [&] {
    const bool has_room = totals_.size() < most_totals_ || kind == Total::kOther;
    return has_room ? &totals_.emplace_back(Total{{step()}, &parent, kind, number, std::string(name)})
                    : &parent;
  };
  if (kind == Total::kField) {
    Total*& field = parent.fields[number];
    return *(field != nullptr ? field : field = add());
  }
  if (const auto known = parent.named.find(name); known != parent.named.end()) return *known->second;
  return kind == Total::kKey && parent.named.size() >= most_keys_
             ? parent
             : *parent.named.emplace(name, add()).first->second;
}

// An entry's key and value count as the entry.
Sizes::Total& Sizes::total_for(const Part& part) {
  Total& parent = *open_.back().total;
  if (part.field != nullptr && part.owner->is_map_entry) return parent;
  if (part.is_packed_in_any)
    return child(parent, Total::kPacked, 0, part.message->full_name,
                 [&] { return format("[{}]", part.message->full_name); });
  Total& field =
      child(parent, Total::kField, uint64_t{part.wire.number} << 1 | (part.field != nullptr ? 1 : 0), "",
            [&] { return part.field != nullptr ? part.field->name : std::to_string(part.wire.number); });
  if (part.field == nullptr || !part.field->is_map || part.field->map_key().domain != Domain::kString)
    return field;
  WireField key;
  if (!Cursor(part.wire.bytes()).read(key) || key.number != 1 || key.type != WireType::kLen) return field;
  return child(field, Total::kKey, 0, key.bytes(),
               [&] { return format("[{}]", key_text(part.field->map_key(), Value::of(key.bytes()))); });
}

// A total comes after its parent.
void Sizes::take(Sizes& part) {
  part.totals_.front().merged_into = &totals_.front();
  for (auto from = part.totals_.begin() + 1; from != part.totals_.end(); ++from) {
    Total& parent = *from->parent->merged_into;
    Total& to = child(parent, from->kind, from->number, from->name, [&] { return from->row.path; });
    from->merged_into = &to;
    to.row.bytes += from->row.bytes;
    to.row.count += &to != &parent || from->kind == Total::kKey ? from->row.count : 0;
  }
  for (auto each = part.largest_.rbegin(); each != part.largest_.rend() && is_wanted(each->first); ++each)
    keep(std::move(each->second.first),
         each->second.second != nullptr ? each->second.second->merged_into : nullptr);
  records_ += part.records_;
  part = new_part();
  part.floor_ = floor_;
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
                  const Dissector::Describe& /*describe*/) {
  constexpr const char* kNames[] = {"(framing)", "(compressed)", "(damaged)", "(JSON)", "(bytes)"};
  const char* name = kNames[static_cast<size_t>(role)];
  Total& total = child(totals_.front(), Total::kOther, 0, name, [name] { return name; });
  total.row.bytes += size;
  ++total.row.count;
}

void Sizes::end_record(const Dissector& walk, const Record& record) {
  ++records_;
  if (walk.record() && 2 * open_.back().largest_inside < record.payload.size())
    offer(walk, record.payload.size(), nullptr);
  open_.back().largest_inside = 0;
}

void Sizes::offer(const Dissector& walk, uint64_t bytes, const Total* list) {
  if (is_wanted(bytes)) keep({walk.path(true), bytes, walk.record()}, list);
}

// More are kept than wanted, since a list may turn out to have only this element, which then says nothing.
void Sizes::keep(LargeElement element, const Total* list) {
  constexpr size_t kSpare = 8;
  const uint64_t bytes = element.bytes;
  element.file = file_;
  largest_.emplace_hint(largest_.lower_bound(bytes), bytes, std::pair(std::move(element), list));
  if (largest_.size() > wanted_ + kSpare) largest_.erase(largest_.begin());
  if (largest_.size() == wanted_ + kSpare) floor_ = largest_.begin()->first;
}

std::vector<SizeRow> Sizes::rows() const {
  std::map<const Total*, std::string> paths;
  for (auto total = totals_.begin() + 1; total != totals_.end(); ++total) {
    const std::string& outer = paths[total->parent];
    paths[&*total] = total->kind == Total::kKey ? outer + total->row.path : qualified(outer, total->row.path);
  }
  std::map<const Total*, uint64_t> inside;
  std::vector<SizeRow> rows;
  for (auto total = totals_.rbegin(); total->parent != nullptr; ++total) {
    SizeRow row = total->row;
    row.path = paths[&*total];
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
