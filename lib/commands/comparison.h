// Compares two inputs: what diff does once and check does for each pair of files.
#pragma once

#include <array>

#include "diff/compare.h"
#include "diff/report.h"
#include "pipeline/opened_input.h"
#include "pipeline/reporter.h"

namespace pbtool {

struct DiffSettings {
  struct OneSide {
    std::string path;
    std::string from;
    std::string framing;
  };

  InputSettings input;  // its `from` and `framing` serve a side that does not tell its own
  std::array<OneSide, 2> sides;
  CompareSettings compare;
  std::string color = "auto";
  std::string output;
  std::string to;

  InputSettings input_of(Side side, const std::string& path) const;
};

class Comparison {
 public:
  // Opens both, and settles their type.
  Comparison(const DiffSettings& settings, std::array<InputSource, 2> sources,
             const std::shared_ptr<const Schema>& schema, Reporter& reporter);

  OpenedInput& input(Side side) { return inputs_[side]; }
  const InputSettings& settings(Side side) const { return input_settings_[side]; }
  bool has_one_type() const { return inputs_[kLeft].type->full_name == inputs_[kRight].type->full_name; }
  const Rules& rules() const { return rules_; }
  ValueText& values() { return values_; }

  // Trouble with either input is thrown.
  void run(const Comparer::Report& report);

 private:
  std::array<OpenedInput, 2> open(std::array<InputSource, 2> sources,
                                  const std::shared_ptr<const Schema>& schema);

  const DiffSettings& settings_;
  Reporter& reporter_;
  std::array<InputSettings, 2> input_settings_;
  std::array<OpenedInput, 2> inputs_;
  Rules rules_;
  ValueText values_;
};

// Prints the differences, and returns whether there are any. All trouble is thrown.
bool run_diff(const DiffSettings& settings, Reporter& reporter);

}  // namespace pbtool
