#include "diff/report.h"

#include <cmath>

#include "base/color.h"
#include "base/format.h"
#include "base/quote.h"
#include "format/json/writer.h"

namespace pbtool {
namespace {

constexpr std::string_view kSigns[] = {"~", "+", "-", ">"};
constexpr Color kColors[] = {Color::kYellow, Color::kGreen, Color::kRed, Color::kCyan};
constexpr size_t kIndent = 6;  // of a value on a line of its own

std::string_view path_of(std::string_view path) { return path.empty() ? "." : path; }

class ReportEntry {
 public:
  ReportEntry(const Difference& difference, ValueText& values, const ReportStyle& style)
      : difference_(difference),
        values_(values),
        style_(style),
        room_(std::max<size_t>(style.width, 40) - kIndent - 8) {}

  std::string text() {
    if (difference_.op == Difference::kMoved)
      return laid_out({"", "", format("moved from {} to {}", difference_.from, difference_.to)});
    if (difference_.numbers != nullptr) return laid_out(contrast(*difference_.numbers));
    if (difference_.op == Difference::kChanged)
      return laid_out(values_.contrast(*difference_.left, *difference_.right, room_));
    const bool is_added = difference_.op == Difference::kAdded;
    const std::string value =
        is_added ? values_.brief(*difference_.right, room_, kRight) : values_.brief(*difference_.left, room_);
    return laid_out({is_added ? "" : value, is_added ? value : ""});
  }

 private:
  std::string heading() const {
    std::vector<std::string> landmarks;
    for (const auto& [name, value] : difference_.landmarks) landmarks.push_back(format("{} {}", name, value));
    return landmarks.empty() ? place() : format("{} ({})", place(), join(landmarks, ", "));
  }

  std::string place() const {
    const std::optional<uint64_t>& left = difference_.left_record;
    const std::optional<uint64_t>& right = difference_.right_record;
    if (!left && !right) return std::string(path_of(difference_.path));
    if (difference_.key)
      return format("{}{}{}", printable_line(*difference_.key), difference_.path.empty() ? "" : ": ",
                    difference_.path);
    const bool has_shifted = left && right && *left != *right && !difference_.path.empty();
    return format("record {}{}{}{}", left ? *left : *right, has_shifted ? format(" (now {})", *right) : "",
                  difference_.path.empty() ? "" : ": ", difference_.path);
  }

  // On one line if it fits.
  std::string laid_out(const ValueText::Contrast& values) const {
    const std::string name = heading();
    const size_t width = count_characters(name) + count_characters(values.left) +
                         count_characters(values.right) + values.note.size() + 12;
    std::string text;
    text.reserve(width + 32);
    const auto add = [&](std::string_view before, Color color, std::string_view part) {
      text += before;
      style_.color && !part.empty() ? text += colored(color, part) : text += part;
    };
    add("", kColors[difference_.op], kSigns[difference_.op]);
    add(" ", Color::kBold, name);
    if (width > style_.width) {
      if (!values.left.empty()) add("\n    ", Color::kRed, "- " + values.left);
      if (!values.right.empty()) add("\n    ", Color::kGreen, "+ " + values.right);
      if (!values.note.empty()) add("\n    ", Color::kFaint, "(" + values.note + ")");
    } else if (values.left.empty() && values.right.empty()) {
      (text += ": ") += values.note;
    } else {
      add(": ", Color::kRed, values.left);
      add(values.left.empty() || values.right.empty() ? "" : " -> ", Color::kGreen, values.right);
      if (!values.note.empty()) add("", Color::kFaint, "  (" + values.note + ")");
    }
    text += '\n';
    return text;
  }

  std::string number_text(uint64_t bits) const {
    return values_.brief({difference_.numbers->field, "", bits}, room_);
  }

  // The elements from `start` on, as many as fit.
  std::string array_text(std::span<const uint64_t> numbers, size_t start) const {
    if (numbers.empty()) return {};
    std::vector<std::string> parts;
    if (start != 0) parts.emplace_back("...");
    size_t at = start;
    for (size_t width = 0; at < numbers.size() && width + 24 < room_; ++at)
      width += parts.emplace_back(number_text(numbers[at])).size() + 2;
    if (at < numbers.size()) parts.emplace_back("...");
    return format("[{}]", join(parts, ", "));
  }

  ValueText::Contrast contrast(const NumberChange& change) const {
    const size_t count = change.left.size();
    if (count == 1 && change.right.size() == 1)
      return values_.contrast({change.field, "", change.left[0]}, {change.field, "", change.right[0]}, room_);
    if (count != change.right.size()) {
      const size_t shared = std::min(count, change.right.size());
      const size_t first = change.differing != 0 ? change.first : shared;
      const size_t start = first < 4 ? 0 : first - 1;
      return {array_text(change.left, start), array_text(change.right, start),
              shared == 0
                  ? count_of(count + change.right.size(), "value")
                  : format("{} and {} values, first differing at [{}]", count, change.right.size(), first)};
    }
    std::string note =
        format("{} of {} values differ{}", change.differing, count, change.differing == 1 ? "s" : "");
    if (std::isfinite(change.largest_error))
      note += format(", by {}{}", change.differing == 1 ? "" : "at most ", error_text(change.largest_error));
    if (std::isfinite(change.largest_error) && is_real(*change.field))
      note += format(" (relative {})", error_text(change.largest_relative_error));
    if (count <= 4) return {array_text(change.left, 0), array_text(change.right, 0), note};
    return {format("[{}] {}", change.worst, number_text(change.left[change.worst])),
            format("[{}] {}", change.worst, number_text(change.right[change.worst])), note};
  }

  const Difference& difference_;
  ValueText& values_;
  const ReportStyle& style_;
  size_t room_;
};

void append_numbers_json(JsonWriter& json, const NumberChange& change, ValueText& values) {
  Buffer& out = json.out();
  for (const auto& [key, numbers] : {std::pair("left", change.left), std::pair("right", change.right)}) {
    json.key(key);
    json.open('[');
    for (const uint64_t bits : numbers) {
      json.next();
      out.append(values.json({change.field, "", bits}));
    }
    json.close(']');
  }
  json.key("differing");
  out.append(std::to_string(change.differing + std::max(change.left.size(), change.right.size()) -
                            std::min(change.left.size(), change.right.size())));
  if (change.differing == 0) return;
  json.key("index");
  out.append(std::to_string(change.worst));
  for (const auto& [key, error] : {std::pair("max_abs_error", change.largest_error),
                                   std::pair("max_rel_error", change.largest_relative_error)}) {
    json.key(key);
    out.append(values.json({&stand_in(Kind::kDouble), "", bits_of(error)}));
  }
}

}  // namespace

std::string difference_text(const Difference& difference, ValueText& values, const ReportStyle& style) {
  return ReportEntry(difference, values, style).text();
}

void append_difference_json(Buffer& out, const Difference& difference, ValueText& values) {
  JsonWriter json(out, false);
  const auto add = [&](std::string_view key, std::string_view value) {
    json.key(key);
    out.append(value);
  };
  json.open('{');
  add("op", json_string(kOpNames[difference.op]));
  if (const auto key = difference.key)
    add("key", json_string(is_utf8(*key) ? std::string(*key) : printable_line(*key)));
  if (difference.left_record || difference.right_record)
    add("record",
        std::to_string(difference.left_record ? *difference.left_record : *difference.right_record));
  if (difference.left_record && difference.right_record)
    add("right_record", std::to_string(*difference.right_record));
  json.key("path");
  append_json_string(out, path_of(difference.path));
  if (difference.numbers != nullptr) {
    append_numbers_json(json, *difference.numbers, values);
  } else if (difference.op == Difference::kMoved) {
    add("left", std::to_string(difference.from));
    add("right", std::to_string(difference.to));
  } else {
    add("left", difference.left != nullptr ? values.json(*difference.left) : "null");
    add("right", difference.right != nullptr ? values.json(*difference.right, kRight) : "null");
  }
  json.close('}');
  out.push('\n');
}

void DifferenceCount::add(const Difference& difference) {
  constexpr size_t kMostFamilies = 1000;
  ++total_;
  ++by_op_[difference.op];
  const auto records = std::pair(difference.left_record, difference.right_record);
  if (std::exchange(last_records_, records) != records) ++records_;
  if (const auto known = by_family_.find(difference.family); known != by_family_.end()) {
    ++known->second;
  } else if (by_family_.size() < kMostFamilies && !difference.family.empty()) {
    by_family_.emplace(difference.family, 1);
  }
}

std::string DifferenceCount::text() const {
  std::vector<std::string> parts;
  for (size_t op = 0; op < by_op_.size(); ++op) {
    if (by_op_[op] != 0) parts.push_back(format("{} {}", by_op_[op], kOpNames[op]));
  }
  return format("{}{}: {}", count_of(total_, "difference"),
                records_ == 0 ? "" : " in " + count_of(records_, "record"), join(parts, ", "));
}

std::string DifferenceCount::commonest() const {
  constexpr uint64_t kLongReport = 20;
  constexpr size_t kMostShown = 5;
  std::vector<std::pair<std::string_view, uint64_t>> families(by_family_.begin(), by_family_.end());
  std::stable_sort(families.begin(), families.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  std::string lines;
  for (size_t at = 0;
       total_ >= kLongReport && at < std::min(families.size(), kMostShown) && families[at].second > 1; ++at)
    lines += format("{:>{}} in {}\n", families[at].second, std::to_string(families[0].second).size() + 2,
                    families[at].first);
  return lines;
}

}  // namespace pbtool
