#include "explore/chart.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "base/format.h"

namespace pbtool {
namespace {

constexpr size_t kUsualBuckets = 30;

struct Extent {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  void add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  bool is_empty() const { return low > high; }
};

std::vector<Bucket> equal_buckets(Extent extent, size_t count) {
  if (extent.low == extent.high) count = 1;
  const auto edge = [&](size_t index) {
    return std::lerp(extent.low, extent.high, static_cast<double>(index) / static_cast<double>(count));
  };
  std::vector<Bucket> buckets;
  for (size_t index = 0; index < count; ++index) buckets.push_back({edge(index), edge(index + 1), 0});
  return buckets;
}

Bucket& bucket_at(std::vector<Bucket>& buckets, double value) {
  return *std::partition_point(buckets.begin(), buckets.end() - 1,
                               [value](const Bucket& bucket) { return bucket.high <= value; });
}

// A bucket's count is taken to be spread evenly over it.
void pour(const Bucket& from, std::vector<Bucket>& into) {
  if (from.high <= from.low) return void(bucket_at(into, from.low).count += from.count);
  for (Bucket* to = &bucket_at(into, from.low); to != into.data() + into.size() && to->low < from.high; ++to)
    to->count += from.count * ((std::min(from.high, to->high) / 2 - std::max(from.low, to->low) / 2) /
                               (from.high / 2 - from.low / 2));
}

}  // namespace

Axis::Axis(double low, double high, bool is_log) : low_(low), high_(high), is_log_(is_log) {
  if (is_log) {
    low_ = std::log10(low_);
    high_ = std::log10(high_);
  }
  if (high_ - low_ > std::abs(high_) * 1e-14L) return;
  const long double margin = low_ == 0 || is_log ? 1 : std::abs(low_) / 10;
  low_ -= margin;
  high_ += margin;
}

bool Axis::can_show(double value) const { return std::isfinite(value) && (!is_log_ || value > 0); }

double Axis::place(double value) const {
  const long double along = is_log_ ? std::log10(static_cast<long double>(value)) : value;
  return std::clamp(static_cast<double>((along - low_) / (high_ - low_)), 0.0, 1.0);
}

std::vector<Axis::Tick> Axis::ticks(size_t most, bool whole) const {
  const auto value_at = [this](long double along) {
    return static_cast<double>(
        std::clamp<long double>(is_log_ ? std::pow(10.0L, along) : along, -DBL_MAX, DBL_MAX));
  };
  std::vector<Tick> ticks;
  // Over a few powers of ten, a log scale has room for 2 and 5 between them. Within one, it is much like any
  // other.
  if (is_log_ && high_ - low_ >= 1 && 3 * (high_ - low_) <= most) {
    for (auto power = static_cast<int>(std::floor(low_)); power <= high_; ++power) {
      for (const int factor : {1, 2, 5}) {
        const long double along = power + std::log10(static_cast<long double>(factor));
        if (along >= low_ && along <= high_)
          ticks.push_back({place(value_at(along)), format("{:g}", value_at(along))});
      }
    }
    return ticks;
  }
  const bool by_exponent = is_log_ && high_ - low_ >= 1;
  const long double low = is_log_ && !by_exponent ? value_at(low_) : low_;
  const long double high = is_log_ && !by_exponent ? value_at(high_) : high_;
  const long double least = std::max((high - low) / static_cast<long double>(std::max<size_t>(most, 2)),
                                     whole || by_exponent ? 1.0L : 0.0L);
  const long double power = std::pow(10.0L, std::floor(std::log10(least)));
  const long double step = power * (least <= power       ? 1
                                    : least <= 2 * power ? 2
                                    : least <= 5 * power ? 5
                                                         : 10);
  const long double first = std::ceil(low / step - 1e-6L);
  for (size_t n = 0; n <= most && (first + n) * step <= high + step * 1e-6L; ++n) {
    const long double round = (first + n) * step;
    const double value = by_exponent ? value_at(round) : static_cast<double>(round);
    ticks.push_back({place(value), figure(value, by_exponent ? 0 : static_cast<double>(step))});
  }
  if (ticks.size() >= 2) return ticks;
  const auto apart = static_cast<double>(std::min<long double>(high - low, DBL_MAX));
  return {{0, figure(value_at(low_), apart)}, {1, figure(value_at(high_), apart)}};
}

Axis x_axis(const Panel& panel) {
  Extent extent;
  for (const Series& series : panel.series) {
    for (const Point& point : series.points) extent.add(static_cast<double>(point.x));
    for (const Bucket& bucket : series.buckets) {
      extent.add(bucket.low);
      extent.add(bucket.high);
    }
  }
  if (extent.low == extent.high && !panel.is_histogram()) return {extent.low - 1, extent.high + 1};
  return extent.is_empty() ? Axis(0, 1) : Axis(extent.low, extent.high);
}

bool has_values(const Panel& panel, const Axis& y) {
  return std::any_of(panel.series.begin(), panel.series.end(), [&y](const Series& series) {
    return !series.buckets.empty() || std::any_of(series.points.begin(), series.points.end(),
                                                  [&y](const Point& point) { return y.can_show(point.y); });
  });
}

void Axis::widen(double share) {
  const long double margin = (high_ - low_) * share;
  high_ += margin;
  if (low_ != 0 || is_log_) low_ -= margin;
}

Axis y_axis(const Panel& panel, bool is_log) {
  const Axis scale(1, 10, is_log);
  Extent extent;
  for (const Series& series : panel.series) {
    for (const Point& point : series.points) {
      if (scale.can_show(point.y)) extent.add(point.y);
    }
    for (const Bucket& bucket : series.buckets) {
      if (scale.can_show(bucket.count)) extent.add(bucket.count);
    }
  }
  if (extent.is_empty()) return scale;
  if (panel.is_histogram()) extent.add(is_log ? extent.low / 2 : 0);
  return {extent.low, extent.high, is_log};
}

Panel with_shared_buckets(const Panel& panel, size_t most) {
  Extent extent;
  bool are_shared = true;
  const std::vector<Bucket>& first = panel.series.front().buckets;
  for (const Series& series : panel.series) {
    are_shared = are_shared && std::equal(first.begin(), first.end(), series.buckets.begin(),
                                          series.buckets.end(), [](const Bucket& a, const Bucket& b) {
                                            return a.low == b.low && a.high == b.high;
                                          });
    for (const Bucket& bucket : series.buckets) {
      extent.add(bucket.low);
      extent.add(bucket.high);
    }
  }
  if (extent.is_empty() || (are_shared && first.size() <= most)) return panel;
  Panel shared = {format("{} (resampled)", panel.title), ""};
  for (const Series& series : panel.series) {
    std::vector<Bucket> buckets = equal_buckets(extent, std::min(most, kUsualBuckets));
    for (const Bucket& bucket : series.buckets) pour(bucket, buckets);
    shared.series.push_back({series.run, {}, std::move(buckets)});
  }
  return shared;
}

void smooth(Panel& panel, double weight) {
  for (Series& series : panel.series) {
    double average = 0;
    double total_weight = 0;
    for (Point& point : series.points) {
      if (!std::isfinite(point.y) || point.is_superseded) continue;
      total_weight = total_weight * weight + 1;
      average += point.y / total_weight - average / total_weight;
      point.y = average;
    }
    series.wide_integers.clear();
  }
}

void name_steps(Panel& panel) {
  const std::optional<int64_t> first = panel.series.front().step;
  const bool is_shared = std::all_of(panel.series.begin(), panel.series.end(),
                                     [&](const Series& series) { return series.step == first; });
  if (is_shared && first) panel.title += format(" at step {}", *first);
  for (Series& series : panel.series) {
    if (!is_shared && series.step) series.run += format(" at step {}", *series.step);
  }
}

size_t most_buckets_in_terminal(const Panel& panel) {
  constexpr size_t kMostRows = 40;
  return std::max<size_t>(kMostRows / panel.series.size(), 10);
}

void count_into_buckets(Panel& panel) {
  Extent extent;
  bool are_whole = true;
  size_t count = 0;
  for (const Series& series : panel.series) {
    count += series.points.size();
    for (const Point& point : series.points) {
      if (std::isfinite(point.y)) extent.add(point.y);
      are_whole = are_whole && (point.y == std::floor(point.y) || std::isnan(point.y));
    }
  }
  // A few whole numbers, such as labels, get a bucket each.
  const size_t most = std::min(kUsualBuckets, most_buckets_in_terminal(panel));
  are_whole = are_whole && extent.high - extent.low < static_cast<double>(most);
  std::vector<Bucket> buckets;
  if (!extent.is_empty()) {
    const double wanted =
        are_whole ? ++extent.high - extent.low : std::ceil(2 * std::sqrt(static_cast<double>(count)));
    buckets = equal_buckets(extent, std::clamp<size_t>(static_cast<size_t>(wanted), 1, most));
  }
  for (Bucket& bucket : buckets) {
    if (are_whole) bucket = {std::round(bucket.low), std::round(bucket.high), 0};
  }
  panel.x_label.clear();
  for (Series& series : panel.series) {
    Series counted = {series.run, {}, buckets};
    for (const Point& point : series.points) {
      if (std::isfinite(point.y)) ++bucket_at(counted.buckets, point.y).count;
    }
    series = std::move(counted);
  }
}

std::string curve_summary(const Series& series, const Panel& panel, const Axis& y) {
  Extent extent;
  size_t hidden = 0;
  const Point* first_hidden = nullptr;
  for (const Point& point : series.points) {
    if (std::isfinite(point.y)) extent.add(point.y);
    if (!y.can_show(point.y) && hidden++ == 0) first_hidden = &point;
  }
  const double apart = extent.is_empty() ? 0 : extent.high / 2 - extent.low / 2;
  std::string text = format("last {}", figure(series.points.back().y, apart));
  if (!extent.is_empty())
    text += format(", min {}, max {}", figure(extent.low, apart), figure(extent.high, apart));
  if (first_hidden != nullptr)
    text += format("; {} not drawn, first {} at {} {}", hidden, figure(first_hidden->y), panel.x_label,
                   first_hidden->x);
  return text;
}

std::string figure(double value, double apart) {
  if (std::isnan(value)) return "NaN";
  if (value == std::floor(value) && std::abs(value) < 1e7) return format("{:.0f}", value + 0.0);
  const double needed = apart > 0 && std::isfinite(value) && value != 0
                            ? std::ceil(std::log10(std::abs(value)) - std::log10(apart)) + 1
                            : 0;
  const double whole_digits = std::abs(value) < 1e7 ? std::ceil(std::log10(std::abs(value))) : 0;
  return format("{:.{}g}", value, static_cast<int>(std::clamp(std::max(needed, whole_digits), 4.0, 17.0)));
}

}  // namespace pbtool
