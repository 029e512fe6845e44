#include "explore/value_counts.h"

#include <algorithm>
#include <bit>

namespace pbtool {
namespace {

constexpr size_t kSampleSize = 2000;

// Spreads every bit of the key over the result.
uint64_t scrambled(uint64_t key) {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  key = (key + 1) * kGoldenRatio;
  key = (key ^ key >> 32) * kGoldenRatio;
  return (key ^ key >> 29) * kGoldenRatio;
}

// Adds them up, and calls `count(key, number)` for each value. All NaNs have one key, and so have both zeros.
template <typename Real, typename Read, typename Count>
NumberTotals survey(std::span<const uint64_t> values, Read read, Count count) {
  using Sum = std::conditional_t<std::is_integral_v<Real>, Amount,
                                 std::conditional_t<sizeof(Real) == 4, double, long double>>;
  Real min = std::numeric_limits<Real>::has_infinity ? std::numeric_limits<Real>::infinity()
                                                     : std::numeric_limits<Real>::max();
  Real max = std::numeric_limits<Real>::has_infinity ? -min : std::numeric_limits<Real>::lowest();
  Sum sum = 0;
  NumberTotals totals = {.finite = values.size()};
  for (uint64_t bits : values) {
    const Real value = read(bits);
    min = std::min(min, value);
    max = std::max(max, value);
    if constexpr (!std::is_integral_v<Real>) {
      if (!std::isfinite(value)) [[unlikely]] {
        --totals.finite;
        totals.nan += std::isnan(value) ? 1 : 0;
        count(std::isnan(value) ? bits_of(std::numeric_limits<Real>::quiet_NaN()) : bits, value);
        continue;
      }
      bits = value == 0 ? 0 : bits;
    }
    sum += value;
    count(bits, value);
  }
  if (min <= max)
    totals = {static_cast<long double>(min), static_cast<long double>(max), static_cast<long double>(sum),
              totals.finite, totals.nan};
  return totals;
}

}  // namespace

void NumberTotals::add(const NumberTotals& other) {
  *this = {std::min(min, other.min), std::max(max, other.max), sum + other.sum, finite + other.finite,
           nan + other.nan};
}

long double number_of(const Field& field, uint64_t bits) {
  if (is_real(field)) return real_value(field, bits);
  return field.domain == Domain::kUint64 ? static_cast<long double>(bits)
                                         : static_cast<long double>(static_cast<int64_t>(bits));
}

[[gnu::always_inline]] inline void DistinctEstimate::add(uint64_t hash) {
  std::atomic<uint8_t>& known = ranks_[hash >> (64 - kBits)];
  const auto rank = static_cast<uint8_t>(std::countl_zero(hash << kBits | 1U << (kBits - 1)) + 1);
  for (uint8_t old = known.load(std::memory_order_relaxed);
       old < rank && !known.compare_exchange_weak(old, rank);) {
  }
}

// The formula is that of Flajolet and others (2007). It is only used past 10,000, where it needs no
// correction.
double DistinctEstimate::count() const {
  const auto size = static_cast<double>(ranks_.size());
  double sum = 0;
  for (const std::atomic<uint8_t>& rank : ranks_) sum += std::ldexp(1.0, -rank.load());
  return 0.7213 / (1 + 1.079 / size) * size * size / sum;
}

// `store()` keeps the value's text, and returns its index.
template <typename Store>
[[gnu::always_inline]] inline void ValueTally::count(uint64_t key, uint64_t hash, Store store) {
  constexpr size_t kFirst = 64;
  constexpr size_t kCandidates = 512;
  if (estimate_ != nullptr) estimate_->add(hash);
  if (first_.size() < kFirst) return first_.push_back({key, 1, store()});
  if (candidates_.empty()) candidates_.resize(kCandidates);
  Candidate& place = candidates_[(hash >> 20) % kCandidates];
  if (place.entry.key == key && place.entry.count != 0) {
    ++place.entry.count;
    ++place.votes;
  } else if (place.votes != 0) {
    --place.votes;
    if (estimate_ == nullptr) outvoted_.push_back({key, 1, store()});
  } else {
    if (estimate_ == nullptr && place.entry.count != 0) outvoted_.push_back(place.entry);
    place = {{key, 1, store()}, 0};
  }
}

void ValueTally::add_numbers(std::span<const uint64_t> values, uint64_t place) {
  uint64_t lot = scrambled(place);
  const auto count_number = [&](uint64_t key, auto number) __attribute__((always_inline)) {
    const uint64_t hash = scrambled(key);
    count(key, hash, [] { return 0U; });
    lot = lot * 6364136223846793005U + 1;
    if ((lot ^ hash) < draw_below_) drawn_.emplace_back(lot ^ hash, static_cast<double>(number));
  };
  switch (field_.domain) {
    case Domain::kFloat:
      return totals_.add(survey<float>(
          values,
          [](uint64_t bits) {
            return Value{"", bits}.as_float();
          },
          count_number));
    case Domain::kDouble:
      return totals_.add(survey<double>(
          values,
          [](uint64_t bits) {
            return Value{"", bits}.as_double();
          },
          count_number));
    case Domain::kUint64:
      return totals_.add(survey<uint64_t>(
          values, [](uint64_t bits) { return bits; }, count_number));
    default:
      return totals_.add(survey<int64_t>(
          values, [](uint64_t bits) { return static_cast<int64_t>(bits); }, count_number));
  }
}

// Strings are told apart by a hash of 64 bits, so that ten thousand images need not be kept.
void ValueTally::add_text(std::string_view text) {
  constexpr size_t kLongestKept = 1024;
  constexpr size_t kStart = 64;
  const uint64_t key = std::hash<std::string_view>()(text);
  count(key, scrambled(key), [&] {
    texts_.push_back(
        {text.size(), std::string(text.substr(
                          0, text.size() > kLongestKept ? character_start(text, kStart) : kLongestKept))});
    return static_cast<uint32_t>(texts_.size() - 1);
  });
}

void ValueCounts::add(ValueTally& tally, const ValueTally::Entry& entry) {
  if (entry.count == 0) return;
  uint64_t& count = counts_[entry.key];
  if (count == 0 && !tally.texts_.empty()) texts_[entry.key] = std::move(tally.texts_[entry.text]);
  if (count == 0 && estimate_ != nullptr) estimate_->add(scrambled(entry.key));
  count += entry.count;
}

void ValueCounts::take(ValueTally& tally) {
  totals_.add(std::exchange(tally.totals_, {}));
  for (const ValueTally::Entry& entry : tally.first_) add(tally, entry);
  for (const ValueTally::Candidate& candidate : tally.candidates_) {
    // Among many, a value that came once would only be dropped again.
    if (is_exact() || candidate.entry.count > 1 || tally.estimate_ == nullptr) add(tally, candidate.entry);
  }
  for (const ValueTally::Entry& entry : tally.outvoted_)
    is_exact() ? add(tally, entry) : estimate_->add(scrambled(entry.key));
  if (counts_.size() > kMostExact) drop_rarer_half();
  drawn_.insert(drawn_.end(), tally.drawn_.begin(), tally.drawn_.end());
  if (drawn_.size() > 2 * kSampleSize) trim_sample();
  tally.first_.clear();
  tally.candidates_.clear();
  tally.outvoted_.clear();
  tally.texts_.clear();
  tally.drawn_.clear();
  tally.estimate_ = estimate_.get();
  tally.draw_below_ = draw_below_;
}

void ValueCounts::drop_rarer_half() {
  if (is_exact()) {
    estimate_ = std::make_unique<DistinctEstimate>();
    for (const auto& [key, count] : counts_) estimate_->add(scrambled(key));
  }
  std::vector<std::pair<uint64_t, uint64_t>> by_count;
  by_count.reserve(counts_.size());
  for (const auto& [key, count] : counts_) by_count.emplace_back(count, key);
  const auto kept = by_count.end() - kMostExact / 2;
  std::nth_element(by_count.begin(), kept, by_count.end());
  for (auto each = by_count.begin(); each != kept; ++each) {
    counts_.erase(each->second);
    texts_.erase(each->second);
  }
}

void ValueCounts::trim_sample() {
  std::nth_element(drawn_.begin(), drawn_.begin() + kSampleSize, drawn_.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  draw_below_ = drawn_[kSampleSize].first;
  drawn_.resize(kSampleSize);
}

uint64_t ValueCounts::distinct() const {
  return is_exact() ? counts_.size() : std::max<uint64_t>(kMostExact + 1, std::llround(estimate_->count()));
}

std::vector<CountedValue> ValueCounts::values() const {
  std::vector<CountedValue> values;
  values.reserve(counts_.size());
  for (const auto& [key, count] : counts_) {
    const auto text = texts_.find(key);
    values.push_back(text == texts_.end()
                         ? CountedValue{field_, key, {}, count}
                         : CountedValue{field_, text->second.size, text->second.start, count});
  }
  return values;
}

std::vector<std::pair<double, uint64_t>> ValueCounts::weighted_numbers() const {
  std::vector<std::pair<double, uint64_t>> numbers;
  if (is_exact()) {
    for (const auto& [key, count] : counts_) numbers.emplace_back(number_of(*field_, key), count);
    return numbers;
  }
  std::vector<std::pair<uint64_t, double>> drawn = drawn_;
  std::sort(drawn.begin(), drawn.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  drawn.resize(std::min(drawn.size(), kSampleSize));
  for (const auto& [lot, number] : drawn)
    numbers.emplace_back(number, std::max<uint64_t>(totals_.finite / kSampleSize, 1));
  return numbers;
}

}  // namespace pbtool
