// summary: describes the values at each path, over all the records of a run.
#pragma once

#include <deque>
#include <map>

#include "explore/value_counts.h"
#include "pipeline/consumer.h"

namespace pbtool {

// How many values the records have at a path.
struct Presence {
  uint64_t records = 0;  // with at least one
  uint64_t values = 0;
  uint64_t min_length = UINT64_MAX;
  uint64_t max_length = 0;

  void add(const Presence& other);
};

struct SummaryRow {
  std::string path;
  Presence presence = {};
  std::deque<ValueCounts> kinds = {};
  const Field* declared = nullptr;  // what it would hold, for a row without values
  bool is_shown = false;            // not if all its values are zeros that stand for absent fields

  // Such as "int64", or "mixed".
  std::string_view kind() const;
};

// It has a row for each of the query's selections or, if there are none, for each path that holds scalars.
class Summary final : public RecordConsumer {
 public:
  static constexpr size_t kMostRows = 20'000;

  explicit Summary(std::vector<std::string> selected);

  Needs needs() const override;
  std::unique_ptr<RecordWorker> make_worker(const WorkerContext& context) override;
  void merge(const Record& record, std::string_view output) override;

  uint64_t records() const { return records_; }
  // The type that all of them have, if there is one.
  const std::string& type() const { return type_; }

  // In the order of the selections, or else in that of the paths.
  std::vector<const SummaryRow*> rows() const;

  // The first path that found no room, if there was one.
  const std::optional<std::string>& left_out() const { return left_out_; }

  // For its workers. There is no row, once the room for them has run out.
  const std::vector<std::string>& selected() const { return selected_; }
  SummaryRow* row_for(const std::string& path);

 private:
  std::vector<std::string> selected_;
  std::map<std::string, SummaryRow> rows_;
  std::optional<std::string> left_out_;
  uint64_t records_ = 0;
  std::string type_;
};

}  // namespace pbtool
