// Panels in a grid, each with its axes and legend.
#include <algorithm>
#include <cmath>
#include <utility>

#include "base/format.h"
#include "base/quote.h"
#include "base/utf8.h"
#include "base/xml.h"
#include "explore/drawing.h"

namespace pbtool {
namespace {

// Okabe and Ito's colours, then some of Paul Tol's, which stay apart for colour-blind readers.
constexpr std::string_view kInks[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
                                      "#332288", "#999933", "#882255", "#000000", "#44aa99", "#999999"};

constexpr double kPanelWidth = 600;
constexpr double kLeft = 84, kTop = 40, kWidth = 490, kHeight = 240;  // of the plot in its panel
constexpr double kLegendTop = kTop + kHeight + 58, kLegendLine = 18;
constexpr size_t kMostCharacters = 88;  // in a line as wide as a panel

double x_at(double place) { return kLeft + place * kWidth; }
double y_at(double place) { return kTop + (1 - place) * kHeight; }

std::string text_at(double x, double y, std::string_view attributes, std::string_view text) {
  return format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes, xml_text(text));
}

std::string draw_axes(const Panel& panel, const Axis& x, const Axis& y, bool is_log) {
  std::string svg;
  for (const Axis::Tick& tick : has_values(panel, y) ? y.ticks(7) : std::vector<Axis::Tick>()) {
    svg += format("<path d=\"M{} {:.1f}h{}\" stroke=\"#e4e4e4\"/>\n", kLeft, y_at(tick.place), kWidth);
    svg +=
        text_at(kLeft - 8, y_at(tick.place) + 4,
                format(R"(text-anchor="end" font-size="{}")", std::min<size_t>(12, 90 / tick.label.size())),
                tick.label);
  }
  for (const Axis::Tick& tick : x.ticks(7, !panel.is_histogram())) {
    svg += format("<path d=\"M{:.1f} {}v5\" stroke=\"#555\"/>\n", x_at(tick.place), y_at(0));
    svg += text_at(x_at(tick.place), y_at(0) + 18, R"(text-anchor="middle")", tick.label);
  }
  svg += format("<path d=\"M{} {}v{}h{}\" fill=\"none\" stroke=\"#555\"/>\n", kLeft, kTop, kHeight, kWidth);
  svg += text_at(kLeft, kTop - 16, R"(font-size="14" font-weight="bold")",
                 shortened(panel.title, count_characters(panel.title) == panel.title.size() ? 58 : 34));
  svg += text_at(x_at(0.5), y_at(0) + 36, R"(text-anchor="middle")",
                 panel.is_histogram() ? "value" : panel.x_label);
  return svg +
         text_at(-y_at(0.5), 18, "text-anchor=\"middle\" transform=\"rotate(-90)\"",
                 format("{}{}", panel.is_histogram() ? "count" : "value", is_log ? " (log scale)" : ""));
}

// A curve is a little wider than those `above` it, so that it shows where they coincide.
// Within one column of pixels only the points that reach further than those before them are kept, so the size
// of the picture hardly grows with the data and no spike is lost.
std::string draw_curve(const Series& series, const Axis& x, const Axis& y, std::string_view color,
                       size_t above) {
  std::string path;
  double column = 0;
  double least = 0;
  double most = 0;
  std::string held;
  for_each_stroke(series, y, [&](const Point& from, const Point& to) {
    const double at_x = x_at(x.place(static_cast<double>(to.x)));
    const double at_y = y_at(y.place(to.y));
    const bool starts = &from == &to;
    const bool is_new_column = starts || std::floor(at_x) != column;
    const std::string step = format("{}{:.1f} {:.1f}{}", starts ? "M" : "L", at_x, at_y, starts ? "h0" : "");
    if (!is_new_column && at_y > least - 0.5 && at_y < most + 0.5) return void(held = step);
    path += (is_new_column ? held : "") + step;
    held.clear();
    column = std::floor(at_x);
    least = is_new_column ? at_y : std::min(least, at_y);
    most = is_new_column ? at_y : std::max(most, at_y);
  });
  std::string svg = format(
      "<path d=\"{}{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\" stroke-linecap=\"round\" "
      "stroke-linejoin=\"round\"/>\n",
      path, held, color, 1.5 + std::min(0.9 * static_cast<double>(above), 1.8));
  double last_cross = -1;
  double last_dot = -1;
  for (const Point& point : series.points) {
    const double at_x = std::round(x_at(x.place(static_cast<double>(point.x))));
    const bool is_alone = (&point == &series.points.front() || !y.can_show((&point)[-1].y)) &&
                          (&point == &series.points.back() || !y.can_show((&point)[1].y));
    if (is_alone && y.can_show(point.y) && std::exchange(last_dot, at_x) != at_x)
      svg += format("<circle cx=\"{}\" cy=\"{:.1f}\" r=\"3\" fill=\"{}\"/>\n", at_x, y_at(y.place(point.y)),
                    color);
    if (y.can_show(point.y) || std::abs(at_x - last_cross) < 4) continue;
    svg += format("<path d=\"M{} {}l7 7m0 -7l-7 7\" stroke=\"{}\" stroke-width=\"1.5\"/>\n", at_x - 3.5,
                  kTop - 10, color);
    last_cross = at_x;
  }
  return svg;
}

std::string draw_buckets(const Series& series, const Axis& x, const Axis& y, std::string_view color,
                         bool is_alone) {
  std::string svg = format("<g fill=\"{}\" fill-opacity=\"{}\" stroke=\"white\" stroke-width=\"0.5\">\n",
                           color, is_alone ? 0.9 : 0.5);
  for (const Bucket& bucket : series.buckets) {
    if (!y.can_show(bucket.count) || bucket.count <= 0) continue;
    const double left = x_at(x.place(bucket.low));
    const double height = std::max(y.place(bucket.count) * kHeight, 1.0);
    svg += format(
        "<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\"><title>{} to {}: "
        "{}</title></rect>\n",
        left, y_at(0) - height, std::max(x_at(x.place(bucket.high)) - left, 2.0), height,
        figure(bucket.true_low()), figure(bucket.true_high()), figure(bucket.count));
  }
  return svg + "</g>\n";
}

std::string draw_panel(const Panel& panel, bool is_log) {
  const Axis x = x_axis(panel);
  Axis y = y_axis(panel, is_log);
  y.widen(0.04);
  std::string svg = draw_axes(panel, x, y, is_log);
  for (size_t index = 0; index < panel.series.size(); ++index) {
    const Series& series = panel.series[index];
    const std::string_view color = kInks[index % std::size(kInks)];
    svg += panel.is_histogram() ? draw_buckets(series, x, y, color, panel.series.size() == 1)
                                : draw_curve(series, x, y, color, panel.series.size() - 1 - index);
    double total = 0;
    for (const Bucket& bucket : series.buckets) total += bucket.count;
    const std::string summary = panel.is_histogram()
                                    ? format("{} in all", figure(std::round(total * 100) / 100))
                                    : curve_summary(series, panel, y);
    const double line = kLegendTop + kLegendLine * static_cast<double>(index);
    svg += format("<rect x=\"{}\" y=\"{}\" width=\"12\" height=\"8\" fill=\"{}\"/>\n", kLeft - 40, line - 8,
                  color);
    const std::string run = shortened(
        series.run, std::max<size_t>(kMostCharacters - std::min(summary.size(), kMostCharacters), 16));
    svg += text_at(kLeft - 22, line, R"(font-size="11")",
                   run.empty() ? summary : format("{}: {}", run, summary));
  }
  return svg;
}

}  // namespace

std::string draw_as_svg(std::span<const Panel> panels, bool is_log) {
  constexpr size_t kMostBuckets = 60;
  const size_t columns = std::min<size_t>(panels.size(), 2);
  size_t most_series = 1;
  for (const Panel& panel : panels) most_series = std::max(most_series, panel.series.size());
  const double panel_height = kLegendTop + kLegendLine * static_cast<double>(most_series);
  const size_t rows = (panels.size() + columns - 1) / columns;
  std::string svg = format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
      "font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n<rect width=\"100%\" height=\"100%\" "
      "fill=\"white\"/>\n",
      kPanelWidth * static_cast<double>(columns), panel_height * static_cast<double>(rows));
  for (size_t index = 0; index < panels.size(); ++index) {
    const Panel& panel = panels[index];
    const size_t row = index / columns;
    svg +=
        format("<g transform=\"translate({} {})\">\n{}</g>\n",
               kPanelWidth * static_cast<double>(index % columns), panel_height * static_cast<double>(row),
               draw_panel(panel.is_histogram() ? with_shared_buckets(panel, kMostBuckets) : panel, is_log));
  }
  return svg + "</svg>\n";
}

}  // namespace pbtool
