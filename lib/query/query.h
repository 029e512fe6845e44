// All the paths that a run asks of its records, compiled once for each type that it meets.
#pragma once

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "framing/record.h"
#include "query/condition.h"
#include "query/expansion.h"
#include "query/key_watch.h"

namespace pbtool {

struct QueryOptions {
  std::vector<std::string> where = {};
  std::vector<std::string> select = {};
  std::vector<std::string> as = {};
  bool expand = false;
  bool projects = false;                 // the message is cut down to what is selected
  std::vector<std::string> labels = {};  // paths whose one value goes along with each record
};

struct Query {
  // A path that fits no field is noted in `misfits`, and matches nothing.
  Query(const QueryOptions& options, const RecordType& record_type);

  // By the text of the option or the test, in the order in which they were compiled.
  std::vector<std::pair<std::string, Error>> misfits;
  bool admits_none = false;  // since a condition has only such paths

  // Conditions on values that only --expand shows, while the output is not expanded.
  std::optional<Expansion> hidden_values;
  std::vector<Condition> hidden_conditions;

  std::optional<Expansion> expansion;
  std::vector<Condition> conditions;
  std::vector<CompiledPath> selected;
  std::vector<CompiledPath> labels;
  const std::vector<std::string>& label_texts;
  std::vector<KeyWatch> watches;
  bool projects;

  // Whether the reader is also used on bytes that are made from the record's, and so have no offsets in the
  // input.
  bool rewrites() const { return projects || expansion || hidden_values; }
};

class QueryCache {
 public:
  // Throws for a path that is invalid whatever the type.
  explicit QueryCache(QueryOptions options);

  const QueryOptions& options() const { return options_; }

  // Whether any path leads into the payload, and whether any is @type.
  bool reads_payloads() const { return reads_payloads_; }
  bool reads_types() const { return reads_types_; }

  // Tests the conditions on the origin: those that need the record's type, or the others.
  bool admits_origin(const Record& record, bool with_type) const;

  // Any thread may call this.
  const Query& for_type(const RecordType& type);

  // Throws if a path fits no field of the type.
  void require_fit(const RecordType& type);

  // Where types may differ, a path has to fit only one of them. Call meet() for each, and at the end
  // require_some_fit(). That warns of a path which only data without a schema could have had, and none did,
  // and of a map key that no record had.
  void meet(const RecordType& type);
  void require_some_fit(Reporter& reporter);
  void give_up_key_searches() { judges_keys_ = false; }
  bool has_some_fit() const {
    return std::all_of(verdicts_.begin(), verdicts_.end(), [](const auto& each) {
      return each.second.fits || each.second.may_fit || !each.second.misfit;
    });
  }

 private:
  struct Verdict {
    std::string path;
    std::optional<Error> misfit;
    bool fits = false;
    bool may_fit = false;  // in JSON
  };

  void watch_keys(Query& query, const CompiledPath& path);

  QueryOptions options_;
  std::vector<Condition> origin_conditions_;
  bool reads_payloads_ = false;
  bool reads_types_ = false;
  std::map<std::string, Verdict> verdicts_;  // by the option's text
  std::mutex mutex_;
  std::map<std::string, std::atomic<bool>> has_matched_;          // in JSON, by the path's text
  std::map<std::string, std::map<size_t, KeySearch>> searches_;   // by the path's text, and the place in it
  std::map<std::pair<const MessageType*, bool>, Query> queries_;  // with a shape or without
  bool judges_keys_ = true;
  std::set<std::shared_ptr<const Schema>> schemas_;  // that those types are of
};

}  // namespace pbtool
