#include "ecosystem/tensorflow/flat_columns.h"

#include <algorithm>

#include "base/ascii.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "format/csv/table.h"

namespace pbtool {

// A plus in front is kept as text, since that is how telephone numbers start.
Look look_of_cell(std::string_view cell) {
  const std::string_view rest = cell.substr(cell.starts_with('-') ? 1 : 0);
  if (rest.empty()) return Look::kWord;
  if (is_letter(rest[0])) {
    const std::string word = lower_case(rest.substr(0, 9));
    return word == "nan" || word == "inf" || word == "infinity" ? Look::kReal : Look::kWord;
  }
  if (!is_digit(rest[0]) && rest[0] != '.') return Look::kWord;
  const bool has_zero_in_front = rest.size() > 1 && rest[0] == '0' && is_digit(rest[1]);
  if (std::all_of(rest.begin(), rest.end(), is_digit))
    return has_zero_in_front ? Look::kCode : Look::kInteger;
  if (rest.find_first_not_of("0123456789.,eE+-") != std::string_view::npos) return Look::kWord;
  if (rest.find(',') == std::string_view::npos)
    return !parse_real<double>(rest) ? Look::kWord : has_zero_in_front ? Look::kCode : Look::kReal;
  return is_digit(rest.back()) && parse_real<double>(replaced(rest, {{",", ""}, {".", ""}}))
             ? Look::kCommaNumber
             : Look::kWord;
}

std::optional<FeatureKind> FlatColumns::Column::inferred_kind() const {
  if (texts() != 0) return FeatureKind::kBytes;
  if (count(Look::kReal) + count(Look::kCommaNumber) != 0) return FeatureKind::kFloat;
  return count(Look::kInteger) + count(Look::kBool) != 0 ? std::optional(FeatureKind::kInt64) : std::nullopt;
}

FlatColumns::FlatColumns(const std::vector<std::string>& given) {
  for (const std::string& text : given) {
    const size_t sign = text.rfind('=');
    const auto* kind = std::find(kFeatureKindNames.begin(), kFeatureKindNames.end(),
                                 trim(std::string_view(text).substr(sign + 1)));
    if (sign == std::string::npos || kind == kFeatureKindNames.end())
      fail(format("--column takes NAME=int64, NAME=float or NAME=bytes, not {}", quote(text)));
    given_[std::string(trim(text.substr(0, sign)))] =
        static_cast<FeatureKind>(kind - kFeatureKindNames.begin());
  }
}

FlatColumns::Column& FlatColumns::learn(std::string_view name, bool is_list) {
  auto& columns = columns_[is_list ? 1 : 0];
  const auto known = columns.find(name);
  return known != columns.end() ? known->second : columns[std::string(name)];
}

void FlatColumns::settle() {
  if (std::exchange(is_settled_, true)) return;
  size_t position = 0;
  for (auto& section : columns_) {
    for (auto& [name, column] : section) {
      column.is_given = given_.contains(name);
      column.kind = column.is_given ? given_kind(name) : column.inferred_kind();
      column.position = position++;
    }
  }
}

const FlatColumns::Column* FlatColumns::find(std::string_view name, bool is_list) const {
  const auto& columns = columns_[is_list ? 1 : 0];
  const auto known = columns.find(name);
  return known != columns.end() ? &known->second : nullptr;
}

std::optional<FeatureKind> FlatColumns::given_kind(std::string_view name) const {
  const auto given = given_.find(name);
  return given != given_.end() ? std::optional(given->second) : std::nullopt;
}

// A list gets its section in front only if the context has a feature of the same name.
std::vector<std::string> FlatColumns::headers() const {
  std::vector<std::string> names;
  for (const auto& [name, column] : columns_[0]) names.push_back(name);
  for (const auto& [name, column] : columns_[1]) names.push_back(is_list(name) ? name : "lists." + name);
  return names;
}

std::optional<Diagnostic> FlatColumns::unused_column(const CsvHeader* header) const {
  if (header == nullptr && records_ == kRecords) return std::nullopt;
  const std::vector<std::string> names = header != nullptr ? header->names : headers();
  for (const auto& [name, kind] : given_) {
    if (find(name, false) == nullptr && find(name, true) == nullptr &&
        std::count(names.begin(), names.end(), name) == 0)
      return Diagnostic{format("--column names {}, which the input does not have", quote(name)),
                        suggestion(name, names, "features")};
  }
  return std::nullopt;
}

void FlatColumns::agree_on_late_kind(std::string_view name, bool is_list, FeatureKind kind) {
  const std::lock_guard lock(mutex_);
  const FeatureKind other = late_kinds_[is_list ? 1 : 0].emplace(name, kind).first->second;
  if (other == kind) return;
  const auto [first, second] = std::minmax(kind, other);
  fail(format("the first 1,000 rows have no value to give its kind, and later ones have both {} and {}",
              kFeatureKindNames[static_cast<size_t>(first)], kFeatureKindNames[static_cast<size_t>(second)]),
       column_remedy(name, kFeatureKindNames[static_cast<size_t>(first)]));
}

std::string column_remedy(std::string_view name, std::string_view kind) {
  return format("give --column '{}={}'", replaced(printable_line(name), {{"'", "'\\''"}}), kind);
}

}  // namespace pbtool
