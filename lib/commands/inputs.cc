#include "commands/inputs.h"

#include "ecosystem/ecosystem.h"
#include "io/folder.h"

namespace pbtool {

std::vector<std::string> files_of(const std::vector<std::string>& paths, const std::string& output) {
  std::vector<std::string> files;
  std::error_code ignored;
  for (const std::string& path : paths) {
    if (path == "-" || !std::filesystem::is_directory(path, ignored)) {
      files.push_back(path);
      continue;
    }
    const size_t earlier = files.size();
    for (const std::filesystem::path& file : files_under(path)) {
      if (role_of(file) == FileRole::kRecords && !std::filesystem::equivalent(file, output, ignored))
        files.push_back(file);
    }
    if (files.size() == earlier) throw Error({.cause = "this folder holds no files", .input = path});
  }
  return files;
}

}  // namespace pbtool
