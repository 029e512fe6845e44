// What inspect, stats, guess and plot do with their inputs. Each returns whether the data was sound.
// Damage is reported after whatever could be shown; any other trouble is thrown.
#pragma once

#include "pipeline/opened_input.h"
#include "pipeline/reporter.h"

namespace pbtool {

struct ExploreSettings {
  InputSettings input;
  std::vector<std::string> files;
  std::string output;
  std::string to;
  std::string color = "auto";

  uint64_t skip = 0;  // inspect
  uint64_t limit = UINT64_MAX;
  bool full = false;

  uint64_t top = 0;  // stats and guess; 0 for their usual number of rows
  bool largest = false;

  std::vector<std::string> select;  // plot
  std::vector<std::string> as;
  std::string tag;
  bool log = false;
  bool histogram = false;

  // --to, or else the format that the output's name ends in, or else "text".
  std::string output_format() const;
};

bool run_inspect(const ExploreSettings& settings, Reporter& reporter);
bool run_stats(const ExploreSettings& settings, Reporter& reporter);
bool run_guess(const ExploreSettings& settings, Reporter& reporter);
bool run_plot(const ExploreSettings& settings, Reporter& reporter);

}  // namespace pbtool
