#include "schema/source/source_set.h"

#include <algorithm>
#include <deque>
#include <map>

#include "base/format.h"
#include "io/input.h"
#include "schema/source/linker.h"
#include "schema/types.h"

namespace pbtool {

namespace fs = std::filesystem;

struct SourceUnit {
  fs::path path;      // as shown
  fs::path identity;  // the same however the file is reached
  bool is_required = false;
  std::string name = {};  // by which it is imported
  std::unique_ptr<ParsedFile> parsed = nullptr;
  std::optional<Error> fault = {};
  std::vector<SourceUnit*> imports = {};  // one for each of the file's; nullptr if it is not on disk
  std::optional<fs::path> root = {};      // under which its imports were found, if the file is under it too
  bool is_linking = false;
  std::string missing_below = {};  // an import that is not found, of this file or of one that it imports
  const SchemaFile* linked = nullptr;
};

namespace {

fs::path identity_of(const fs::path& path) {
  std::error_code error;
  fs::path identity = fs::weakly_canonical(path, error);
  return error ? path : identity;
}

// Empty unless the file lies under the root.
std::string name_under(const fs::path& root, const SourceUnit& unit) {
  const std::string name = unit.identity.lexically_relative(identity_of(root)).generic_string();
  return name.starts_with("..") ? "" : name;
}

// cpp_features.proto and its like hold options for code generators, and come with those.
bool is_language_features(std::string_view name) {
  return name.starts_with("google/protobuf/") && name.ends_with("_features.proto");
}

// The file's name under the root that its package implies, as shop/v1/order.proto; empty if it lies
// elsewhere.
std::string name_by_package(const SourceUnit& unit) {
  std::string folder = unit.parsed ? unit.parsed->proto.package() : "";
  std::replace(folder.begin(), folder.end(), '.', '/');
  const std::string name = (fs::path(folder) / unit.path.filename()).generic_string();
  return unit.identity.string().ends_with("/" + name) ? name : "";
}

// A type that the file names without a package and that was found outside its own. A missing import could
// hold a nearer one of that name.
std::string type_from_outer_package(ParsedFile& file, Descriptor linked) {
  const auto type_names = [](pb::FileDescriptorProto& proto) {
    std::vector<std::string> names;
    for_each_declaration(proto, [&]<typename Declaration>(Site /*site*/, const Declaration& declaration) {
      if constexpr (std::is_same_v<Declaration, pb::FieldDescriptorProto>)
        names.push_back(declaration.type_name());
    });
    return names;
  };
  pb::FileDescriptorProto resolved;
  if (!resolved.ParseFromString(std::string(linked.bytes()))) return {};
  const std::vector<std::string> written = type_names(file.proto);
  const std::vector<std::string> found = type_names(resolved);
  for (size_t i = 0; i < written.size(); ++i) {
    const std::string_view name = absolute_name(found.at(i));
    const bool is_short = !written[i].empty() && written[i].find('.') == std::string::npos;
    if (is_short && scope_of(name).size() < file.proto.package().size()) return std::string(name);
  }
  return {};
}

}  // namespace

class SourceSet::State {
 public:
  State(Names& names, const std::vector<std::string>& roots, Warnings& warnings)
      : names_(names), roots_(roots.begin(), roots.end()), warnings_(warnings) {}

  void add_file(const fs::path& path, std::string_view text) { unit_at(path, text).is_required = true; }

  void add_folder(const fs::path& folder, const std::vector<fs::path>& files) {
    folders_.push_back(folder);
    for (const fs::path& file : files) unit_at(file);
  }

  void link() {
    // NOLINTNEXTLINE(modernize-loop-convert): finding one file's imports adds others
    for (size_t i = 0; i < units_.size(); ++i) find_imports(units_[i]);
    for (SourceUnit& unit : units_) give_name(unit);
    for (SourceUnit& unit : units_) {
      if (unit.is_required) link(unit);
    }
    std::map<std::string, Diagnostic> faults;
    for (SourceUnit& unit : units_) {
      try {
        link(unit);
      } catch (const Error& error) {
        faults.try_emplace(error.diagnostic().summary(), error.diagnostic());
      }
    }
    if (!faults.empty() && names_.loaded().files().empty()) throw Error(faults.begin()->second);
    for (auto& [summary, fault] : faults) {
      fault.cause += " (so this file and those that import it are left out)";
      warnings_.add({}, std::move(fault));
    }
  }

 private:
  SourceUnit& unit_at(const fs::path& path, std::optional<std::string_view> text = std::nullopt) {
    SourceUnit*& known = by_identity_[identity_of(path)];
    if (known != nullptr) return *known;
    SourceUnit& unit = units_.emplace_back(SourceUnit{path.lexically_normal(), identity_of(path)});
    known = &unit;
    try {
      unit.parsed = parse_proto_source(unit.path, text ? *text : read_file(path));
    } catch (const Error& error) {
      unit.fault = error;
    }
    return unit;
  }

  std::vector<fs::path> roots_for(const SourceUnit& unit) const {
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

  void find_imports(SourceUnit& unit) {
    if (!unit.parsed) return;
    const std::vector<fs::path> roots = roots_for(unit);
    for (const std::string& name : unit.parsed->proto.dependency()) {
      SourceUnit* imported = nullptr;
      for (const fs::path& root : roots) {
        const std::optional<fs::path> path = find_under({root}, name);
        // A file called status.proto can import another of that name, but never itself.
        if (!path || identity_of(*path) == unit.identity) continue;
        imported = &unit_at(*path);
        if (!imported->root) imported->root = root;
        if (!unit.root && !name_under(root, unit).empty()) unit.root = root;
        break;
      }
      if (imported == nullptr) imported = given_file_named(name, unit);
      if (imported != nullptr && imported->name.empty() && by_name_.try_emplace(name, imported).second)
        imported->name = name;
      unit.imports.push_back(imported);
    }
  }

  // A file that was given with -s serves an import that ends like its path or, if nothing else does, like its
  // name.
  SourceUnit* given_file_named(const std::string& name, const SourceUnit& importer) {
    SourceUnit* same_file_name = nullptr;
    for (SourceUnit& unit : units_) {
      if (&unit == &importer || unit.path.filename() != fs::path(name).filename()) continue;
      if (unit.identity.string().ends_with("/" + name)) return &unit;
      if (unit.is_required && names_.find_file(name) == nullptr) same_file_name = &unit;
    }
    return same_file_name;
  }

  // For a file that nothing imports.
  void give_name(SourceUnit& unit) {
    if (!unit.name.empty()) return;
    std::vector<std::string> choices;
    for (const fs::path& root : roots_) choices.push_back(name_under(root, unit));
    if (unit.root) choices.push_back(name_under(*unit.root, unit));
    for (const fs::path& root : folders_) choices.push_back(name_under(root, unit));
    choices.push_back(name_by_package(unit));
    choices.push_back(unit.path.filename());
    choices.push_back(unit.identity.relative_path());
    for (const std::string& choice : choices) {
      unit.name = choice;
      if (!choice.empty() && by_name_.try_emplace(choice, &unit).second) return;
    }
  }

  void link(SourceUnit& unit) {
    if (unit.fault) throw Error(*unit.fault);
    if (unit.linked != nullptr) return;
    unit.is_linking = true;
    try {
      link_imports(unit);
      link_itself(unit);
    } catch (const Error& error) {
      unit.fault = error;
      throw;
    }
    unit.is_linking = false;
  }

  void link_imports(SourceUnit& unit) {
    ParsedFile& file = *unit.parsed;
    for (int i = 0; i < file.proto.dependency_size(); ++i) {
      SourceUnit* imported = unit.imports[i];
      if (imported == nullptr) continue;
      if (imported->is_linking && !imported->fault) {
        throw Error(file.diagnostic(
            file.import_positions[file.proto.dependency(i)],
            format("the imports form a cycle: {} imports this file in turn", imported->name)));
      }
      link(*imported);
      if (unit.missing_below.empty()) unit.missing_below = imported->missing_below;
      file.proto.set_dependency(i, imported->name);
    }
  }

  void link_itself(SourceUnit& unit) {
    ParsedFile& file = *unit.parsed;
    file.proto.set_name(unit.name);
    std::vector<std::string> missing;
    drop_imports(file.proto, [&](const std::string& name) {
      if (compiled(name) != nullptr) return false;
      if (!is_language_features(name)) missing.insert(missing.begin(), name);
      return true;
    });
    if (!missing.empty()) unit.missing_below = missing.front();
    if (!unit.missing_below.empty()) {
      for_each_declaration(file.proto, [](Site /*site*/, auto& declaration) {
        take_options(declaration,
                     [](const pb::UninterpretedOption& option) { return option.name(0).is_extension(); });
      });
    }
    try {
      unit.linked = &names_.loaded().add(linker_.link(file), unit.path);
    } catch (Error& error) {
      Diagnostic& fault = error.diagnostic();
      if (fault.cause.find("is not defined") == std::string::npos) throw;
      if (missing.empty()) {
        fault.remedy = import_facts(unit);
        throw;
      }
      throw Error(file.diagnostic(file.import_positions[missing.front()],
                                  format("cannot find the import {}; without it, at {}:{}: {}",
                                         join(missing, " or "), fault.line, fault.column, fault.cause),
                                  "give the folder that it is under with -I, or the file itself with -s"));
    }
    if (missing.empty()) return;
    const std::string assumed = type_from_outer_package(file, unit.linked->descriptor);
    for (const std::string& name : missing) {
      if (!warned_.insert(name).second && assumed.empty()) continue;
      const std::string effect = assumed.empty()
                                     ? "no type comes from it, so only custom options are left out"
                                     : format("if it has a {} of its own, {} is wrongly used in its place",
                                              last_part(assumed), assumed);
      warnings_.add({}, file.diagnostic(file.import_positions[name],
                                        format("cannot find the import {}; {}", name, effect)));
    }
  }

  // What may explain a name that is not defined.
  static std::string import_facts(const SourceUnit& unit) {
    if (!unit.missing_below.empty())
      return format("an import of its imports, {}, is not found", unit.missing_below);
    std::vector<std::string> paths;
    for (const SourceUnit* imported : unit.imports) {
      if (imported != nullptr) paths.push_back(imported->path);
    }
    return paths.empty() ? ""
                         : format("its imports were taken to be {}; -I chooses others", join(paths, ", "));
  }

  const SchemaFile* compiled(std::string_view name) const {
    const auto own = by_name_.find(std::string(name));
    return own != by_name_.end() && own->second->linked != nullptr ? own->second->linked
                                                                   : names_.find_file(name);
  }

  Names& names_;
  std::vector<fs::path> roots_;
  std::vector<fs::path> folders_;
  Warnings& warnings_;
  std::deque<SourceUnit> units_;
  std::map<fs::path, SourceUnit*> by_identity_;
  std::map<std::string, SourceUnit*> by_name_;
  std::set<std::string> warned_;
  Linker linker_{[this](std::string_view name) { return compiled(name); }};
};

SourceSet::SourceSet(Names& names, const std::vector<std::string>& import_roots, Warnings& warnings)
    : state_(std::make_unique<State>(names, import_roots, warnings)) {}
SourceSet::~SourceSet() = default;

void SourceSet::add_file(const fs::path& path, std::string_view text) { state_->add_file(path, text); }
void SourceSet::add_folder(const fs::path& folder, const std::vector<fs::path>& files) {
  state_->add_folder(folder, files);
}
void SourceSet::link() { state_->link(); }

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
