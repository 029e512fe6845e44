// What the first 1,000 records of a run say of its features: which there are and, in JSON and CSV, of what
// kind each is. All the inputs of a run share one, so that a feature has one kind and one column in all of
// them.
#pragma once

#include <map>
#include <mutex>

#include "ecosystem/tensorflow/examples.h"

namespace pbtool {

// What a value looks like in JSON or CSV.
enum class Look : uint8_t {
  kInteger,
  kReal,
  kBool,
  kCommaNumber,  // 1,5 or 1,500
  kCode,         // digits after a leading zero
  kWord,         // any other cell
  kString,
  kBytes,  // {"base64":"..."}
};

Look look_of_cell(std::string_view cell);

class FlatColumns {
 public:
  struct Column {
    std::array<uint64_t, 8> looks = {};  // how many values had each
    std::optional<FeatureKind> kind = {};
    bool is_given = false;
    size_t position = 0;  // in a row of CSV

    uint64_t count(Look look) const { return looks[static_cast<size_t>(look)]; }
    void add(Look look) { ++looks[static_cast<size_t>(look)]; }
    uint64_t numbers() const {
      return count(Look::kInteger) + count(Look::kReal) + count(Look::kCommaNumber);
    }
    uint64_t texts() const {
      return count(Look::kCode) + count(Look::kWord) + count(Look::kString) + count(Look::kBytes);
    }

    // Integers, else numbers, else bytes. Nothing if it has had no value.
    std::optional<FeatureKind> inferred_kind() const;
  };

  // Each of `given` is NAME=KIND.
  explicit FlatColumns(const std::vector<std::string>& given);

  // Until settle(), one thread adds what the first records have.
  void start_input(bool is_sampled_whole) { is_sampled_whole_ = is_sampled_whole; }
  Column& learn(std::string_view name, bool is_list);
  void learn_sections() { has_sections_ = true; }
  void count_record() { ++records_; }
  size_t records_wanted() const { return is_settled_ ? 0 : kRecords - records_; }
  bool wants_more_records() const { return is_sampled_whole_ && records_wanted() != 0; }
  void settle();

  bool is_settled() const { return is_settled_; }
  bool has_sections() const { return has_sections_; }
  const Column* find(std::string_view name, bool is_list) const;
  bool is_list(std::string_view name) const {
    return find(name, true) != nullptr && find(name, false) == nullptr;
  }
  size_t size() const { return columns_[0].size() + columns_[1].size(); }
  std::vector<std::string> headers() const;
  std::optional<FeatureKind> given_kind(std::string_view name) const;

  // For a name in --column that none of the records has, if they were all seen or are CSV.
  std::optional<Diagnostic> unused_column(const CsvHeader* header) const;

  // A feature that the first records lack has the kind of its own values. This throws if those in another
  // record have had another.
  void agree_on_late_kind(std::string_view name, bool is_list, FeatureKind kind);

  static constexpr size_t kRecords = 1000;

 private:
  std::array<std::map<std::string, Column, std::less<>>, 2> columns_;  // the features, and the lists
  std::map<std::string, FeatureKind, std::less<>> given_;
  size_t records_ = 0;
  bool is_sampled_whole_ = false;
  bool is_settled_ = false;
  bool has_sections_ = false;
  std::mutex mutex_;
  std::array<std::map<std::string, FeatureKind, std::less<>>, 2> late_kinds_;
};

// "give --column 'NAME=KIND'".
std::string column_remedy(std::string_view name, std::string_view kind);

}  // namespace pbtool
