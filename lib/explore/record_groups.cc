#include "explore/record_groups.h"

#include "base/format.h"
#include "base/quote.h"

namespace pbtool {

std::unique_ptr<RecordWorker> RecordGroups::make_worker(const WorkerContext& context) {
  const std::shared_ptr<Printer> printer =
      kJsonFormat.printer(context.reader, context.out, {.shape = context.type.shape.get()});
  return worker_of([&context, printer](const DecodedRecord& decoded) {
    context.query.selected.front().find(context.reader, decoded.record, decoded.message,
                                        [&](const Match& match) { match.print(*printer); });
  });
}

// Each value is a line.
void RecordGroups::merge(const Record& record, std::string_view value) {
  SizeRow& group = groups_[std::string(value)];
  group.bytes += record.origin.size;
  ++group.count;
}

void RecordGroups::add_by_type(const Record& record) {
  if (record.kind != Record::kMessage) return;
  if (const std::string_view name = record.type->type_name(); last_group_ == nullptr || name != last_type_) {
    last_type_ = name;
    last_group_ = &groups_[name.empty() ? "" : json_string(name) + '\n'];
  }
  last_group_->bytes += record.origin.size;
  ++last_group_->count;
}

std::vector<SizeRow> RecordGroups::rows() const {
  std::vector<SizeRow> rows;
  for (const auto& [lines, group] : groups_) {
    std::string value = lines.empty() ? "null" : lines.substr(0, lines.size() - 1);
    if (value.find('\n') != std::string::npos) value = '[' + replaced(value, {{"\n", ","}}) + ']';
    rows.push_back({std::move(value), group.bytes, group.count});
  }
  std::sort(rows.begin(), rows.end(), [](const SizeRow& a, const SizeRow& b) {
    return std::tie(b.bytes, a.path) < std::tie(a.bytes, b.path);
  });
  return rows;
}

}  // namespace pbtool
