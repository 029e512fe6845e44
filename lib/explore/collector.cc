#include "explore/collector.h"

#include <re2/re2.h>

#include <cmath>

#include "base/format.h"

namespace pbtool {

Collector::Collector(const std::string& tag) : tag_(std::make_shared<const RE2>(tag, RE2::Quiet)) {
  if (!tag_->ok()) fail(format("--tag {}: invalid regular expression: {}", tag, tag_->error()));
  for (const Ecosystem* ecosystem : all_ecosystems()) {
    if (ecosystem->chart_reader != nullptr) readers_.push_back(ecosystem->chart_reader(*this));
  }
}

void Collector::start_run(std::string name) {
  if (name == run_) return;
  for (const auto& reader : readers_) reader->start_run();
  run_ = std::move(name);
}

Series* Collector::series_for(const std::string& title, const std::string& x_label) {
  const auto [known, is_new] = known_.try_emplace({title, x_label});
  if (is_new && RE2::PartialMatch(title, *tag_)) {
    known->second = panels_.size();
    panels_.push_back({title, x_label});
  }
  if (!known->second) return nullptr;
  std::vector<Series>& all = panels_[*known->second].series;
  const auto own =
      std::find_if(all.rbegin(), all.rend(), [this](const Series& series) { return series.run == run_; });
  return own != all.rend() ? &*own : &all.emplace_back(Series{run_});
}

void Collector::note_tag(const std::string& tag, std::string_view kind, int64_t step) {
  LoggedTag& logged = tags_.try_emplace({tag, run_}, LoggedTag{tag, run_, std::string(kind)}).first->second;
  ++logged.count;
  logged.first_step = std::min(logged.first_step, step);
  logged.last_step = std::max(logged.last_step, step);
}

std::vector<LoggedTag> Collector::tags() const {
  std::vector<LoggedTag> tags;
  for (const auto& [key, logged] : tags_) {
    if (RE2::PartialMatch(logged.tag, *tag_)) tags.push_back(logged);
  }
  return tags;
}

void Collector::add_known(Tree& tree, const Item& message) {
  for (const auto& reader : readers_) reader->read(tree, message);
}

void Collector::add_selected(Reader& reader, const Record& record, const Value& message,
                             const CompiledPath& path) {
  const auto add = [&](const Field& field, const Value& value) {
    if (field.wire_type == WireType::kLen || field.message != nullptr)
      fail(format("{} selects {} values, not numbers", path.text(),
                  field.message != nullptr ? "message" : facts_of(field.kind).name));
    Series* series = series_for(path.text(), "index");
    if (series == nullptr) return;
    series->is_float = field.domain == Domain::kFloat && (series->is_float || series->points.empty());
    const Point& point = series->points.emplace_back(
        Point{static_cast<int64_t>(series->points.size()), real_value(field, value.bits)});
    if (!is_real(field) && std::abs(point.y) >= 0x1p53)
      series->wide_integers[point.x] = scalar_text(field, value);
  };
  path.find(reader, record, message, [&](const Match& match) { match.for_each_value(add); });
}

std::vector<Panel> Collector::finish() {
  for (const auto& reader : readers_) reader->finish();
  return std::move(panels_);
}

std::vector<std::string> Collector::titles() const {
  std::vector<std::string> titles;
  for (const auto& [key, index] : known_) titles.push_back(key.first);
  return titles;
}

}  // namespace pbtool
