// Counts the values of one kind at one path, in bounded memory. A thread gathers a batch of them in a
// ValueTally, and the ValueCounts takes the tallies in their order. No result depends on the number of
// threads.
#pragma once

#include <array>
#include <atomic>
#include <cmath>
#include <memory>
#include <unordered_map>
#include <vector>

#include "message/scale.h"

namespace pbtool {

// Of numbers. A long double holds every 64-bit integer.
struct NumberTotals {
  long double min = HUGE_VALL;
  long double max = -HUGE_VALL;
  long double sum = 0;  // of the finite ones
  uint64_t finite = 0;
  uint64_t nan = 0;

  bool has_bounds() const { return min <= max; }
  void add(const NumberTotals& other);
};

inline bool is_number(const Field& field) { return field.domain <= Domain::kDouble; }

// The value of a number, an enum or a bool.
long double number_of(const Field& field, uint64_t bits);

struct CountedValue {
  const Field* field;
  uint64_t bits;          // of a number, or the size of a string
  std::string_view text;  // only the start of a long one
  uint64_t count;
};

// HyperLogLog, which estimates how many different hashes it has been shown, to within about 2%. Any thread
// may add to it.
class DistinctEstimate {
 public:
  void add(uint64_t hash);
  double count() const;

 private:
  static constexpr unsigned kBits = 12;
  std::array<std::atomic<uint8_t>, size_t{1} << kBits> ranks_ = {};
};

class ValueCounts;

class ValueTally {
 public:
  explicit ValueTally(const Field& field) : field_(field) {}

  const Field& field() const { return field_; }

  // `place` tells these values from all others of the input.
  void add_numbers(std::span<const uint64_t> values, uint64_t place);
  void add_text(std::string_view text);

  // Whether it should be taken before the batch ends.
  bool is_large() const { return outvoted_.size() > size_t{1} << 16; }

 private:
  friend class ValueCounts;

  struct Entry {
    uint64_t key = 0;  // a number's bits, or a string's hash
    uint32_t count = 0;
    uint32_t text = 0;  // in texts_
  };
  struct Candidate {
    Entry entry;
    uint32_t votes = 0;
  };
  struct Text {
    uint64_t size;
    std::string start;
  };

  template <typename Store>
  void count(uint64_t key, uint64_t hash, Store store);

  const Field& field_;
  NumberTotals totals_;
  // The first values of a batch are all passed on. Later ones compete, by a majority vote, for the few places
  // of the candidates. The losers matter only while the counts are exact.
  std::vector<Entry> first_;
  std::vector<Candidate> candidates_;
  std::vector<Entry> outvoted_;
  std::vector<Text> texts_;
  std::vector<std::pair<uint64_t, double>> drawn_;

  // What the ValueCounts has said at the last take().
  DistinctEstimate* estimate_ = nullptr;
  uint64_t draw_below_ = UINT64_MAX;
};

class ValueCounts {
 public:
  static constexpr size_t kMostExact = 10'000;

  explicit ValueCounts(const Field& field) : field_(&field) {}

  const Field& field() const { return *field_; }

  // Empties the tally.
  void take(ValueTally& tally);

  const NumberTotals& totals() const { return totals_; }
  bool is_exact() const { return estimate_ == nullptr; }
  uint64_t distinct() const;

  // In no order. Unless it is exact, these are the commoner ones, and their counts may be too low.
  std::vector<CountedValue> values() const;

  // Numbers with their weights, for a histogram: all of them or, unless it is exact, a fair sample.
  std::vector<std::pair<double, uint64_t>> weighted_numbers() const;

 private:
  void add(ValueTally& tally, const ValueTally::Entry& entry);
  void drop_rarer_half();
  void trim_sample();

  const Field* field_;
  NumberTotals totals_;
  std::unordered_map<uint64_t, uint64_t> counts_;
  std::unordered_map<uint64_t, ValueTally::Text> texts_;
  std::unique_ptr<DistinctEstimate> estimate_;
  std::vector<std::pair<uint64_t, double>> drawn_;  // the numbers whose lots are lowest
  uint64_t draw_below_ = UINT64_MAX;
};

}  // namespace pbtool
