#include "ecosystem/tensorflow/charts.h"

#include <algorithm>
#include <cmath>

#include "base/format.h"
#include "message/path_text.h"

namespace pbtool {
namespace {

// The schema may be the user's, so members go by name and may be missing.
std::vector<double> numbers_at(Tree& tree, const Item& item, std::string_view names) {
  std::vector<double> numbers;
  tree.for_each_member(item, names, [&](const Item& member) {
    if (!member.has_bytes()) numbers.push_back(real_value(*member.field, member.bits));
  });
  return numbers;
}

double number_at(Tree& tree, const Item& item, std::string_view names) {
  const std::vector<double> numbers = numbers_at(tree, item, names);
  return numbers.empty() ? 0 : numbers.back();
}

std::string text_at(Tree& tree, const Item& item, std::string_view names) {
  std::string text;
  tree.for_each_member(item, names,
                       [&](const Item& member) { text = member.has_bytes() ? member.bytes() : ""; });
  return text;
}

// Without empty buckets at either end.
std::vector<Bucket> trimmed(std::vector<Bucket> buckets) {
  for (const Bucket& each : buckets) {
    if (!std::isfinite(each.low) || !std::isfinite(each.high) || !std::isfinite(each.count))
      fail("the histogram has a bucket whose count or bounds are not finite");
  }
  const auto has_count = [](const Bucket& bucket) { return bucket.count != 0; };
  buckets.erase(std::find_if(buckets.rbegin(), buckets.rend(), has_count).base(), buckets.end());
  buckets.erase(buckets.begin(), std::find_if(buckets.begin(), buckets.end(), has_count));
  return buckets;
}

// Only upper limits are stored, and the last is usually the largest double. So min and max bound the outer
// buckets, where they are given and lie inside them.
std::vector<Bucket> histogram_buckets(Tree& tree, const Item& histogram) {
  constexpr double kEndless = 1e300;
  const std::vector<double> limits = numbers_at(tree, histogram, "bucket_limit");
  const std::vector<double> counts = numbers_at(tree, histogram, "bucket");
  if (limits.size() != counts.size())
    fail(format("the histogram has {} but {}", count_of(limits.size(), "bucket limit"),
                count_of(counts.size(), "bucket")));
  std::vector<Bucket> buckets;
  for (size_t index = 0; index < limits.size(); ++index) {
    if (std::isnan(limits[index]) || (index != 0 && limits[index] < limits[index - 1]))
      fail("the histogram's bucket limits do not rise");
    buckets.push_back({index == 0 ? -kEndless : std::clamp(limits[index - 1], -kEndless, kEndless),
                       std::clamp(limits[index], -kEndless, kEndless), counts[index]});
  }
  buckets = trimmed(std::move(buckets));
  if (buckets.empty()) return buckets;
  const double min = number_at(tree, histogram, "min");
  const double max = number_at(tree, histogram, "max");
  Bucket& first = buckets.front();
  Bucket& last = buckets.back();
  const bool has_bounds = min != 0 || max != 0 || (first.low <= 0 && last.high >= 0 && buckets.size() == 1);
  if (has_bounds && min >= first.low && min <= first.high) first.low = min;
  if (has_bounds && max >= last.low && max <= last.high) last.high = max;
  // An end that is still open is drawn as wide as its neighbour.
  const auto width = [&](size_t index) {
    return buckets.size() > 2 ? buckets[index].high - buckets[index].low : 1;
  };
  first.is_open_below = first.low == -kEndless;
  last.is_open_above = last.high == kEndless;
  if (first.is_open_below) first.low = first.high == kEndless ? 0 : first.high - width(1);
  if (last.is_open_above) last.high = last.low + width(buckets.size() - 2);
  return buckets;
}

std::vector<Bucket> calibration_buckets(Tree& tree, const Item& histogram) {
  const double width = number_at(tree, histogram, "bin_width");
  const double low = number_at(tree, histogram, "lower_bound");
  std::vector<Bucket> buckets;
  for (const double count : numbers_at(tree, histogram, "hist_freq")) {
    const auto index = static_cast<double>(buckets.size());
    buckets.push_back({low + index * width, low + (index + 1) * width, count});
  }
  return trimmed(std::move(buckets));
}

struct TensorNumbers {
  std::vector<double> values;
  bool is_float = false;
};

TensorNumbers numbers_in(Tree& tree, const Item& tensor) {
  TensorNumbers numbers;
  Buffer spelled;
  const Tree::Opened level(tree, tree.expanded(tensor, spell_out_values, spelled));
  for (const Branch& branch : level->branches) {
    if (branch.field == nullptr || !tree.traits_of(*tensor.message).is_unpacked_into(*branch.field)) continue;
    numbers.is_float = branch.field->domain == Domain::kFloat;
    if (branch.shape == Branch::Shape::kNumbers) {
      for (const uint64_t bits : level->numbers_of(branch))
        numbers.values.push_back(real_value(*branch.field, bits));
    } else if (branch.field->domain == Domain::kBool) {
      for (const Item& item : level->items_of(branch))
        numbers.values.push_back(static_cast<double>(item.bits));
    }
  }
  return numbers;
}

class SummaryReader final : public ChartReader {
 public:
  explicit SummaryReader(Collector& collector) : collector_(collector) {}

  void read(Tree& tree, const Item& message) override;

  void start_run() override {
    plugins_.clear();
    marks_restarts_ = false;
    latest_step_ = -1;
  }

  // An event file's histograms count only if no curve does.
  void finish() override {
    std::vector<Panel>& panels = collector_.panels();
    const auto is_histogram = [](const Panel& panel) { return panel.is_histogram(); };
    if (has_events_ && !std::all_of(panels.begin(), panels.end(), is_histogram))
      std::erase_if(panels, is_histogram);
  }

 private:
  void note_restart(Tree& tree, const Item& event, int64_t step);
  void supersede(int64_t step, const std::string* tag);
  void add_summary(Tree& tree, const Item& value, int64_t step);
  void add_histograms(Tree& tree, const Item& item, const std::string& path);

  Collector& collector_;
  std::map<std::string, std::string> plugins_;  // by tag, since only a tag's first summary need name its own
  bool has_events_ = false;
  bool marks_restarts_ = false;  // the run's files are of version 2 or later
  int64_t latest_step_ = -1;
};

void SummaryReader::read(Tree& tree, const Item& message) {
  if (message.message->full_name != "tensorflow.Event") return add_histograms(tree, message, "");
  has_events_ = true;
  int64_t step = 0;
  tree.for_each_member(message, "step", [&step](const Item& member) { step = member.value().as_signed(); });
  note_restart(tree, message, step);
  tree.for_each_member(message, "summary.value", [&](const Item& value) { add_summary(tree, value, step); });
}

// The rules are those of TensorBoard's EventAccumulator. From version 2 on, a file marks a restart with a
// session's START. In an older one, a step that goes back is a restart for the tags of that event.
void SummaryReader::note_restart(Tree& tree, const Item& event, int64_t step) {
  constexpr double kStart = 1;
  if (const std::string version = text_at(tree, event, "file_version"); !version.empty())
    marks_restarts_ = parse_real<double>(version.substr(version.rfind(':') + 1)).value_or(0) >= 2;
  if (marks_restarts_)
    return number_at(tree, event, "session_log.status") == kStart ? supersede(step, nullptr) : void();
  bool has_summary = false;
  tree.for_each_member(event, "summary", [&](const Item&) { has_summary = true; });
  if (step >= latest_step_ || !has_summary) return void(latest_step_ = step);
  tree.for_each_member(event, "summary.value", [&](const Item& value) {
    const std::string tag = text_at(tree, value, "tag");
    supersede(step, &tag);
  });
}

void SummaryReader::supersede(int64_t step, const std::string* tag) {
  for (Panel& panel : collector_.panels()) {
    for (Series& series : panel.series) {
      if (series.run != collector_.run() || (tag != nullptr && panel.title != *tag)) continue;
      for (Point& point : series.points) point.is_superseded = point.is_superseded || point.x >= step;
    }
  }
}

// Version 1 has a field for each kind of summary. Version 2 has a tensor, and a plugin's name to say what it
// is.
void SummaryReader::add_summary(Tree& tree, const Item& value, int64_t step) {
  const std::string tag = text_at(tree, value, "tag");
  std::string& plugin = plugins_[tag];
  if (plugin.empty()) plugin = text_at(tree, value, "metadata.plugin_data.plugin_name");
  std::string_view kind = plugin.empty() ? "tensors" : std::string_view(plugin);
  const auto add_buckets = [&](const auto& read) {
    kind = "histograms";
    Series* series = collector_.series_for(tag, "");
    if (series != nullptr) *series = {.run = series->run, .buckets = read(), .step = step};
  };
  const auto add_point = [&](double number, bool is_float) {
    kind = "scalars";
    Series* series = collector_.series_for(tag, "step");
    if (series == nullptr) return;
    series->is_float = is_float && (series->is_float || series->points.empty());
    series->points.push_back({step, number});
  };
  for (const double number : numbers_at(tree, value, "simple_value")) add_point(number, true);
  tree.for_each_member(value, "histo", [&](const Item& histogram) {
    add_buckets([&] { return histogram_buckets(tree, histogram); });
  });
  tree.for_each_member(value, "tensor", [&](const Item& tensor) {
    if (tensor.message == nullptr || !(plugin.empty() || plugin == "scalars" || plugin == "histograms"))
      return;
    const std::vector<double> shape = numbers_at(tree, tensor, "tensor_shape.dim.size");
    if (plugin.empty() && !shape.empty()) return;
    const auto [numbers, is_float] = numbers_in(tree, tensor);
    if (plugin != "histograms") return numbers.size() == 1 ? add_point(numbers[0], is_float) : void();
    std::vector<Bucket> buckets;
    for (size_t at = 0; at + 3 <= numbers.size(); at += 3)
      buckets.push_back({numbers[at], numbers[at + 1], numbers[at + 2]});
    add_buckets([&] { return trimmed(std::move(buckets)); });
  });
  tree.for_each_member(value, "image", [&](const Item&) { kind = "images"; });
  tree.for_each_member(value, "audio", [&](const Item&) { kind = "audio"; });
  collector_.note_tag(tag, kind, step);
}

void SummaryReader::add_histograms(Tree& tree, const Item& item, const std::string& path) {
  const std::string& type = item.message->full_name;
  const bool is_calibration = type.ends_with("CalibrationStatistics.HistogramStatistics");
  if (is_calibration || type == "tensorflow.HistogramProto") {
    const std::string title = path.empty() ? std::string(last_part(type)) : path;
    std::vector<Bucket> buckets =
        is_calibration ? calibration_buckets(tree, item) : histogram_buckets(tree, item);
    Series* series = collector_.series_for(title, "");
    // Each record of a stream gets a panel.
    if (series != nullptr && !series->buckets.empty())
      series = collector_.series_for(format("{} #{}", title, collector_.title_count()), "");
    if (series != nullptr) *series = {collector_.run(), {}, std::move(buckets), is_calibration};
    return;
  }
  const Tree::Opened level(tree, item, false);
  for (const Branch& branch : level->branches) {
    for (size_t at = branch.begin;
         at < branch.end && branch.field != nullptr && branch.shape != Branch::Shape::kNumbers; ++at) {
      if (level->items[at].message == nullptr) continue;
      std::string inner = path;
      branch.packed != nullptr ? append_packed_type(inner, *branch.packed)
                               : append_field(inner, *branch.field);
      if (branch.shape == Branch::Shape::kList) append_index(inner, at - branch.begin);
      if (branch.shape == Branch::Shape::kMap) append_key(inner, branch.key_field(), level->keys[at]);
      add_histograms(tree, level->items[at], inner);
    }
  }
}

}  // namespace

std::unique_ptr<ChartReader> make_summary_reader(Collector& collector) {
  return std::make_unique<SummaryReader>(collector);
}

}  // namespace pbtool
