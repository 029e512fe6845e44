// What plot draws, and the arithmetic that the terminal and SVG share.
#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pbtool {

struct Point {
  int64_t x;
  double y;
  bool is_superseded = false;  // by a run that was started again from an earlier step
};

struct Bucket {
  double low;
  double high;
  double count;
  bool is_open_below = false;  // then that bound is only where it is drawn to
  bool is_open_above = false;

  double true_low() const { return is_open_below ? -HUGE_VAL : low; }
  double true_high() const { return is_open_above ? HUGE_VAL : high; }
};

// One run's curve or histogram.
struct Series {
  std::string run;
  std::vector<Point> points = {};  // in the order of the data
  std::vector<Bucket> buckets = {};
  bool is_float = false;                              // so its values have no more digits than that
  std::map<int64_t, std::string> wide_integers = {};  // by x: those that a double rounds
  std::optional<int64_t> step = {};                   // of a histogram in a log
};

struct Panel {
  std::string title;
  std::string x_label;  // empty for a histogram
  std::vector<Series> series = {};

  bool is_histogram() const { return x_label.empty(); }
};

// From values to places between 0 and 1.
class Axis {
 public:
  Axis(double low, double high, bool is_log = false);

  // By this share of its length at each end, but for an end at zero.
  void widen(double share);

  bool can_show(double value) const;
  double place(double value) const;

  struct Tick {
    double place;
    std::string label;
  };
  // At most `most` round values, and at least two. With `whole`, no fractions.
  std::vector<Tick> ticks(size_t most, bool whole = false) const;

 private:
  long double low_;  // wide enough for the distance between any two doubles
  long double high_;
  bool is_log_;
};

Axis x_axis(const Panel& panel);
Axis y_axis(const Panel& panel, bool is_log);

// If not, the y axis stands for nothing.
bool has_values(const Panel& panel, const Axis& y);

// Calls `stroke(from, to)` for each piece of a curve. It breaks at a value that cannot be shown and where a
// run was started again from an earlier step, and goes on with a stroke from a point to itself.
template <typename Stroke>
void for_each_stroke(const Series& series, const Axis& y, Stroke stroke) {
  const Point* last = nullptr;
  for (const Point& point : series.points) {
    if (y.can_show(point.y)) stroke(last != nullptr && last->x <= point.x ? *last : point, point);
    last = y.can_show(point.y) ? &point : nullptr;
  }
}

// The histograms with the same buckets, no more than `most`. Any that have to be resampled for that become
// equally wide, and the title says so.
Panel with_shared_buckets(const Panel& panel, size_t most);

// Turns the curves into histograms that share equally wide buckets, so few that no drawing resamples them.
// Values that are not finite are left out.
void count_into_buckets(Panel& panel);

// Replaces each curve by its moving average, in which a value counts `weight` times as much as the one after
// it. Values that are not finite, or superseded, stay as they are.
void smooth(Panel& panel, double weight);

// Adds the step that histograms are from to the title or, where the runs differ in it, to their names.
void name_steps(Panel& panel);

// The most buckets that a terminal has room for.
size_t most_buckets_in_terminal(const Panel& panel);

// "last 0.51, min 0.49, max 3.47; 2 not drawn, first NaN at step 17".
std::string curve_summary(const Series& series, const Panel& panel, const Axis& y);

// To four digits, or as many as tell it from a value that is `apart` from it.
std::string figure(double value, double apart = 0);

}  // namespace pbtool
