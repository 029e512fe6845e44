// Lists the files below a folder.
#pragma once

#include <filesystem>
#include <vector>

namespace pbtool {

// In order of path, without hidden files and folders. Links to folders are followed, but each folder is
// listed once, by its real place if that lies below `folder` too.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder);

}  // namespace pbtool
