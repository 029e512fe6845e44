#include "explore/summary_report.h"

#include <algorithm>

#include "base/color.h"
#include "base/format.h"
#include "base/quote.h"
#include "explore/bar.h"
#include "explore/chart.h"
#include "format/brief.h"
#include "format/json/bytes.h"
#include "io/text_encoding.h"

namespace pbtool {
namespace {

constexpr size_t kBins = 12;

bool is_text(const Field& field) { return field.wire_type == WireType::kLen; }

// Numbers come before NaN, and that before strings.
auto order_of(const CountedValue& value) {
  const long double number = is_text(*value.field) ? 0 : number_of(*value.field, value.bits);
  return std::tuple(is_text(*value.field), std::isnan(number), std::isnan(number) ? 0 : number, value.text,
                    value.bits, value.field->kind);
}

// What the kinds of a row come to together.
struct RowFacts {
  RowFacts(const SummaryRow& row, size_t wanted) {
    for (const ValueCounts& kind : row.kinds) {
      has_values = has_values || kind.field().message == nullptr;
      distinct += kind.distinct();
      is_exact = is_exact && kind.is_exact();
      const std::vector<CountedValue> values = kind.values();
      top.insert(top.end(), values.begin(), values.end());
      if (!is_number(kind.field())) continue;
      if (lowest == nullptr || kind.totals().min < totals.min) lowest = &kind.field();
      if (highest == nullptr || kind.totals().max > totals.max) highest = &kind.field();
      totals.add(kind.totals());
    }
    distinct = std::min(distinct, row.presence.values);
    const auto end = top.begin() + static_cast<ptrdiff_t>(std::min(wanted, top.size()));
    std::partial_sort(top.begin(), end, top.end(), [](const CountedValue& a, const CountedValue& b) {
      return a.count != b.count ? a.count > b.count : order_of(a) < order_of(b);
    });
    top.erase(end, top.end());
  }

  bool has_numbers() const { return lowest != nullptr; }
  double mean() const { return static_cast<double>(totals.sum / static_cast<long double>(totals.finite)); }

  bool has_values = false;  // that are no messages
  uint64_t distinct = 0;
  bool is_exact = true;
  std::vector<CountedValue> top;
  NumberTotals totals;
  const Field* lowest = nullptr;  // the fields of the least and the greatest number
  const Field* highest = nullptr;
};

std::string number_json(const Field& field, long double number) {
  char digits[kNumberRoom];
  if (!std::isfinite(number))
    return std::isnan(number) ? R"("NaN")" : number > 0 ? R"("Infinity")" : R"("-Infinity")";
  if (field.domain == Domain::kFloat) return {digits, write_shortest(digits, static_cast<float>(number))};
  if (field.domain == Domain::kDouble) return {digits, write_shortest(digits, static_cast<double>(number))};
  return number < 0 ? std::to_string(static_cast<int64_t>(number))
                    : std::to_string(static_cast<uint64_t>(number));
}

std::string value_json(const CountedValue& value, BytesSpelling bytes) {
  const Field& field = *value.field;
  if (is_number(field)) return number_json(field, number_of(field, value.bits));
  if (!is_text(field)) {
    const std::string name = scalar_text(field, {"", value.bits});
    return field.domain == Domain::kEnum && is_word(name[0]) && !is_digit(name[0]) ? json_string(name) : name;
  }
  Buffer out;
  if (value.text.size() == value.bits) {
    append_json_bytes(out, value.text,
                      field.domain == Domain::kString ? BytesSpelling::kUtf8
                      : hex_id_size(field) != 0       ? BytesSpelling::kHex
                                                      : bytes);
  } else if (is_plain_text(value.text)) {
    append_cut_value(out, value.bits, value.text);
  } else {
    Buffer start;
    append_hex(start, value.text.substr(0, kBriefStart / 2));
    append_cut_value(out, value.bits, start.view());
  }
  return std::string(out.view());
}

std::string number_text(const Field& field, long double number) {
  return is_real(field) ? figure(static_cast<double>(number)) : number_json(field, number);
}

std::string value_text(const CountedValue& value, size_t room) {
  const Field& field = *value.field;
  if (!is_text(field)) return scalar_text(field, {"", value.bits});
  if (hex_id_size(field) != 0) return shortened(shown_text(field, Value::of(value.text)), room);
  return is_plain_text(value.text) ? shortened(quote(value.text), room)
                                   : format("{} of binary", size_text(value.bits));
}

// Any count above 0 shows.
std::string sparkline(std::span<const uint64_t> counts) {
  constexpr const char* kLevels[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto most = static_cast<double>(counts.empty() ? 0 : *std::max_element(counts.begin(), counts.end()));
  std::string line;
  for (size_t bin = 0; bin < kBins; ++bin) {
    const double share = bin < counts.size() && most != 0 ? static_cast<double>(counts[bin]) / most : 0;
    line += kLevels[share == 0 ? 0 : std::max<int64_t>(1, std::lround(8 * share))];
  }
  return line;
}

// Numbers go from the least to the greatest, and other values from the commonest on.
std::string histogram(const SummaryRow& row, const RowFacts& facts) {
  std::vector<uint64_t> bins;
  std::vector<std::pair<double, uint64_t>> numbers;
  for (const ValueCounts& kind : row.kinds) {
    for (const auto& each : is_number(kind.field()) ? kind.weighted_numbers() : decltype(numbers)()) {
      if (std::isfinite(each.first)) numbers.push_back(each);
    }
  }
  if (numbers.empty()) {
    for (const CountedValue& value : facts.top) bins.push_back(value.count);
    return sparkline(bins);
  }
  const auto [least, greatest] = std::minmax_element(numbers.begin(), numbers.end());
  const long double low = std::isfinite(facts.totals.min) ? facts.totals.min : least->first;
  const long double range = (std::isfinite(facts.totals.max) ? facts.totals.max : greatest->first) - low;
  // Each bin takes as many integers as the next, or they would look like a comb.
  const bool is_whole = !is_real(*facts.lowest) && !is_real(*facts.highest);
  const long double width = is_whole ? std::ceil((range + 1) / kBins) : range / kBins;
  bins.resize(kBins);
  for (const auto& [number, weight] : numbers)
    bins[width == 0 ? 0
                    : static_cast<size_t>(std::clamp<long double>((number - low) / width, 0, kBins - 1))] +=
        weight;
  return sparkline(bins);
}

std::string share_text(uint64_t part, uint64_t whole) {
  const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
  return percent < 1 ? "<1%" : percent > 99 && part != whole ? ">99%" : format("{:.0f}%", percent);
}

std::string description(const SummaryRow& row, const RowFacts& facts, size_t room) {
  std::vector<std::string> parts;
  if (row.kind() == "mixed") {
    std::vector<std::string> kinds;
    for (const ValueCounts& kind : row.kinds) kinds.emplace_back(facts_of(kind.field().kind).name);
    parts.push_back(join(kinds, " and "));
  }
  const NumberTotals& totals = facts.totals;
  if (facts.has_numbers() && (facts.distinct > 1 || totals.nan != 0)) {
    if (totals.has_bounds())
      parts.push_back(format("{} to {}", number_text(*facts.lowest, totals.min),
                             number_text(*facts.highest, totals.max)));
    if (totals.finite != 0 && totals.min != totals.max) parts.push_back("mean " + figure(facts.mean()));
    if (totals.nan != 0) parts.push_back(format("{} NaN", totals.nan));
    return join(parts, ", ");
  }
  if (facts.top.empty()) return {};
  if (facts.distinct == 1) return "always " + value_text(facts.top[0], room - 7);
  if (facts.top[0].count == 1 || (!facts.is_exact && facts.top[0].count * 1000 < row.presence.values))
    return "such as " + value_text(facts.top[0], room - 8);
  size_t used = 0;
  for (const CountedValue& value : facts.top) {
    const std::string part = format("{} {}", value_text(value, std::min<size_t>(room - 5, 30)),
                                    share_text(value.count, row.presence.values));
    used += count_characters(part) + 2;
    if (used > room + 2 && !parts.empty()) break;
    parts.push_back(part);
  }
  return join(parts, ", ");
}

std::string top_lines(const SummaryRow& row, const RowFacts& facts, const SummaryStyle& style) {
  std::string text;
  const std::span<const CountedValue> top = std::span(facts.top).first(std::min(style.top, facts.top.size()));
  for (const CountedValue& value : top) {
    const std::string drawn =
        bar(static_cast<double>(value.count) / static_cast<double>(top[0].count), kBins);
    const std::string count =
        format("{}{:>{}} {:>4}", facts.is_exact ? "" : "~", value.count, std::to_string(top[0].count).size(),
               share_text(value.count, row.presence.values));
    text += format("    {} {} {}\n", count, style.color ? colored(Color::kCyan, drawn) : drawn,
                   value_text(value, std::max<size_t>(
                                         style.width - std::min(style.width, count.size() + kBins + 6), 16)));
  }
  return text;
}

}  // namespace

std::string summary_as_json(const Summary& summary, const SummaryStyle& style) {
  std::string text;
  for (const SummaryRow* row : summary.rows()) {
    const RowFacts facts(*row, style.top);
    const Presence& presence = row->presence;
    const auto length = [&](uint64_t value) {
      return presence.records == 0 ? "null" : std::to_string(value);
    };
    text += format(
        R"({{"path":{},"kind":"{}","records":{},"missing":{},"values":{},"min_length":{},"max_length":{})",
        json_string(row->path), row->kind(), presence.records, summary.records() - presence.records,
        presence.values, length(presence.min_length), length(presence.max_length));
    if (const NumberTotals& totals = facts.totals; facts.has_numbers())
      text += format(R"(,"min":{},"max":{},"mean":{},"nan":{})",
                     totals.has_bounds() ? number_json(*facts.lowest, totals.min) : "null",
                     totals.has_bounds() ? number_json(*facts.highest, totals.max) : "null",
                     totals.finite != 0 ? number_json(stand_in(Kind::kDouble), facts.mean()) : "null",
                     totals.nan);
    std::vector<std::string> top;
    for (const CountedValue& value : facts.top)
      top.push_back(format(R"({{"value":{},"count":{}}})", value_json(value, style.bytes), value.count));
    if (facts.has_values || row->kinds.empty())
      text +=
          format(R"(,"distinct":{},"top":[{}],"exact":{})", facts.distinct, join(top, ","), facts.is_exact);
    text += "}\n";
  }
  return text;
}

std::string summary_as_table(const Summary& summary, const SummaryStyle& style) {
  std::string text = format("{}{}\n", count_of(summary.records(), "record"),
                            summary.type().empty() ? "" : " of " + printable_line(summary.type()));
  const std::vector<const SummaryRow*> rows = summary.rows();
  if (rows.empty()) return text;
  using Cells = std::array<std::string, 5>;
  std::vector<Cells> table = {{"path", "kind", "missing", "length", "distinct"}};
  std::vector<RowFacts> facts;
  for (const SummaryRow* row : rows) {
    const RowFacts& own = facts.emplace_back(*row, std::max(style.top, kBins));
    const Presence& presence = row->presence;
    const uint64_t missing = summary.records() - presence.records;
    table.push_back({printable_line(row->path), std::string(row->kind()),
                     missing == 0 ? "-" : std::to_string(missing),
                     presence.records == 0 ? "-"
                     : presence.min_length == presence.max_length
                         ? std::to_string(presence.min_length)
                         : format("{}-{}", presence.min_length, presence.max_length),
                     own.has_values ? format("{}{}", own.is_exact ? "" : "~", own.distinct) : "-"});
  }
  // A path that is too long for its column gets a line of its own.
  std::array<size_t, 5> widths = {};
  for (const Cells& cells : table) {
    for (size_t column = 0; column < widths.size(); ++column) {
      if (const size_t size = count_characters(cells[column]);
          column != 0 || size <= std::max<size_t>(style.width, 84) - 66)
        widths[column] = std::max(widths[column], size);
    }
  }
  const size_t used = widths[0] + widths[1] + widths[2] + widths[3] + widths[4] + kBins + 12;
  const size_t room = std::max<size_t>(style.width - std::min(style.width, used), 24);
  const auto paint = [&](Color color, bool is_due, const std::string& part) {
    return style.color && is_due ? colored(color, part) : part;
  };
  const auto start = [&](const Cells& cells, bool is_row) {
    const size_t size = count_characters(cells[0]);
    return format("{}{}{:{}}  {}  {}  {:>{}}  {:>{}}  ", cells[0], size > widths[0] ? "\n" : "", "",
                  size > widths[0] ? widths[0] : widths[0] - size,
                  paint(Color::kYellow, cells[1] == "mixed", format("{:{}}", cells[1], widths[1])),
                  paint(Color::kYellow, is_row && cells[2] != "-", format("{:>{}}", cells[2], widths[2])),
                  cells[3], widths[3], cells[4], widths[4]);
  };
  text += '\n' +
          paint(Color::kBold, true, start(table[0], false) + format("{:{}}  values", "histogram", kBins)) +
          '\n';
  for (size_t index = 0; index < rows.size(); ++index) {
    const std::string line = start(table[index + 1], true) +
                             paint(Color::kCyan, true, histogram(*rows[index], facts[index])) + "  " +
                             description(*rows[index], facts[index], room);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    if (style.lists_top) text += top_lines(*rows[index], facts[index], style);
  }
  return text;
}

}  // namespace pbtool
