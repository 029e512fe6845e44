// Gathers what can be plotted from messages: TensorFlow's scalars and histograms, or any selected numbers.
#pragma once

#include <map>
#include <memory>

#include "explore/chart.h"
#include "query/selector.h"
#include "query/tree.h"

namespace re2 {
class RE2;
}

namespace pbtool {

class Collector {
 public:
  // `tag` is a regular expression that titles must match, or empty.
  explicit Collector(const std::string& tag);

  // What follows belongs to this run. Several inputs may.
  void start_run(std::string name);

  // Each takes a valid message. An Event gives its summaries, and any other the histograms in it.
  void add_known(Tree& tree, const Item& message);
  void add_selected(Reader& reader, const MessageType& type, const Value& message, const Selector& selector);

  // In the order in which they first came. An event file's histograms count only if no curve does.
  std::vector<Panel> finish();

  // All that were met, whether or not `tag` matches them.
  std::vector<std::string> titles() const;

 private:
  Series* series_for(const std::string& title, const std::string& x_label);
  void note_restart(Tree& tree, const Item& event, int64_t step);
  void supersede(int64_t step, const std::string* tag);
  void add_summary(Tree& tree, const Item& value, int64_t step);
  void add_histograms(Tree& tree, const Item& item, const std::string& path);

  std::shared_ptr<const re2::RE2> tag_;
  std::string run_;
  std::vector<Panel> panels_;
  std::map<std::pair<std::string, std::string>, std::optional<size_t>> known_;  // by title and x label
  std::map<std::string, std::string> plugins_;  // by tag, since only a tag's first summary need name its own
  bool has_events_ = false;
  bool marks_restarts_ = false;  // the run's files are of version 2 or later
  int64_t latest_step_ = -1;
};

}  // namespace pbtool
