// stats --by: sums whole records by the value that a path has in each.
#pragma once

#include <unordered_map>

#include "explore/sizes.h"
#include "pipeline/consumer.h"

namespace pbtool {

// The path is the query's one selection. A record with no value there counts under null, and one with several
// under the array of them, so that the rows add up.
class RecordGroups final : public RecordConsumer {
 public:
  Needs needs() const override { return {.depth = Depth::kOrigin, .holds_unknown_fields = false}; }
  std::unique_ptr<RecordWorker> make_worker(const WorkerContext& context) override;
  void merge(const Record& record, std::string_view value) override;

  // For a run of another consumer: the same as by @type.
  void add_by_type(const Record& record);

  size_t size() const { return groups_.size(); }

  // Largest first. Each row's path is its value, as JSON.
  std::vector<SizeRow> rows() const;

 private:
  std::unordered_map<std::string, SizeRow> groups_;
  std::string last_type_;
  SizeRow* last_group_ = nullptr;
};

}  // namespace pbtool
