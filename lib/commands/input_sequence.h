// The inputs of a run, probed and handed out in their order. It works ahead for two reasons: compressed
// shards are decompressed side by side, and the records that settle a table's columns may lie in several
// files.
#pragma once

#include <deque>
#include <future>

#include "input/probe.h"
#include "pipeline/run_state.h"

namespace pbtool {

class InputSequence {
 public:
  // `schema` has the schemas of the options loaded.
  InputSequence(const std::vector<std::string>& paths, ReadOptions options,
                std::shared_ptr<const Schema> schema, RunState& state);

  struct Opened {
    ReadOptions options;
    std::shared_ptr<ProbedInput> input;
  };

  // Nothing after the last, or once --limit is reached. An input that cannot be probed is reported in its
  // turn, and passed over.
  std::optional<Opened> next();

 private:
  struct Entry {
    explicit Entry(ReadOptions options) : opened{std::move(options), nullptr} {}
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() { stop_reading(); }

    void read_ahead(size_t most);
    void stop_reading();

    Opened opened;
    Warnings warnings;
    std::optional<Error> error;
    std::atomic<bool> is_wanted = false;
    std::future<void> reading;
  };

  void probe_next();
  void work_ahead();

  const std::vector<std::string>& paths_;
  ReadOptions options_;
  std::shared_ptr<const Schema> schema_;
  RunState& state_;
  SchemaCache schemas_;  // of the files that have their own
  size_t probed_ = 0;
  std::deque<Entry> entries_;
};

}  // namespace pbtool
