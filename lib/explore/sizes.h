// Where an input's bytes go: a total for each path, and the largest single elements.
#pragma once

#include <deque>
#include <map>

#include "explore/dissect.h"

namespace pbtool {

struct SizeRow {
  std::string path;
  uint64_t bytes = 0;  // its own: for a message, only the tags and lengths
  uint64_t count = 0;
  uint64_t total = 0;  // with all that lies inside
};

struct LargeElement {
  std::string path;
  uint64_t bytes = 0;
  std::optional<uint64_t> record = {};
  std::string file = {};  // if there are several
};

class Sizes final : public Dissector::Visitor {
 public:
  // `wanted` is how many of the largest elements to keep.
  explicit Sizes(size_t wanted);

  // Names the file that the next elements are in.
  void start_file(std::string name) { file_ = std::move(name); }

  void value(const Dissector& walk, const Part& part) override;
  void open(const Dissector& walk, const Part& part) override;
  void close(const Dissector& walk, const Part& part) override;
  void other(const Dissector& walk, Dissector::Role role, uint64_t offset, uint64_t size,
             const std::string& text) override;
  void end_record(const Dissector& walk, const Record& record) override;

  // Largest first. Their bytes add up to the input.
  std::vector<SizeRow> rows() const;

  // Largest first: values, and elements of lists and streams that are not mostly one of those.
  std::vector<LargeElement> largest() const;

  uint64_t records() const { return records_; }

 private:
  struct Total {
    SizeRow row;
    Total* parent = nullptr;
    std::map<uint64_t, Total*> fields = {};
    std::map<std::string, Total*, std::less<>> named = {};  // by map key, or by the type in an Any
  };
  struct Open {
    Total* total;
    uint64_t largest_inside = 0;
  };

  Total& total_for(const Part& part);
  Total* add_total(Total& parent, std::string path);
  void offer(const Dissector& walk, uint64_t bytes, const Total* list);

  size_t wanted_;
  std::string file_;
  std::deque<Total> totals_;
  std::vector<Open> open_;
  std::multimap<uint64_t, std::pair<LargeElement, const Total*>> largest_;
  uint64_t records_ = 0;
};

}  // namespace pbtool
