// What check found for each pair of files, and the forms in which CI systems take it.
#pragma once

#include <span>
#include <string>

#include "diff/goldens.h"

namespace pbtool {

struct Verdict {
  enum Kind : uint8_t { kSame, kDiffers, kMissing, kExtra, kUpdated, kAdded, kTrouble };

  FilePair files;
  Kind kind = kSame;
  std::string summary = {};  // one line
  std::string details = {};  // whole lines, without colour

  bool is_failure() const { return kind == kDiffers || kind == kMissing || kind == kExtra; }
};

// Its first line, for a person.
std::string verdict_line(const Verdict& verdict, bool color);

// "3 files: 2 same, 1 different".
std::string verdict_count(std::span<const Verdict> verdicts);

std::string junit_report(std::span<const Verdict> verdicts);

// A workflow command that marks the file in GitHub's view of a pull request.
std::string github_annotation(const Verdict& verdict);

// GitHub's runner takes ##[...] for a command anywhere in a line of the log.
std::string without_github_commands(std::string_view text);

}  // namespace pbtool
