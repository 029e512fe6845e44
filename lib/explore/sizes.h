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

  // For a thread to sum up one batch in, with no bounds on its rows. take() adds it to this one and empties
  // it, with the same result as if this one had seen those records.
  Sizes new_part() const { return {wanted_, SIZE_MAX}; }
  void take(Sizes& part);

  void value(const Dissector& walk, const Part& part) override;
  void open(const Dissector& walk, const Part& part) override;
  void close(const Dissector& walk, const Part& part) override;
  void other(const Dissector& walk, Dissector::Role role, uint64_t offset, uint64_t size,
             const Dissector::Describe& describe) override;
  void end_record(const Dissector& walk, const Record& record) override;

  // Largest first. Their bytes add up to the input. Only the largest keys of a map have rows of their own.
  std::vector<SizeRow> rows();

  // Largest first: values, and elements of lists and streams that are not mostly one of those.
  std::vector<LargeElement> largest() const;

  uint64_t records() const { return records_; }

 private:
  struct Total {
    enum Kind : uint8_t { kField, kKey, kPacked, kOther };

    SizeRow row;  // with only the last step of its path
    Total* parent = nullptr;
    Kind kind = kField;
    uint64_t number = 0;    // twice a field's number, and one more if it is declared
    std::string name = {};  // of any other kind
    std::map<uint64_t, Total*> fields = {};
    std::map<std::string, Total*, std::less<>> named = {};
    Total* merged_into = nullptr;
    bool is_shed = false;  // its bytes are to count towards its map
  };

  struct Open {
    Total* total;
    uint64_t largest_inside = 0;
  };

  Sizes(size_t wanted, size_t most_totals);

  void add_totals(std::deque<Total>& others);
  void keep_largest_keys(size_t most);
  void make_room();

  Total& total_for(const Part& part);
  template <typename Step>
  Total& child(Total& parent, Total::Kind kind, uint64_t number, std::string_view name, Step step);
  bool is_wanted(uint64_t bytes) const { return bytes > floor_; }
  void offer(const Dissector& walk, uint64_t bytes, const Total* list);
  void keep(LargeElement element, const Total* list);

  size_t wanted_;
  size_t most_totals_;  // past this, bytes count towards the message that holds them
  size_t keys_ = 0;
  uint64_t floor_ = 0;  // an element has to be larger than this to be among the largest
  std::string file_;
  std::deque<Total> totals_;
  std::vector<Open> open_;
  std::multimap<uint64_t, std::pair<LargeElement, const Total*>> largest_;
  uint64_t records_ = 0;
};

}  // namespace pbtool
