// Compiles .proto files: finds their imports, gives each file the name that it is imported by, and links them
// in order. An import is looked for on disk, then among the files already loaded, then among the bundled
// ones.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/warnings.h"
#include "schema/names.h"

namespace pbtool {

class SourceSet {
 public:
  SourceSet(Names& names, const std::vector<std::string>& import_roots, Warnings& warnings);
  SourceSet(const SourceSet&) = delete;
  SourceSet& operator=(const SourceSet&) = delete;
  ~SourceSet();

  // A fault in this file is an error.
  void add_file(const std::filesystem::path& path, std::string_view text);

  // A fault in one of these is a warning, unless a file that was asked for by name needs it.
  void add_folder(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& files);

  // Adds them all to the loaded catalog.
  void link();

 private:
  class State;
  std::unique_ptr<State> state_;
};

// The file's own folder, each folder above it, and the current one.
std::vector<std::filesystem::path> folders_around(const std::filesystem::path& file);

std::optional<std::filesystem::path> find_under(const std::vector<std::filesystem::path>& roots,
                                                const std::string& name);

}  // namespace pbtool
