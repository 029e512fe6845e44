#include "explore/sizes.h"

#include "base/format.h"

namespace pbtool {

Sizes::Sizes(size_t wanted) : Sizes(wanted, 200'000) {}

Sizes::Sizes(size_t wanted, size_t most_totals)
    : wanted_(wanted), most_totals_(most_totals), totals_(1), open_{{&totals_.front()}} {}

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
  Total* added = add();
  if (added != &parent) parent.named.emplace(name, added);
  keys_ += kind == Total::kKey && added != &parent ? 1 : 0;
  return *added;
}

// Memory is bounded by giving up the smaller keys from time to time. One that comes again starts from
// nothing.
void Sizes::make_room() {
  constexpr size_t kMostKeys = 20'000;
  if (keys_ >= kMostKeys && most_totals_ != SIZE_MAX) keep_largest_keys(kMostKeys / 2);
}

void Sizes::keep_largest_keys(size_t most) {
  if (keys_ <= most) return;
  std::vector<Total*> keys;
  for (Total& total : totals_) total.row.total = total.row.bytes;
  for (auto total = totals_.rbegin(); total->parent != nullptr; ++total) {
    total->parent->row.total += total->row.total;
    if (total->kind == Total::kKey) keys.push_back(&*total);
  }
  std::stable_sort(keys.begin(), keys.end(),
                   [](const Total* a, const Total* b) { return a->row.total < b->row.total; });
  for (Total* key : std::span(keys).first(keys.size() - most)) key->is_shed = true;
  for (const Open& level : open_) level.total->is_shed = false;
  std::deque<Total> old = std::exchange(totals_, std::deque<Total>(1));
  keys_ = 0;
  add_totals(old);
  totals_.front().row = old.front().row;
  for (Open& level : open_) level.total = level.total->merged_into;
  for (auto& [bytes, element] : largest_) {
    if (element.second != nullptr) element.second = element.second->merged_into;
  }
}

// An entry's key and value count as the entry.
Sizes::Total& Sizes::total_for(const Part& part) {
  make_room();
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
void Sizes::add_totals(std::deque<Total>& others) {
  others.front().merged_into = &totals_.front();
  for (auto from = others.begin() + 1; from != others.end(); ++from) {
    Total& parent = *from->parent->merged_into;
    from->is_shed = from->is_shed || from->parent->is_shed;
    Total& to = from->is_shed
                    ? parent
                    : child(parent, from->kind, from->number, from->name, [&] { return from->row.path; });
    from->merged_into = &to;
    to.row.bytes += from->row.bytes;
    to.row.count +=
        &to != &parent || (from->kind == Total::kKey && !from->parent->is_shed) ? from->row.count : 0;
  }
}

void Sizes::take(Sizes& part) {
  make_room();
  add_totals(part.totals_);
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

std::vector<SizeRow> Sizes::rows() {
  constexpr size_t kMostShownKeys = 1000;
  keep_largest_keys(kMostShownKeys);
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
