#include "explore/size_report.h"

#include "base/color.h"
#include "base/format.h"
#include "base/json_line.h"
#include "base/quote.h"
#include "explore/bar.h"

namespace pbtool {
namespace {

std::string heading(const std::string& text, bool color) {
  return (color ? colored(Color::kBold, text) : text) + '\n';
}

}  // namespace

std::string size_table(std::span<const SizeRow> rows, size_t shown, size_t width, bool color,
                       std::string_view by) {
  uint64_t sum = 0;
  for (const SizeRow& row : rows) sum += row.bytes;
  std::vector<SizeRow> table(
      rows.begin(), rows.begin() + static_cast<ptrdiff_t>(rows.size() > shown + 1 ? shown : rows.size()));
  if (table.size() < rows.size()) {
    SizeRow others = {format("({} other {})", rows.size() - shown, by.empty() ? "paths" : "values")};
    for (const SizeRow& row : rows.subspan(shown)) {
      others.bytes += row.bytes;
      others.count += row.count;
    }
    table.push_back(others);
  }
  const size_t bar_width = std::clamp<size_t>(width / 8, 6, 20);
  size_t count_width = 5;
  uint64_t largest = 1;
  for (const SizeRow& row : table) {
    count_width = std::max(count_width, std::to_string(row.count).size());
    largest = std::max(largest, row.bytes);
  }
  std::string text = heading(format("{:>10} {:>6} {:{}} {:>{}}  {}", "size", "share", "", bar_width, "count",
                                    count_width, by.empty() ? "path" : printable_line(by)),
                             color);
  for (const SizeRow& row : table) {
    const auto bytes = static_cast<double>(row.bytes);
    const std::string drawn = bar(bytes / static_cast<double>(largest), bar_width);
    text += format("{:>10} {:>5.1f}% {} {:>{}}  {}\n", size_text(row.bytes),
                   100 * bytes / static_cast<double>(std::max<uint64_t>(sum, 1)),
                   color ? colored(Color::kCyan, drawn) : drawn, row.count, count_width, row.path);
  }
  return text;
}

std::string largest_table(std::span<const LargeElement> elements, bool color) {
  std::string text = heading(format("{:>10}  largest single elements", "size"), color);
  for (const LargeElement& element : elements) {
    const std::string record =
        element.record ? format("record {}{}", *element.record, element.path.empty() ? "" : ": ") : "";
    text += format("{:>10}  {}{}{}\n", size_text(element.bytes),
                   element.file.empty() ? "" : printable(element.file) + ": ", record, element.path);
  }
  return text;
}

std::string sizes_as_json(std::span<const SizeRow> rows) {
  std::string text;
  for (const SizeRow& row : rows)
    text += json_line({{"path", row.path}, {"bytes", row.bytes}, {"count", row.count}, {"total", row.total}});
  return text;
}

std::string groups_as_json(std::span<const SizeRow> rows) {
  std::string text;
  for (const SizeRow& row : rows)
    text += format("{{\"value\":{},\"bytes\":{},\"count\":{}}}\n", row.path, row.bytes, row.count);
  return text;
}

std::string largest_as_json(std::span<const LargeElement> elements) {
  std::string text;
  for (const LargeElement& element : elements) {
    JsonMembers members = {{"path", element.path.empty() ? "." : element.path}, {"bytes", element.bytes}};
    if (element.record) members.emplace_back("record", *element.record);
    if (!element.file.empty()) members.emplace_back("file", element.file);
    text += json_line(members);
  }
  return text;
}

}  // namespace pbtool
