// The check command: compares each golden file with its actual one, and brings goldens up to date.
#pragma once

#include "commands/comparison.h"

namespace pbtool {

struct CheckSettings {
  DiffSettings diff;  // the goldens are on the left
  bool update = false;
  std::string junit;
  std::string config;
  bool annotates = false;  // for GitHub Actions
};

enum class CheckResult : uint8_t { kSame, kDifferent, kTrouble };

// Trouble with one file is reported, and the others are still checked. Any other is thrown.
CheckResult run_check(const CheckSettings& settings, Reporter& reporter);

}  // namespace pbtool
