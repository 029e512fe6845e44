// Curves in Braille dots and histograms in bars.
#include <algorithm>
#include <cmath>

#include "base/color.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/utf8.h"
#include "explore/bar.h"
#include "explore/drawing.h"

namespace pbtool {
namespace {

constexpr Color kColors[] = {Color::kCyan,    Color::kYellow, Color::kGreen,
                             Color::kMagenta, Color::kBlue,   Color::kRed};
constexpr std::string_view kMarks =
    "*+ox#@abcdefghijklmnpqrstuvwyz";  // which tell runs apart where colour cannot
constexpr size_t kRows = 12;

std::string painted(const ChartStyle& style, Color color, const std::string& text) {
  return style.color ? colored(color, text) : text;
}

// Each cell is two dots wide and four high. The last series to touch a cell gives it its colour.
class Canvas {
 public:
  explicit Canvas(size_t columns) : columns_(columns), cells_(columns * kRows) {}

  struct Dot {
    int x;
    int y;
  };
  Dot dot_at(double x, double y) const {
    return {static_cast<int>(std::lround(x * static_cast<double>(2 * columns_ - 1))),
            static_cast<int>(std::lround((1 - y) * (4 * kRows - 1)))};
  }

  void line(Dot from, Dot to, size_t series) {
    constexpr uint8_t kBits[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    const int steps = std::max({std::abs(to.x - from.x), std::abs(to.y - from.y), 1});
    for (int step = 0; step <= steps; ++step) {
      const int x = (2 * (from.x * (steps - step) + to.x * step) + steps) / (2 * steps);
      const int y = (2 * (from.y * (steps - step) + to.y * step) + steps) / (2 * steps);
      Cell& cell = cells_[y / 4 * columns_ + x / 2];
      cell.dots |= kBits[y % 4][x % 2];
      cell.series = series;
    }
  }

  std::string row(size_t row, const ChartStyle& style, bool uses_marks) const {
    std::string text;
    for (const Cell& cell : std::span(cells_).subspan(row * columns_, columns_)) {
      char dots[4];
      const std::string shape = uses_marks ? std::string(1, kMarks[cell.series % kMarks.size()])
                                           : std::string(dots, write_character(dots, 0x2800 + cell.dots));
      text += cell.dots == 0 ? " " : painted(style, kColors[cell.series % std::size(kColors)], shape);
    }
    return text.substr(0, text.find_last_not_of(' ') + 1);
  }

 private:
  struct Cell {
    uint8_t dots = 0;
    size_t series = 0;
  };

  size_t columns_;
  std::vector<Cell> cells_;
};

// The axis and the line of its labels. A value that cannot be drawn is a ! on the axis.
std::string bottom_axis(const Panel& panel, const Axis& x, const Axis& y, const Canvas& canvas, size_t margin,
                        size_t columns, const ChartStyle& style) {
  std::vector<std::string> cells(columns, "─");
  std::string labels;
  for (const Axis::Tick& tick : x.ticks(columns / 12, true)) {
    const auto column = static_cast<size_t>(canvas.dot_at(tick.place, 0).x / 2);
    const size_t start = std::min(margin + 2 + column - std::min(tick.label.size() / 2, margin),
                                  margin + 2 + columns - tick.label.size());
    if (start <= labels.size()) continue;
    cells[column] = "┬";
    labels.resize(start, ' ');
    labels += tick.label;
  }
  for (const Series& series : panel.series) {
    for (const Point& point : series.points) {
      if (!y.can_show(point.y))
        cells[canvas.dot_at(x.place(static_cast<double>(point.x)), 0).x / 2] =
            painted(style, Color::kRed, "!");
    }
  }
  return format("{:{}} └{}\n{}\n", "", margin, join(cells, ""), labels);
}

std::string draw_curves(const Panel& panel, const ChartStyle& style) {
  const Axis x = x_axis(panel);
  const Axis y = y_axis(panel, style.is_log);
  const std::vector<Axis::Tick> ticks = has_values(panel, y) ? y.ticks(kRows / 2) : std::vector<Axis::Tick>();
  size_t margin = 1;
  for (const Axis::Tick& tick : ticks) margin = std::max(margin, tick.label.size());
  const size_t columns = std::max<size_t>(style.width - std::min(style.width, margin + 3), 26);
  Canvas canvas(columns);
  for (size_t index = 0; index < panel.series.size(); ++index) {
    for_each_stroke(panel.series[index], y, [&](const Point& from, const Point& to) {
      const auto dot = [&](const Point& point) {
        return canvas.dot_at(x.place(static_cast<double>(point.x)), y.place(point.y));
      };
      canvas.line(dot(from), dot(to), index);
    });
  }
  std::vector<std::string> labels(kRows);
  for (const Axis::Tick& tick : ticks) labels[canvas.dot_at(0, tick.place).y / 4] = tick.label;
  const bool uses_marks = panel.series.size() > (style.color ? std::size(kColors) : 1);
  std::string text = format("{}{}\n", painted(style, Color::kBold, printable_line(panel.title)),
                            painted(style, Color::kFaint, " by " + panel.x_label));
  for (size_t row = 0; row < kRows && !ticks.empty(); ++row)
    text += format("{:>{}} {}{}\n", labels[row], margin, labels[row].empty() ? "│" : "┤",
                   canvas.row(row, style, uses_marks));
  text += bottom_axis(panel, x, y, canvas, margin, columns, style);
  for (size_t index = 0; index < panel.series.size(); ++index) {
    const Series& series = panel.series[index];
    const std::string key = painted(style, kColors[index % std::size(kColors)],
                                    uses_marks ? std::string(1, kMarks[index % kMarks.size()]) : "●");
    const std::string summary = curve_summary(series, panel, y);
    const bool fits = count_characters(series.run) + summary.size() + 6 <= style.width;
    text += format(
        "  {}{}\n",
        series.run.empty() ? "" : format("{} {}:{}", key, printable_line(series.run), fits ? " " : "\n    "),
        summary);
  }
  return text;
}

std::string draw_bars(const Panel& given, const ChartStyle& style) {
  const Panel panel = with_shared_buckets(given, most_buckets_in_terminal(given));
  const Axis y = y_axis(panel, style.is_log);
  const std::vector<Bucket>& buckets = panel.series.front().buckets;
  const auto count_text = [](double count) {
    return figure(count >= 10 ? std::round(count) : std::round(count * 100) / 100);
  };
  size_t edge_width = buckets.empty() || !buckets.front().is_open_below ? 3 : 4;
  size_t count_width = 0;
  for (const Series& series : panel.series) {
    for (const Bucket& bucket : series.buckets) {
      edge_width = std::max({edge_width, figure(bucket.low, bucket.high - bucket.low).size(),
                             figure(bucket.high, bucket.high - bucket.low).size()});
      count_width = std::max(count_width, count_text(bucket.count).size());
    }
  }
  const size_t used = 2 * edge_width + count_width + 10;
  const bool has_keys = panel.series.size() > 1;
  const auto key = [&](size_t index) {
    return painted(style, kColors[index % std::size(kColors)], std::string(1, kMarks[index % kMarks.size()]));
  };
  std::string text = painted(style, Color::kBold, printable_line(panel.title)) + '\n';
  if (buckets.empty()) text += "  no values\n";
  for (size_t row = 0; row < buckets.size(); ++row) {
    const double apart = buckets[row].high - buckets[row].low;
    for (size_t index = 0; index < panel.series.size(); ++index) {
      const double count = panel.series[index].buckets[row].count;
      const std::string drawn(trim(bar(y.can_show(count) ? y.place(count) : 0,
                                       std::max<size_t>(style.width - std::min(style.width, used), 8))));
      const std::string range = format("{:>{}} to {:>{}}", figure(buckets[row].true_low(), apart), edge_width,
                                       figure(buckets[row].true_high(), apart), edge_width);
      text += format("{:{}} {}{:>{}} │{}\n", index == 0 ? range : "", range.size(),
                     has_keys ? key(index) + " " : " ", count_text(count), count_width,
                     painted(style, kColors[index % std::size(kColors)], drawn));
    }
  }
  for (size_t index = 0; has_keys && index < panel.series.size(); ++index)
    text += format("  {} {}\n", key(index), printable_line(panel.series[index].run));
  return text;
}

}  // namespace

std::string draw_in_terminal(std::span<const Panel> panels, const ChartStyle& style) {
  std::vector<std::string> drawings;
  for (const Panel& panel : panels)
    drawings.push_back(panel.is_histogram() ? draw_bars(panel, style) : draw_curves(panel, style));
  return join(drawings, "\n");
}

}  // namespace pbtool
