// The .proto files of one load as they lie on disk: which file an import means, and by which name a file is
// imported. An import is looked for under the roots, and then among the files that were given.
#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "schema/catalog.h"
#include "schema/source/outline.h"

namespace pbtool {

struct SourceUnit {
  std::filesystem::path path;            // as shown
  std::string identity;                  // the same however the file is reached
  bool is_required = false;              // it was asked for by name
  std::optional<std::string> text = {};  // if it cannot be read again, as a pipe cannot
  Outline outline = {};
  std::string name = {};                           // by which it is imported
  std::optional<std::filesystem::path> root = {};  // under which its imports were found, if it is there too

  // What compiling it has come to.
  bool is_linking = false;
  const SchemaFile* linked = nullptr;
  std::optional<Error> fault = {};
  std::optional<Diagnostic> gap = {};  // an import that is missing or broken, here or further down
};

class SourceFiles {
 public:
  SourceFiles(const Catalog& loaded, const std::vector<std::string>& import_roots)
      : loaded_(loaded), roots_(import_roots.begin(), import_roots.end()) {}

  void add_folder(const std::filesystem::path& folder) { folders_.push_back(folder); }

  // Takes a new file in. One that cannot be read gets a fault.
  SourceUnit& unit_at(const std::filesystem::path& path, std::optional<std::string_view> text = std::nullopt);

  // Looking for an import may add to these.
  std::deque<SourceUnit>& units() { return units_; }

  // Those that declare or extend something whose name has this last part.
  std::vector<SourceUnit*> units_with(std::string_view last_part) const;
  // Those whose path ends in this file's name, without its folders.
  std::vector<SourceUnit*> units_called(std::string_view name) const;

  // nullptr if it is not on disk.
  SourceUnit* find_import(SourceUnit& importer, const std::string& name);

  // For a file that has none yet.
  void give_name(SourceUnit& unit);

 private:
  std::string identity_in_folder(const std::filesystem::path& path);
  std::vector<std::filesystem::path> roots_for(const SourceUnit& unit) const;
  SourceUnit* given_file_named(const std::string& name, const SourceUnit& importer) const;

  using Index = std::unordered_map<std::string_view, std::vector<SourceUnit*>>;

  const Catalog& loaded_;
  std::vector<std::filesystem::path> roots_;
  std::vector<std::filesystem::path> folders_;
  std::deque<SourceUnit> units_;
  std::unordered_map<std::string, std::string> folder_identities_;
  std::unordered_map<std::string_view, SourceUnit*> by_identity_;
  std::unordered_map<std::string_view, SourceUnit*> first_importers_;  // by the import
  Index by_file_name_;
  Index by_last_part_;
  std::unordered_set<std::string> taken_names_;
};

// The file's own folder, each folder above it, and the current one.
std::vector<std::filesystem::path> folders_around(const std::filesystem::path& file);

std::optional<std::filesystem::path> find_under(const std::vector<std::filesystem::path>& roots,
                                                const std::string& name);

std::filesystem::path identity_of(const std::filesystem::path& path);

}  // namespace pbtool
