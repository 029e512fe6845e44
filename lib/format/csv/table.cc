#include "format/csv/table.h"

#include <algorithm>
#include <set>

#include "base/format.h"
#include "base/quote.h"
#include "base/utf8.h"
#include "format/brief.h"
#include "format/json/lexer.h"

namespace pbtool {
namespace {

constexpr std::string_view kDelimiters = ",;\t|";
constexpr const char* kTitleRemedy = "the first row must name the columns, so take out any title above it";

// Finds where a row ends without taking it apart, which is then left to any thread.
class RowFinder {
 public:
  explicit RowFinder(CsvDialect dialect) : dialect_(dialect) {}

  // The frame's payload is the row without its line end. The rules are those of Framer::next().
  std::optional<Frame> next(std::string_view window, bool complete) {
    for (; at_ < window.size(); ++at_) {
      const char c = window[at_];
      if (state_ == kQuoted) {
        state_ = c == '"' ? kCellStart : kQuoted;  // where another quote opens it again
      } else if (c == '\n' || c == '\r') {
        if (c == '\r' && at_ + 1 == window.size() && !complete) return std::nullopt;
        return finish(window, window.substr(at_).starts_with("\r\n") ? 2 : 1);
      } else if (c == dialect_.delimiter) {
        state_ = kCellStart;
      } else if (state_ == kCellStart && !(c == ' ' && dialect_.has_padding)) {
        state_ = c == '"' ? kQuoted : kPlain;
      }
    }
    return complete && !window.empty() ? finish(window, 0) : std::nullopt;
  }

 private:
  std::optional<Frame> finish(std::string_view window, size_t line_end) {
    const std::string_view row = window.substr(0, std::exchange(at_, 0));
    state_ = kCellStart;
    return Frame{.size = row.size() + line_end, .payload = row, .is_record = !is_empty(row)};
  }

  // A record with no values is written as "" and then bare delimiters, which no spreadsheet does.
  bool is_empty(std::string_view row) const {
    if (row.starts_with("\"\"") && row.find_first_not_of(dialect_.delimiter, 2) == std::string_view::npos)
      return false;
    const auto is_filling = [this](char c) { return c == dialect_.delimiter || c == ' ' || c == '"'; };
    if (!std::all_of(row.begin(), row.end(), is_filling)) return false;
    const std::vector<std::string_view> cells = split(row, dialect_.delimiter);
    return std::all_of(cells.begin(), cells.end(),
                       [](std::string_view cell) { return trim(cell).empty() || trim(cell) == "\"\""; });
  }

  CsvDialect dialect_;
  enum State : uint8_t { kCellStart, kPlain, kQuoted } state_ = kCellStart;
  size_t at_ = 0;
};

// The first rows, as one dialect reads them.
struct Trial {
  CsvDialect dialect;
  std::string_view header = {};
  size_t header_end = 0;
  std::vector<size_t> widths = {};  // 0 for a row that it cannot read

  size_t width() const { return widths.empty() ? 0 : widths[0]; }
  bool is_even(size_t from) const {
    return std::all_of(widths.begin() + static_cast<ptrdiff_t>(std::min(from, widths.size())), widths.end(),
                       [&](size_t each) { return each == widths[from]; });
  }
  auto rank() const { return std::tuple(width() > 1, width() > 1 && is_even(0), width()); }
};

// A header that is typed as `a, b, c` says that such spaces are padding.
bool is_padded(std::string_view text, char delimiter) {
  const std::vector<std::string_view> cells = split(text.substr(0, text.find_first_of("\r\n")), delimiter);
  return cells.size() > 1 && std::all_of(cells.begin() + 1, cells.end(),
                                         [](std::string_view cell) { return cell.starts_with(' '); });
}

std::optional<Trial> try_delimiter(std::string_view text, size_t start, bool complete, char delimiter) {
  constexpr size_t kRows = 4;
  Trial trial = {{delimiter, is_padded(trim(text.substr(start)), delimiter)}};
  RowFinder finder(trial.dialect);
  CsvCellReader cells(trial.dialect);
  while (trial.widths.size() < kRows) {
    const std::optional<Frame> row = finder.next(text.substr(start), complete);
    if (!row) return complete ? std::optional(trial) : std::nullopt;
    start += row->size;
    if (!row->is_record) continue;
    if (trial.widths.empty()) std::tie(trial.header, trial.header_end) = std::pair(row->payload, start);
    try {
      trial.widths.push_back(cells.read(row->payload).size());
    } catch (const Error&) {
      trial.widths.push_back(0);
    }
  }
  return trial;
}

void take_names(CsvHeader& header, std::string_view row, Warnings& warnings) {
  CsvCellReader cells(header.dialect);
  std::set<std::string_view> seen;
  bool has_number = false;
  for (const CsvCell& cell : cells.read(checked_text(row))) {
    const std::string_view name = trim(cell.text);
    if (!name.empty() && !seen.insert(name).second)
      fail(format("the header has two columns called {}", excerpt(name)), kTitleRemedy);
    // A data frame without names numbers its columns from 0.
    has_number = has_number || (is_json_number(name) && name != std::to_string(header.names.size()));
    header.names.emplace_back(name);
  }
  if (has_number)
    warnings.add({}, {.cause = "the first row is taken for the names of the columns, but it holds a number",
                      .remedy = "if it is data, put a header above it",
                      .line = header.line});
}

class CsvSplitter final : public Framer {
 public:
  explicit CsvSplitter(const CsvHeader& header) : header_(header), rows_(header.dialect) {}

  std::optional<Frame> next(std::string_view window, bool complete) override {
    if (!std::exchange(has_started_, true) && header_.end != 0)
      return Frame{.size = header_.end, .is_record = false};
    std::optional<Frame> row = rows_.next(window, complete);
    if (row && row->is_record && repeats_header(without_byte_order_mark(row->payload))) {
      row->is_record = false;
      row->warning = "this row repeats the header, as when files are joined, so it is left out";
    }
    return row;
  }

 private:
  bool repeats_header(std::string_view row) const {
    if (header_.names.size() < 2 || !row.substr(row.starts_with('"') ? 1 : 0).starts_with(header_.names[0]) ||
        row.find(header_.names.back()) == std::string_view::npos)
      return false;
    try {
      CsvCellReader reader(header_.dialect);
      const std::vector<CsvCell>& cells = reader.read(row);
      return std::equal(cells.begin(), cells.end(), header_.names.begin(), header_.names.end(),
                        [](const CsvCell& cell, const std::string& name) { return trim(cell.text) == name; });
    } catch (const Error&) {
      return false;
    }
  }

  const CsvHeader& header_;
  RowFinder rows_;
  bool has_started_ = false;
};

}  // namespace

bool starts_as_csv(std::string_view text) {
  text = trim(without_byte_order_mark(text));
  const std::string_view line = trim(text.substr(0, text.find_first_of("\r\n")));
  return line.find_first_of(",;\t") != std::string_view::npos &&
         line.find_first_of(":{<#") == std::string_view::npos && !line.starts_with('[');
}

std::optional<CsvHeader> read_csv_header(std::string_view text, bool complete, Warnings& warnings) {
  size_t start = text.size() - without_byte_order_mark(text).size();
  std::string_view delimiters = kDelimiters;
  // Excel takes its delimiter from a first line such as sep=;
  if (text.substr(start).starts_with("sep=") && text.find_first_of("\r\n", start) == start + 5) {
    delimiters = text.substr(start + 4, 1);
    start += 5;
  }
  std::vector<Trial> trials;
  for (const char delimiter : delimiters) {
    const std::optional<Trial> trial = try_delimiter(text, start, complete, delimiter);
    if (!trial) return std::nullopt;
    trials.push_back(*trial);
  }
  const Trial& best = *std::max_element(trials.begin(), trials.end(),
                                        [](const Trial& a, const Trial& b) { return a.rank() < b.rank(); });
  if (best.widths.empty()) return CsvHeader{best.dialect, {}, text.size()};
  CsvHeader header = {
      best.dialect, {}, best.header_end, 1 + count_line_feeds({text.data(), best.header.data()})};
  try {
    for (const Trial& trial : trials) {
      if (best.width() == 1 && trial.widths.size() > 2 && trial.widths[1] > 1 && trial.is_even(1))
        fail(format("the first row has one cell, but those below it have {}", trial.widths[1]),
             format("{}; if there is only one column, put its cells in quotes", kTitleRemedy));
    }
    take_names(header, best.header, warnings);
  } catch (Error& error) {
    error.diagnostic().line = header.line;
    throw;
  }
  return header;
}

std::unique_ptr<Framer> make_csv_splitter(const CsvHeader& header) {
  return std::make_unique<CsvSplitter>(header);
}

std::span<const CsvCell> CsvRowReader::read(std::string_view row) {
  const std::vector<CsvCell>& cells = cells_.read(checked_text(row));
  const std::vector<std::string>& names = header_.names;
  const auto refuse = [](std::string cause, std::string remedy) {
    throw Error({.cause = std::move(cause), .remedy = std::move(remedy), .line = 1, .column = 1});
  };
  for (size_t column = 0; column < std::max(cells.size(), names.size()); ++column) {
    const bool has_name = column < names.size() && !names[column].empty();
    const bool has_value = column < cells.size() && !trim(cells[column].text).empty();
    if (has_name ? column >= cells.size() : has_value && column >= names.size())
      refuse(format("this row has {}, but the header has {}", count_of(cells.size(), "cell"), names.size()),
             format("a cell with {} in it needs quotes, and {}", quote({&header_.dialect.delimiter, 1}),
                    kTitleRemedy));
    if (has_value && !has_name)
      refuse(format("column {} has a value here, but no name in the header", column + 1),
             column == 0 ? "name it, or have pandas leave its index out with index=False" : kTitleRemedy);
    if (has_value && cells[column].text.find(kBriefOpening) != std::string_view::npos)
      refuse(kCutByBrief, kBriefRemedy);
  }
  return std::span(cells).first(std::min(cells.size(), names.size()));
}

}  // namespace pbtool
