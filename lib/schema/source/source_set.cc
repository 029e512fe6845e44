#include "schema/source/source_set.h"

#include <algorithm>

#include "base/format.h"
#include "io/input.h"
#include "schema/names.h"
#include "schema/source/linker.h"
#include "schema/types.h"

namespace pbtool {
namespace {

// cpp_features.proto and its like hold options for code generators, and come with those.
bool is_language_features(std::string_view name) {
  return name.starts_with("google/protobuf/") && name.ends_with("_features.proto");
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
    if (is_short && found[i].starts_with('.') && scope_of(name).size() < file.proto.package().size())
      return std::string(name);
  }
  return {};
}

}  // namespace

SourceSet::SourceSet(Names& names, const std::vector<std::string>& import_roots)
    : names_(names), files_(names.compiled(), import_roots) {
  const auto find = [this](std::string_view name) { return compiled(name); };
  strict_ = std::make_unique<Linker>(find, Linker::kRefuse);
  tolerant_ = std::make_unique<Linker>(find, Linker::kLeaveAsWritten);
}

SourceSet::~SourceSet() = default;

void SourceSet::add_file(const std::filesystem::path& path, std::string_view text) {
  files_.unit_at(path, text).is_required = true;
}

void SourceSet::add_folder(const std::filesystem::path& folder,
                           const std::vector<std::filesystem::path>& files) {
  files_.add_folder(folder);
  for (const std::filesystem::path& file : files) files_.unit_at(file);
}

// A file whose outline cannot be trusted might declare anything, so it does not wait either.
void SourceSet::compile_required() {
  const size_t given = files_.units().size();
  // Their imports come first, since those decide by which names the files go.
  for (size_t index = 0; index < files_.units().size(); ++index) {
    SourceUnit& unit = files_.units()[index];
    if (!unit.is_required && index < given) continue;
    for (const std::string& name : unit.outline.imports) files_.find_import(unit, name);
  }
  for (size_t index = 0; index < given; ++index) {
    SourceUnit& unit = files_.units()[index];
    if (unit.is_required || !unit.outline.is_reliable) compile(unit);
    if (unit.is_required && unit.fault) throw Error(*unit.fault);
  }
}

void SourceSet::compile_all() {
  // NOLINTNEXTLINE(modernize-loop-convert): finding one file's imports adds others
  for (size_t index = 0; index < files_.units().size(); ++index) compile(files_.units()[index]);
}

void SourceSet::compile(SourceUnit& unit) {
  if (unit.linked != nullptr || std::exchange(unit.is_linking, true)) return;
  try {
    if (!unit.fault) link(unit);
  } catch (const Error& error) {
    unit.fault = error;
  }
  // One that has failed stays marked, so that it is neither tried nor reported again.
  if (unit.fault) return names_.add_problem(unit.fault->diagnostic(), kFileLeftOut);
  unit.is_linking = false;
}

void SourceSet::link(SourceUnit& unit) {
  const std::unique_ptr<ParsedFile> file =
      parse_proto_source(unit.path, unit.text ? *unit.text : read_file(unit.path));
  std::vector<std::string> found_at;
  const std::vector<std::string> lacking = link_imports(unit, *file, found_at);
  try {
    link_itself(unit, *file);
  } catch (Error& error) {
    if (error.diagnostic().cause.find("is not defined") != std::string::npos && !found_at.empty())
      error.diagnostic().remedy =
          format("its imports were taken to be {}; -I chooses others", join(found_at, ", "));
    throw;
  }
  for (const Diagnostic& option : file->dropped_options) names_.add_problem(option, kOptionLeftOut);
  if (!lacking.empty()) report_lacking(unit, *file, lacking);
}

// Returns the imports that are missing or broken, and takes them out of the file.
std::vector<std::string> SourceSet::link_imports(SourceUnit& unit, ParsedFile& file,
                                                 std::vector<std::string>& paths) {
  std::vector<SourceUnit*> imports;
  for (const std::string& name : file.proto.dependency()) imports.push_back(files_.find_import(unit, name));
  files_.give_name(unit);
  std::vector<std::string> missing;
  std::vector<std::string> lacking;
  for (int index = 0; index < file.proto.dependency_size(); ++index) {
    const std::string name = file.proto.dependency(index);
    SourceUnit* imported = imports[index];
    if (imported == nullptr) {
      if (compiled(name) == nullptr && !is_language_features(name)) missing.push_back(name);
      continue;
    }
    if (imported->is_linking && !imported->fault)
      throw Error(file.diagnostic(file.import_positions[name],
                                  format("the imports form a cycle: {} imports this file in turn", name)));
    compile(*imported);
    paths.push_back(imported->path);
    if (imported->fault) {
      if (lacking.empty()) unit.gap = imported->fault->diagnostic();
      lacking.push_back(name);
    } else {
      if (!unit.gap) unit.gap = imported->gap;
      file.proto.set_dependency(index, imported->name);
    }
  }
  if (!missing.empty())
    unit.gap = file.diagnostic(file.import_positions[missing.front()],
                               format("cannot find the import {}", join(missing, " or ")),
                               "give the folder that it is under with -I, or the file itself with -s");
  lacking.insert(lacking.begin(), missing.begin(), missing.end());
  drop_imports(file.proto, [&](const std::string& name) {
    return std::count(lacking.begin(), lacking.end(), name) != 0 || compiled(name) == nullptr;
  });
  return lacking;
}

void SourceSet::link_itself(SourceUnit& unit, ParsedFile& file) {
  file.proto.set_name(unit.name);
  if (unit.gap) {
    for_each_declaration(file.proto, [](Site /*site*/, auto& declaration) {
      take_options(declaration,
                   [](const pb::UninterpretedOption& option) { return option.name(0).is_extension(); });
    });
  }
  try {
    unit.linked = &names_.compiled().add(strict_->link(file), unit.path);
  } catch (const Error&) {
    if (!unit.gap) throw;
    unit.linked = &names_.compiled().add(tolerant_->link(file), unit.path, unit.gap);
  }
  by_name_.try_emplace(unit.name, unit.linked);
}

void SourceSet::report_lacking(const SourceUnit& unit, ParsedFile& file,
                               const std::vector<std::string>& lacking) {
  const std::string assumed = type_from_outer_package(file, unit.linked->descriptor);
  if (!assumed.empty()) {
    return names_.add_problem(
        file.diagnostic(file.import_positions[lacking.front()],
                        format("cannot load the import {}", join(lacking, " or "))),
        format("; if it has a {} of its own, {} is wrongly used in its place", last_part(assumed), assumed),
        true);
  }
  // A broken file has been reported by itself.
  if (unit.gap && unit.gap->input == file.path)
    names_.add_problem(*unit.gap, unit.linked->gap
                                      ? "; the types that need it cannot be used"
                                      : "; no type comes from it, so only custom options are left out");
}

const SchemaFile* SourceSet::compiled(std::string_view name) const {
  const auto own = by_name_.find(name);
  return own != by_name_.end() ? own->second : names_.find_file(name);
}

}  // namespace pbtool
