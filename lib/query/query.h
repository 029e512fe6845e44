// All the paths that a run asks of its records, compiled once for each type that it meets.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "framing/record.h"
#include "query/condition.h"
#include "query/expansion.h"

namespace pbtool {

struct QueryOptions {
  std::vector<std::string> where = {};
  std::vector<std::string> select = {};
  std::vector<std::string> as = {};
  bool expand = false;
  bool projects = false;  // the message is cut down to what is selected
};

struct Query {
  Query(const QueryOptions& options, const MessageType& type, const Schema& schema);

  // Conditions on values that only --expand shows, while the output is not expanded.
  std::optional<Expansion> hidden_values;
  std::vector<Condition> hidden_conditions;

  std::optional<Expansion> expansion;
  std::vector<Condition> conditions;
  std::vector<CompiledPath> selected;
  bool projects;

  // Whether the reader is also used on bytes that are made from the record's, and so have no offsets in the
  // input.
  bool rewrites() const { return projects || expansion || hidden_values; }
};

class QueryCache {
 public:
  explicit QueryCache(QueryOptions options) : options_(std::move(options)) {}

  const QueryOptions& options() const { return options_; }

  // Any thread may call this. It throws if a path fits no field.
  const Query& for_type(const RecordType& type);

 private:
  QueryOptions options_;
  std::mutex mutex_;
  std::map<const MessageType*, Query> queries_;
};

}  // namespace pbtool
