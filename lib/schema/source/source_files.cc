#include "schema/source/source_files.h"

#include <algorithm>

#include "io/input.h"
#include "schema/types.h"

namespace pbtool {
namespace {

namespace fs = std::filesystem;

std::string_view file_name_in(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// Empty unless the file lies under the root.
std::string name_under(const fs::path& root, const SourceUnit& unit) {
  const std::string name = fs::path(unit.identity).lexically_relative(identity_of(root)).generic_string();
  return name.starts_with("..") ? "" : name;
}

// The file's name under the root that its package implies, as shop/v1/order.proto; empty if it lies
// elsewhere.
std::string name_by_package(const SourceUnit& unit) {
  std::string folder = unit.outline.package;
  std::replace(folder.begin(), folder.end(), '.', '/');
  const std::string name = (fs::path(folder) / unit.path.filename()).generic_string();
  return unit.identity.ends_with("/" + name) ? name : "";
}

template <typename Index>
std::vector<SourceUnit*> listed_under(const Index& index, std::string_view key) {
  const auto found = index.find(key);
  return found != index.end() ? found->second : std::vector<SourceUnit*>();
}

}  // namespace

// Each folder's links are followed only once, for all the files in it.
std::string SourceFiles::identity_in_folder(const fs::path& path) {
  if (std::error_code ignored; fs::is_symlink(path, ignored)) return identity_of(path);
  const std::string_view name = file_name_in(path.native());
  const auto [folder, is_new] = folder_identities_.try_emplace({path.c_str(), name.data()});
  if (is_new) folder->second = identity_of(folder->first + '.') / "";
  return folder->second + std::string(name);
}

SourceUnit& SourceFiles::unit_at(const fs::path& path, std::optional<std::string_view> text) {
  std::string identity = identity_in_folder(path);
  if (const auto known = by_identity_.find(identity); known != by_identity_.end()) return *known->second;
  SourceUnit& unit = units_.emplace_back(SourceUnit{path.lexically_normal(), std::move(identity)});
  by_identity_[unit.identity] = &unit;
  by_file_name_[file_name_in(unit.path.native())].push_back(&unit);
  try {
    if (text) unit.text = *text;
    unit.outline = outline_of(text ? *text : read_file(path));
  } catch (const Error& error) {
    unit.fault = error;
    unit.outline.is_reliable = false;
  }
  for (const std::string& name : unit.outline.imports) first_importers_.try_emplace(name, &unit);
  for (const Outline::Entry& entry : unit.outline.entries) {
    std::vector<SourceUnit*>& units = by_last_part_[last_part(entry.name)];
    if (units.empty() || units.back() != &unit) units.push_back(&unit);
  }
  return unit;
}

std::vector<SourceUnit*> SourceFiles::units_with(std::string_view last_part) const {
  return listed_under(by_last_part_, last_part);
}

std::vector<SourceUnit*> SourceFiles::units_called(std::string_view name) const {
  return listed_under(by_file_name_, file_name_in(name));
}

std::vector<fs::path> SourceFiles::roots_for(const SourceUnit& unit) const {
  std::vector<fs::path> roots = roots_;
  if (unit.root) roots.push_back(*unit.root);
  roots.insert(roots.end(), folders_.begin(), folders_.end());
  if (roots_.empty()) {
    const std::vector<fs::path> around = folders_around(unit.path);
    const std::string name = name_by_package(unit);
    const auto levels = static_cast<size_t>(std::count(name.begin(), name.end(), '/'));
    if (levels < around.size()) roots.push_back(around[levels]);
    roots.insert(roots.end(), around.begin(), around.end());
  }
  return roots;
}

SourceUnit* SourceFiles::find_import(SourceUnit& importer, const std::string& name) {
  SourceUnit* imported = nullptr;
  for (const fs::path& root : roots_for(importer)) {
    const std::optional<fs::path> path = find_under({root}, name);
    // A file called status.proto can import another of that name, but never itself.
    if (!path || &unit_at(*path) == &importer) continue;
    imported = &unit_at(*path);
    if (!imported->root) imported->root = root;
    if (!importer.root && !name_under(root, importer).empty()) importer.root = root;
    break;
  }
  if (imported == nullptr) imported = given_file_named(name, importer);
  if (imported != nullptr && imported->name.empty() && taken_names_.insert(name).second)
    imported->name = name;
  return imported;
}

// A file that was given with -s serves an import that ends like its path or, if nothing else does, like its
// name. It takes a bundled file's place only if it has the same package.
SourceUnit* SourceFiles::given_file_named(const std::string& name, const SourceUnit& importer) const {
  SourceUnit* same_file_name = nullptr;
  for (SourceUnit* unit : units_called(name)) {
    if (unit == &importer) continue;
    if (unit->identity.ends_with("/" + name)) return unit;
    const SchemaFile* bundled = Catalog::bundled().find_file(name);
    if (unit->is_required && loaded_.find_file(name) == nullptr &&
        (bundled == nullptr || bundled->descriptor.text(file_tag::kPackage) == unit->outline.package))
      same_file_name = unit;
  }
  return same_file_name;
}

void SourceFiles::give_name(SourceUnit& unit) {
  const std::string_view identity = unit.identity;
  for (size_t slash = 0; unit.name.empty() && slash != std::string_view::npos;
       slash = identity.find('/', slash + 1)) {
    if (const auto known = first_importers_.find(identity.substr(slash + 1)); known != first_importers_.end())
      find_import(*known->second, std::string(known->first));
  }
  if (!unit.name.empty()) return;
  std::vector<std::string> choices;
  for (const fs::path& root : roots_) choices.push_back(name_under(root, unit));
  if (unit.root) choices.push_back(name_under(*unit.root, unit));
  for (const fs::path& root : folders_) choices.push_back(name_under(root, unit));
  choices.push_back(name_by_package(unit));
  choices.push_back(unit.path.filename());
  choices.push_back(fs::path(unit.identity).relative_path());
  for (const std::string& choice : choices) {
    unit.name = choice;
    if (!choice.empty() && taken_names_.insert(choice).second) return;
  }
}

fs::path identity_of(const fs::path& path) {
  std::error_code error;
  fs::path identity = fs::weakly_canonical(path, error);
  return error ? path : identity;
}

std::vector<fs::path> folders_around(const fs::path& file) {
  std::vector<fs::path> folders;
  fs::path folder = file.lexically_normal().parent_path();
  for (fs::path above = identity_of(folder / "."); true; above = above.parent_path()) {
    folders.push_back(folder);
    if (!above.has_relative_path()) break;
    folder = (folder / "..").lexically_normal();
  }
  folders.emplace_back();
  return folders;
}

std::optional<fs::path> find_under(const std::vector<fs::path>& roots, const std::string& name) {
  for (const fs::path& root : roots) {
    std::error_code ignored;
    if (fs::is_regular_file(root / name, ignored)) return (root / name).lexically_normal();
  }
  return std::nullopt;
}

}  // namespace pbtool
