// The numbers behind a chart.
#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/format.h"
#include "base/number_text.h"
#include "explore/drawing.h"
#include "format/csv/cells.h"

namespace pbtool {
namespace {

std::string exact(double value, bool is_float) {
  char digits[kNumberRoom];
  if (!std::isfinite(value)) return {digits, write_like_protoc(digits, value)};
  return {digits,
          is_float ? write_shortest(digits, static_cast<float>(value)) : write_shortest(digits, value)};
}

}  // namespace

std::string chart_as_csv(std::span<const Panel> panels) {
  const Panel& first = panels.front();
  bool has_runs = false;
  for (const Panel& panel : panels) {
    if (panel.x_label != first.x_label)
      fail("curves and histograms have different columns", "plot one kind at a time");
    for (const Series& series : panel.series) has_runs = has_runs || series.run != first.series.front().run;
  }
  Buffer out;
  out.append(first.is_histogram()      ? "lower,upper,count,name"
             : first.x_label == "step" ? "step,tag,value"
                                       : "index,path,value");
  out.append(has_runs ? ",run\n" : "\n");
  const auto text = [&out](std::string_view cell) {
    out.push(',');
    append_csv_cell(out, cell, false);
  };
  for (const Panel& panel : panels) {
    for (const Series& series : panel.series) {
      const auto end_row = [&] {
        if (has_runs) text(series.run);
        out.push('\n');
      };
      for (const Point& point : series.points) {
        out.append(std::to_string(point.x));
        text(panel.title);
        const auto wide = series.wide_integers.find(point.x);
        out.append("," +
                   (wide != series.wide_integers.end() ? wide->second : exact(point.y, series.is_float)));
        end_row();
      }
      for (const Bucket& bucket : series.buckets) {
        out.append(format("{},{},{}", exact(bucket.true_low(), series.is_float),
                          exact(bucket.true_high(), series.is_float), exact(bucket.count, false)));
        text(panel.title);
        end_row();
      }
    }
  }
  return std::string(out.view());
}

}  // namespace pbtool
