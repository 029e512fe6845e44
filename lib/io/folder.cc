#include "io/folder.h"

#include <algorithm>
#include <deque>
#include <set>

#include "base/error.h"

namespace pbtool {

namespace fs = std::filesystem;

std::vector<fs::path> files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  std::set<fs::path> listed;
  std::deque<fs::path> waiting = {folder};
  for (std::error_code error, ignored; !waiting.empty();) {
    const fs::path current = std::move(waiting.front());
    waiting.pop_front();
    if (!listed.insert(fs::canonical(current, ignored)).second) continue;
    std::set<fs::directory_entry> entries;
    for (fs::directory_iterator entry(current, error); !error && entry != fs::directory_iterator();
         entry.increment(error))
      entries.insert(*entry);
    if (error && error != std::errc::permission_denied)
      throw Error({.cause = "cannot list the folder: " + error.message(), .input = current}, Fault::kSystem);
    for (const fs::directory_entry& entry : entries) {
      if (entry.path().filename().string().starts_with('.')) continue;
      if (entry.is_regular_file(ignored)) files.push_back(entry);
      if (entry.is_directory(ignored))
        waiting.insert(entry.is_symlink(ignored) ? waiting.end() : waiting.begin(), entry);
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace pbtool
