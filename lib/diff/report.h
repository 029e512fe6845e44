// Differences as text for a person, and as JSON for a program.
#pragma once

#include <array>
#include <map>
#include <string>

#include "diff/difference.h"
#include "diff/value_text.h"

namespace pbtool {

struct ReportStyle {
  bool color = false;
  size_t width = 100;
};

// One or more whole lines. None starts with the user's text.
std::string difference_text(const Difference& difference, ValueText& values, const ReportStyle& style);

// One line.
void append_difference_json(Buffer& out, const Difference& difference, ValueText& values);

class DifferenceCount {
 public:
  void add(const Difference& difference);
  uint64_t total() const { return total_; }

  // "3 differences: 2 changed, 1 added".
  std::string text() const;

  // Lines that say where a long report's differences gather. Empty for a short one.
  std::string commonest() const;

 private:
  uint64_t total_ = 0;
  std::array<uint64_t, std::size(kOpNames)> by_op_ = {};
  std::map<std::string, uint64_t, std::less<>> by_family_;
  uint64_t records_ = 0;
  std::pair<std::optional<uint64_t>, std::optional<uint64_t>> last_records_;
};

}  // namespace pbtool
