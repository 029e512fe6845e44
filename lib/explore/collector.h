// Gathers what plot draws: selected numbers, or whatever the ecosystems know how to chart.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "explore/chart.h"
#include "explore/tag_list.h"
#include "query/compiled_path.h"
#include "query/tree.h"

namespace re2 {
class RE2;
}

namespace pbtool {

// An ecosystem's part in this. It adds to the Collector that it was made for.
class ChartReader {
 public:
  virtual ~ChartReader() = default;

  // This is called for each message, in order.
  virtual void read(Tree& tree, const Item& message) = 0;
  virtual void start_run() {}
  virtual void finish() {}
};

class Collector {
 public:
  // `tag` is a regular expression that titles must match, or empty.
  explicit Collector(const std::string& tag);

  // What follows belongs to this run. Several inputs may.
  void start_run(std::string name);

  // Each takes a valid message.
  void add_known(Tree& tree, const Item& message);
  void add_selected(Reader& reader, const Record& record, const Value& message, const CompiledPath& path);

  // In the order in which they first came.
  std::vector<Panel> finish();

  // All that were met, whether or not `tag` matches them.
  std::vector<std::string> titles() const;

  // Those that `tag` matches, by name and then by run.
  std::vector<LoggedTag> tags() const;

  // For readers, whatever the tag holds.
  void note_tag(const std::string& tag, std::string_view kind, int64_t step);

  // For readers: the current run's series in a panel, or nullptr if the title is not wanted.
  Series* series_for(const std::string& title, const std::string& x_label);
  size_t title_count() const { return known_.size(); }
  const std::string& run() const { return run_; }
  std::vector<Panel>& panels() { return panels_; }

 private:
  std::shared_ptr<const re2::RE2> tag_;
  std::vector<std::unique_ptr<ChartReader>> readers_;
  std::string run_;
  std::vector<Panel> panels_;
  std::map<std::pair<std::string, std::string>, LoggedTag> tags_;
  std::map<std::pair<std::string, std::string>, std::optional<size_t>> known_;  // by title and x label
};

}  // namespace pbtool
