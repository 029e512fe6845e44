// A Summary as JSON Lines, and as a table for people.
#pragma once

#include "explore/summary.h"

namespace pbtool {

struct SummaryStyle {
  size_t top;  // how many of the commonest values to give
  BytesSpelling bytes;
  size_t width;
  bool color;
  bool lists_top;  // in the table, each of those values gets a line
};

std::string summary_as_json(const Summary& summary, const SummaryStyle& style);
std::string summary_as_table(const Summary& summary, const SummaryStyle& style);

}  // namespace pbtool
