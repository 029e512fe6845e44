// Pairs golden files with actual ones.
#pragma once

#include <string>
#include <vector>

namespace pbtool {

struct FilePair {
  std::string name;    // the relative path that both have, less their extensions
  std::string golden;  // if there is none, where a new one would go
  std::string actual;  // empty if there is none
  bool has_golden = true;
  std::string trouble = {};  // why they cannot be paired, if they cannot
};

// `golden` and `actual` are two files or two folders; the first need not exist. Hidden files, schemas,
// READMEs and those in `others`, such as the report, are passed over. The pairs are in order of name.
std::vector<FilePair> pair_files(const std::string& golden, const std::string& actual,
                                 const std::vector<std::string>& others);

}  // namespace pbtool
