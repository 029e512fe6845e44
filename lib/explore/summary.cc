#include "explore/summary.h"

#include <algorithm>

#include "base/ascii.h"
#include "message/path_text.h"

namespace pbtool {
namespace {

bool is_same_kind(const Field& a, const Field& b) {
  return a.kind == b.kind && a.enumeration == b.enumeration;
}

// One thread's part of a row, since the last batch.
struct RowTally {
  std::string path;
  Presence presence = {};
  uint64_t length = 0;  // in the current record
  std::deque<ValueTally> kinds = {};
  const Field* declared = nullptr;
  bool is_shown = false;
  bool is_touched = false;
};

// A place in the messages that the walk has been to.
struct PathNode {
  std::string path;
  RowTally* row = nullptr;
  bool is_column = false;  // so all below it goes into its row
  std::unordered_map<uintptr_t, std::unique_ptr<PathNode>> steps =
      {};  // by Field, by type or by unknown number
  std::map<std::string, std::unique_ptr<PathNode>, std::less<>> keys = {};
  const MessageType* type = nullptr;  // that it has had last
  std::vector<const Field*> implicit_scalars = {};
};

class SummaryWorker final : public RecordWorker {
 public:
  SummaryWorker(Summary& summary, const WorkerContext& context)
      : summary_(summary), context_(context), tree_(context.reader) {
    const std::vector<CompiledPath>& selected = context.query.selected;
    reads_payloads_ =
        selected.empty() || std::any_of(selected.begin(), selected.end(),
                                        [](const CompiledPath& path) { return path.origin() == nullptr; });
  }

  // The record is checked first, so that a damaged one adds nothing.
  void take(const DecodedRecord& decoded) override {
    const MessageType& type = *context_.type.message;
    if (reads_payloads_) open_all(context_.reader, type, decoded.message);
    const Reader::Quiet quiet(context_.reader);
    is_in_turn_ = decoded.is_in_turn;
    place_ = decoded.record.origin.index << 24;
    if (summary_.selected().empty()) add_item(root_, Item::root(type, decoded.message.bytes()));
    for (size_t index = 0; index < summary_.selected().size(); ++index) add_selected(index, decoded);
    for (RowTally* row : filled_) {
      const uint64_t length = std::exchange(row->length, 0);
      row->presence.add({1, length, length, length});
    }
    filled_.clear();
  }

  void hand_over() override {
    for (RowTally* row : touched_) hand_over(*row);
    for (RowTally* row : touched_) row->is_touched = false;
    touched_.clear();
    if (nodes_ < 2 * Summary::kMostRows) return;
    root_ = {};
    rows_.clear();
    nodes_ = 0;
  }

 private:
  void hand_over(RowTally& tally) {
    SummaryRow* row = summary_.row_for(tally.path);
    if (row == nullptr) return tally.kinds.clear();
    row->presence.add(std::exchange(tally.presence, {}));
    row->is_shown = row->is_shown || tally.is_shown;
    if (row->declared == nullptr) row->declared = tally.declared;
    for (ValueTally& values : tally.kinds) {
      const auto known = std::find_if(row->kinds.begin(), row->kinds.end(), [&](const ValueCounts& each) {
        return is_same_kind(each.field(), values.field());
      });
      (known != row->kinds.end() ? *known : row->kinds.emplace_back(values.field())).take(values);
    }
  }

  void add_selected(size_t index, const DecodedRecord& decoded) {
    const CompiledPath& path = context_.query.selected[index];
    const auto earlier = summary_.selected().begin() + static_cast<ptrdiff_t>(index);
    if (std::find(summary_.selected().begin(), earlier, *earlier) != earlier) return;
    PathNode& node = step(root_, index, [&](std::string& own) { own = *earlier; });
    node.is_column = true;
    if (path.ends().size() == 1) row_of(node).declared = path.ends().front();
    path.find(context_.reader, decoded.record, decoded.message, [&](const Match& match) {
      match.for_each_value([&](const Field& field, const Value& value) {
        if (field.message == nullptr) return add_scalar(node, field, value);
        if (const ScalarsOf scalars = find_scalars(*field.message))
          return scalars(MessageView(context_.reader, *field.message, value),
                         [&](const Field& own, const Value& scalar) { add_scalar(node, own, scalar); });
        if (!tree_.traits_of(*field.message).is_column) return void(tally_of(node, field, 1));
        Buffer whole;
        add_item(node, Item::root(*field.message, concatenated(whole, value).bytes()));
      });
    });
  }

  template <typename Extend>
  PathNode& made(std::unique_ptr<PathNode>& node, const PathNode& parent, Extend extend) {
    if (node != nullptr) return *node;
    node = std::make_unique<PathNode>(PathNode{parent.path});
    extend(node->path);
    ++nodes_;
    return *node;
  }

  template <typename Extend>
  PathNode& step(PathNode& parent, uintptr_t identity, Extend extend) {
    return parent.is_column ? parent : made(parent.steps[identity], parent, extend);
  }

  PathNode& field_step(PathNode& parent, const Field& field) {
    return step(parent, reinterpret_cast<uintptr_t>(&field),
                [&](std::string& path) { append_field(path, field); });
  }

  PathNode& branch_step(PathNode& parent, const Branch& branch) {
    if (branch.packed != nullptr)
      return step(parent, reinterpret_cast<uintptr_t>(branch.packed),
                  [&](std::string& path) { append_packed_type(path, *branch.packed); });
    if (branch.field != nullptr) return field_step(parent, *branch.field);
    if (branch.number == 0) return parent;
    // No address is odd.
    return step(parent, 2 * uintptr_t{branch.number} + 1,
                [&](std::string& path) { path = qualified(path, std::to_string(branch.number)); });
  }

  PathNode& key_step(PathNode& map, const Branch& branch, const Value& key) {
    if (branch.key_field().domain != Domain::kString)
      return step(map, 0, [](std::string& path) { path += "[*]"; });
    const std::string_view name = key.bytes();
    if (const auto known = map.keys.find(name); known != map.keys.end()) return *known->second;
    return made(map.keys[std::string(name)], map, [&](std::string& path) {
      const bool is_member =
          branch.field == nullptr && !name.empty() && std::all_of(name.begin(), name.end(), is_word);
      is_member ? void(path = qualified(path, name)) : append_key(path, branch.key_field(), key);
    });
  }

  RowTally& row_of(PathNode& node) {
    if (node.row == nullptr) {
      const JsonShape* shape = summary_.selected().empty() ? context_.type.shape.get() : nullptr;
      const std::string path = node.path.empty()  ? "."
                               : shape != nullptr ? shape->printed_path(node.path)
                                                  : node.path;
      node.row = &rows_.try_emplace(path, RowTally{path}).first->second;
    }
    if (!std::exchange(node.row->is_touched, true)) touched_.push_back(node.row);
    return *node.row;
  }

  // Counts that many more values for the current record.
  ValueTally& tally_of(PathNode& node, const Field& field, size_t count, bool is_shown = true) {
    RowTally& row = row_of(node);
    if (row.length == 0) filled_.push_back(&row);
    row.length += count;
    row.is_shown = row.is_shown || is_shown;
    for (ValueTally& each : row.kinds) {
      if (!is_same_kind(each.field(), field)) continue;
      if (!is_in_turn_ || !each.is_large()) return each;
      hand_over(row);
      return tally_of(node, field, 0, is_shown);
    }
    return row.kinds.emplace_back(field);
  }

  void add_scalar(PathNode& node, const Field& field, const Value& value, bool is_shown = true) {
    ValueTally& tally = tally_of(node, field, 1, is_shown);
    field.wire_type == WireType::kLen ? tally.add_text(value.bytes())
                                      : tally.add_numbers({&value.bits, 1}, place_++);
  }

  void add_numbers(PathNode& node, const Field& field, std::span<const uint64_t> numbers) {
    constexpr size_t kAtOnce = size_t{1} << 16;
    for (size_t at = 0; at < numbers.size(); at += kAtOnce) {
      const std::span<const uint64_t> part = numbers.subspan(at, std::min(kAtOnce, numbers.size() - at));
      tally_of(node, field, part.size()).add_numbers(part, place_++);
    }
  }

  void meet(PathNode& node, const MessageType& type) {
    node.type = &type;
    node.implicit_scalars.clear();
    node.is_column = tree_.traits_of(type).is_column;
    for (const Field& field : type.fields) {
      if (field.implicit && field.message == nullptr) node.implicit_scalars.push_back(&field);
    }
  }

  void add_item(PathNode& node, const Item& given) {
    const Item item = tree_.look_inside(given);
    if (!item.has_branches())
      return item.is_json() && item.bytes() == "null" ? void() : add_scalar(node, *item.field, item.value());
    if (item.message != nullptr && !node.is_column && node.type != item.message) meet(node, *item.message);
    const Tree::Opened level(tree_, item);
    if (node.is_column && level->branches.empty()) add_empty_list(node, *item.message);
    if (item.message != nullptr && !node.is_column) add_zeros(node, *level);
    for (const Branch& branch : level->branches) {
      if (branch.is_leftover || (node.is_column && branch.field == nullptr)) continue;
      PathNode& inner = branch_step(node, branch);
      if (branch.shape == Branch::Shape::kNumbers) {
        add_numbers(inner, *branch.field, level->numbers_of(branch));
        continue;
      }
      for (size_t at = branch.begin; at < branch.end; ++at)
        add_item(branch.shape == Branch::Shape::kMap ? key_step(inner, branch, level->keys[at]) : inner,
                 level->items[at]);
    }
  }

  void add_empty_list(PathNode& node, const MessageType& list) {
    RowTally& row = row_of(node);
    row.is_shown = true;
    if (list.fields.size() == 1 && list.fields[0].message == nullptr) row.declared = list.fields.data();
  }

  // A field without presence that is not on the wire is zero, as it is for --select.
  void add_zeros(PathNode& node, const TreeLevel& level) {
    auto branch = level.branches.begin();
    for (const Field* field : node.implicit_scalars) {
      while (branch != level.branches.end() && branch->rank() < field->number) ++branch;
      if (branch == level.branches.end() || branch->field != field)
        add_scalar(field_step(node, *field), *field, {}, false);
    }
  }

  Summary& summary_;
  const WorkerContext& context_;
  Tree tree_;
  PathNode root_;
  size_t nodes_ = 0;
  std::unordered_map<std::string, RowTally> rows_;
  std::vector<RowTally*> touched_;  // in this batch
  std::vector<RowTally*> filled_;   // in this record
  uint64_t place_ = 0;
  bool reads_payloads_;
  bool is_in_turn_ = false;
};

}  // namespace

void Presence::add(const Presence& other) {
  *this = {records + other.records, values + other.values, std::min(min_length, other.min_length),
           std::max(max_length, other.max_length)};
}

std::string_view SummaryRow::kind() const {
  const Field* first = kinds.empty() ? declared : &kinds.front().field();
  if (first == nullptr) return "none";
  const bool is_mixed = std::any_of(
      kinds.begin(), kinds.end(), [&](const ValueCounts& each) { return each.field().kind != first->kind; });
  return is_mixed ? "mixed" : facts_of(first->kind).name;
}

Summary::Summary(std::vector<std::string> selected) : selected_(std::move(selected)) {
  for (const std::string& path : selected_) row_for(path)->is_shown = true;
}

RecordConsumer::Needs Summary::needs() const {
  return {.depth = selected_.empty() ? Depth::kMessage : Depth::kOrigin, .gathers = true};
}

std::unique_ptr<RecordWorker> Summary::make_worker(const WorkerContext& context) {
  return std::make_unique<SummaryWorker>(*this, context);
}

void Summary::merge(const Record& record, std::string_view /*output*/) {
  if (records_++ == 0) type_ = record.type->type_name();
  if (type_ != record.type->type_name()) type_.clear();
}

SummaryRow* Summary::row_for(const std::string& path) {
  if (rows_.size() < kMostRows || rows_.contains(path))
    return &rows_.try_emplace(path, SummaryRow{path}).first->second;
  if (!left_out_) left_out_ = path;
  return nullptr;
}

std::vector<const SummaryRow*> Summary::rows() const {
  std::vector<const SummaryRow*> rows;
  for (const std::string& path : selected_) rows.push_back(&rows_.at(path));
  if (!selected_.empty()) return rows;
  for (const auto& [path, row] : rows_) {
    if (row.is_shown) rows.push_back(&row);
  }
  // A name in brackets goes among the bare ones.
  const auto name = [](const SummaryRow* row) {
    return std::string_view(row->path).substr(row->path.starts_with("[\"") ? 2 : 0);
  };
  std::stable_sort(rows.begin(), rows.end(),
                   [&](const SummaryRow* a, const SummaryRow* b) { return name(a) < name(b); });
  return rows;
}

}  // namespace pbtool
