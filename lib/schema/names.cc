#include "schema/names.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "schema/source/source_set.h"
#include "schema/types.h"

namespace pbtool {
namespace {

bool is_type(const Outline::Entry& entry) {
  return entry.site == Site::kMessage || entry.site == Site::kEnum;
}

bool imports(const SchemaFile& file, const SchemaFile& other) {
  const auto names = file.descriptor.texts(file_tag::kImport);
  return std::find(names.begin(), names.end(), other.name) != names.end();
}

// What a declaration means for data. Copies of one file differ in the rest, such as default JSON names.
std::string essence(const Declaration& type) {
  if (type.site == Site::kEnum) return std::string(type.descriptor.bytes());
  std::string text;
  for (const Descriptor field : type.descriptor.children(message_tag::kField)) {
    const std::string_view json_name = field.text(field_tag::kJsonName);
    text += format("{} {} {} {} {} {} {};", field.name(), field.number(field_tag::kNumber),
                   field.number(field_tag::kLabel), field.number(field_tag::kType),
                   field.text(field_tag::kTypeName), field.has(field_tag::kOneof),
                   json_name == to_json_name(field.name()) ? "" : json_name);
  }
  return text;
}

std::string place_of(const SchemaFile& file) {
  return file.origin.ends_with(file.name) ? file.origin : format("{} ({})", file.origin, file.name);
}

std::set<std::string_view> matching(const Catalog& catalog, std::string_view suffix, bool enums_too) {
  std::set<std::string_view> names;
  for (const Declaration* type : catalog.types_ending_in(suffix)) {
    if (type->site == Site::kEnum ? enums_too : !is_map_entry(type->descriptor))
      names.insert(type->full_name);
  }
  return names;
}

// A name that led to one bundled type keeps leading to it when a later release bundles another that fits.
std::set<std::string_view> matching_bundled(std::string_view suffix, bool enums_too) {
  const std::set<std::string_view> names = matching(Catalog::bundled(), suffix, enums_too);
  std::map<int, std::set<std::string_view>> by_generation;
  for (const std::string_view name : names)
    by_generation[generation_of(*Catalog::bundled().find_types(name).front()->file)].insert(name);
  return !names.empty() && by_generation.begin()->second.size() == 1 ? by_generation.begin()->second : names;
}

template <typename List>
std::string listed(std::string_view heading, const List& names) {
  constexpr size_t kMostListed = 20;
  std::string text(heading);
  size_t count = 0;
  for (const auto& name : names) {
    if (count++ < kMostListed) text += format("\n  {}", name);
  }
  return count > kMostListed ? format("{}\n  and {} more", text, count - kMostListed) : text;
}

// The types whose last parts are nearest to `name`, or failing that to its last part.
std::vector<std::string> types_like(std::string_view name, const std::vector<std::string>& all) {
  for (const std::string_view wanted : {name, last_part(name)}) {
    const auto dots = std::count(wanted.begin(), wanted.end(), '.');
    std::vector<std::string> suffixes;
    for (const std::string& full_name : all) {
      std::string_view scope = full_name;
      for (auto i = dots; i >= 0; --i) scope = scope_of(scope);
      suffixes.push_back(full_name.substr(scope.empty() ? 0 : scope.size() + 1));
    }
    const std::vector<std::string> nearest = nearest_names(wanted, suffixes);
    std::vector<std::string> found;
    for (size_t i = 0; i < all.size(); ++i) {
      if (std::find(nearest.begin(), nearest.end(), suffixes[i]) != nearest.end()) found.push_back(all[i]);
    }
    if (!found.empty()) return found;
  }
  std::vector<std::string> containing;
  std::copy_if(all.begin(), all.end(), std::back_inserter(containing),
               [part = lower_case(last_part(name))](const std::string& each) {
                 return lower_case(last_part(each)).find(part) != std::string::npos;
               });
  return containing;
}

}  // namespace

Names::Names() = default;
Names::~Names() = default;

SourceSet& Names::add_sources(const std::vector<std::string>& import_roots) {
  return *sources_.emplace_back(std::make_unique<SourceSet>(*this, import_roots));
}

// Calls `visit(sources, unit, entry)` for what the files' outlines have under this last part of a name, or
// for all that they have if it is empty.
template <typename Visit>
void Names::for_each_outlined(std::string_view last, Visit visit) const {
  const std::lock_guard lock(mutex_);
  for (const std::unique_ptr<SourceSet>& sources : sources_) {
    std::vector<SourceUnit*> units = sources->files().units_with(last);
    if (last.empty()) {
      for (SourceUnit& unit : sources->files().units()) units.push_back(&unit);
    }
    for (SourceUnit* unit : units) {
      for (const Outline::Entry& entry : unit->outline.entries) {
        if (last.empty() || last_part(entry.name) == last) visit(*sources, *unit, entry);
      }
    }
  }
}

const Catalog& Names::loaded() const {
  const std::lock_guard lock(mutex_);
  for (const std::unique_ptr<SourceSet>& sources : sources_) sources->compile_all();
  if (loaded_.files().empty() && !problems_.empty()) throw Error(problems_.front().diagnostic);
  return loaded_;
}

bool Names::has_loaded() const {
  const std::lock_guard lock(mutex_);
  return !loaded_.files().empty() || std::any_of(sources_.begin(), sources_.end(), [](const auto& each) {
    return !each->files().units().empty();
  });
}

bool Names::is_required(const SchemaFile& file) const {
  const std::lock_guard lock(mutex_);
  for (const std::unique_ptr<SourceSet>& sources : sources_) {
    for (const SourceUnit* unit : sources->files().units_called(file.origin)) {
      if (unit->linked == &file && unit->is_required) return true;
    }
  }
  return false;
}

void Names::compile_services(std::string_view suffix) const {
  for_each_outlined(last_part(suffix),
                    [&](SourceSet& sources, SourceUnit& unit, const Outline::Entry& entry) {
                      if (entry.site != Site::kService || !(suffix.empty() || has_suffix(entry.name, suffix)))
                        return;
                      sources.compile(unit);
                      if (unit.fault && !suffix.empty()) throw Error(*unit.fault);
                    });
}

void Names::compile_files(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  for (const std::unique_ptr<SourceSet>& sources : sources_) {
    for (SourceUnit* unit : sources->files().units_called(name)) {
      if (unit->identity.ends_with(format("/{}", name)) || unit->path == name) sources->compile(*unit);
    }
  }
}

const Error* Names::fault_of_type(std::string_view suffix, bool is_full) const {
  const Error* fault = nullptr;
  for_each_outlined(last_part(suffix), [&](SourceSet&, const SourceUnit& unit, const Outline::Entry& entry) {
    if (is_type(entry) && unit.fault && (is_full ? entry.name == suffix : has_suffix(entry.name, suffix)))
      fault = &*unit.fault;
  });
  return fault;
}

const SchemaFile* Names::find_file(std::string_view name, std::string_view origin) const {
  const std::lock_guard lock(mutex_);
  if (loaded_.find_file(name) == nullptr) compile_files(name);
  const SchemaFile* file = loaded_.find_file(name, origin);
  return file != nullptr ? file : Catalog::bundled().find_file(name);
}

const Declaration* Names::find_type(std::string_view full_name, const SchemaFile* from) const {
  if (last_part(full_name).empty()) return nullptr;
  for_each_outlined(last_part(full_name),
                    [&](SourceSet& sources, SourceUnit& unit, const Outline::Entry& entry) {
                      if (is_type(entry) && entry.name == full_name) sources.compile(unit);
                    });
  Catalog::Declarations found = loaded_.find_types(full_name);
  if (const Error* fault = found.empty() ? fault_of_type(full_name, true) : nullptr) throw Error(*fault);
  if (found.empty()) found = Catalog::bundled().find_types(full_name);
  if (found.size() <= 1) return found.empty() ? nullptr : found.front();
  if (from != nullptr) {
    for (const Declaration* type : found) {
      if (type->file == from) return type;
    }
    for (const Declaration* type : found) {
      if (imports(*from, *type->file) && find_file(type->file->name, from->origin) == type->file) return type;
    }
  }
  // Google's own types only ever gain fields, and most descriptor sets carry a copy.
  if (full_name.starts_with("google.protobuf.")) return found.front();
  for (const Declaration* type : found) {
    if (essence(*type) == essence(*found.front())) continue;
    fail(format("{} is declared differently in {} and in {}", full_name, place_of(*found.front()->file),
                place_of(*type->file)),
         "load only one of them, whether with -s or in PBTOOL_SCHEMA");
  }
  return found.front();
}

const Declaration* Names::find_reference(std::string_view reference, std::string_view scope,
                                         const SchemaFile& from) const {
  if (reference.starts_with('.')) return find_type(absolute_name(reference), &from);
  if (from.gap) return nullptr;  // the linker has looked in all that the file imports
  for (;; scope = scope_of(scope)) {
    const Declaration* type = find_type(qualified(scope, reference), &from);
    if (type != nullptr || scope.empty()) return type;
  }
}

void Names::fail_reference(std::string_view user, std::string_view reference, const SchemaFile& from) const {
  if (from.gap) {
    const Error* fault = fault_of_type(absolute_name(reference), false);
    Diagnostic gap = fault != nullptr ? fault->diagnostic() : *from.gap;
    gap.cause += format(" (and {} needs the type {})", user, absolute_name(reference));
    throw Error(gap);
  }
  std::vector<std::string> missing;
  for (const std::string_view name : from.descriptor.texts(file_tag::kImport)) {
    if (find_file(name) == nullptr) missing.emplace_back(name);
  }
  throw Error({.cause = format("{} has the type {}, which is not loaded", user, absolute_name(reference)),
               .remedy = missing.empty() ? "add the schema that declares it with another -s"
                                         : format("{} imports {}: add that schema with another -s", from.name,
                                                  join(missing, ", ")),
               .input = from.origin});
}

std::vector<const Declaration*> Names::extensions_of(std::string_view full_name) const {
  for_each_outlined(last_part(full_name),
                    [&](SourceSet& sources, SourceUnit& unit, const Outline::Entry& entry) {
                      if (entry.site == Site::kField && has_suffix(full_name, absolute_name(entry.name)))
                        sources.compile(unit);
                    });
  std::vector<const Declaration*> all = loaded_.extensions_of(full_name);
  // Only Google's types are extended by the bundled files, so others need not wait for their index.
  if (full_name.starts_with("google.protobuf.")) {
    const Catalog::Declarations bundled = Catalog::bundled().extensions_of(full_name);
    all.insert(all.end(), bundled.begin(), bundled.end());
  }
  return all;
}

std::set<std::string_view> Names::loaded_names(std::string_view suffix, bool enums_too) const {
  std::set<std::string_view> names = matching(loaded_, suffix, enums_too);
  for_each_outlined(last_part(suffix), [&](SourceSet&, const SourceUnit& unit, const Outline::Entry& entry) {
    if (unit.linked == nullptr && (enums_too ? is_type(entry) : entry.site == Site::kMessage) &&
        has_suffix(entry.name, suffix))
      names.insert(entry.name);
  });
  return names;
}

const Declaration& Names::choose(std::string_view name, bool enums_too) const {
  name = absolute_name(name);
  // A full name needs no search.
  const bool is_full = !has_loaded() && !Catalog::bundled().find_types(name).empty();
  if (const Declaration* type = is_full ? find_type(name) : nullptr;
      type != nullptr && type->site == Site::kMessage && !is_map_entry(type->descriptor))
    return *type;
  std::set<std::string_view> candidates = loaded_names(name, enums_too);
  if (!candidates.contains(name) && (candidates.empty() || name.find('.') != std::string_view::npos)) {
    std::set<std::string_view> bundled = matching_bundled(name, enums_too);
    if (candidates.empty() || bundled.contains(name)) candidates = std::move(bundled);
  }
  if (candidates.contains(name)) candidates = {name};
  if (const Declaration* type = candidates.size() == 1 ? find_type(*candidates.begin()) : nullptr)
    return *type;
  if (candidates.size() > 1) {
    fail(format("the type name {} is ambiguous", quote(name)),
         listed("give more of one of these:", candidates));
  }
  if (!loaded_names(name, true).empty() || !matching(Catalog::bundled(), name, true).empty()) {
    fail(format("{} is an enum, not a message type", quote(name)), "give the message that holds it");
  }
  fail_unknown(name);
}

void Names::fail_unknown(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  const std::string cause = format("unknown type {}", quote(name));
  const std::vector<std::string> own = message_names(true);
  std::vector<std::string> similar = types_like(name, own);
  // A type of the same name in another package is no slip of the pen. It may be another version.
  if (similar.empty() || last_part(similar.front()) == last_part(name)) {
    const auto lacking = [&](const std::string& what) {
      fail(cause + "; it may be in a file that is not loaded", what);
    };
    // What a folder lacks shows only once it is compiled, which for a vast one is too slow for a hint.
    constexpr size_t kMostToCompile = 5000;
    if (own.size() <= kMostToCompile) loaded();
    const std::string folder = replaced(scope_of(name), {{".", "/"}}) + '/';
    for (const bool must_fit : {true, false}) {
      for (const Problem& problem : problems_) {
        const std::string summary = problem.diagnostic.summary();
        if (problem.effect != kOptionLeftOut && (!must_fit || summary.find(folder) != std::string::npos))
          lacking(summary);
      }
    }
    // NOLINTNEXTLINE(modernize-loop-convert): looking for a file may compile more
    for (size_t index = 0; index < loaded_.files().size(); ++index) {
      const SchemaFile& file = loaded_.files()[index];
      for (const std::string_view import : file.descriptor.texts(file_tag::kImport)) {
        if (find_file(import) == nullptr)
          lacking(format("{} imports {}: add that schema with another -s", file.name, import));
      }
    }
  }
  if (similar.empty()) similar = types_like(name, message_names());
  if (similar.size() == 1) fail(cause, format("did you mean {}?", similar.front()));
  if (!similar.empty()) fail(cause, listed("did you mean one of these?", similar));
  if (!own.empty()) fail(cause, listed("the loaded types are:", own));
  fail(cause, "`pbtool schema list` shows the bundled types; load your own with -s FILE.proto");
}

std::vector<std::string> Names::message_names(bool loaded_only) const {
  std::set<std::string_view> names;
  const auto add_from = [&names](const Catalog& catalog) {
    for (const Declaration* type : catalog.all_types()) {
      if (type->site == Site::kMessage && !is_map_entry(type->descriptor)) names.insert(type->full_name);
    }
  };
  add_from(loaded_);
  for_each_outlined("", [&](SourceSet&, const SourceUnit& unit, const Outline::Entry& entry) {
    if (entry.site == Site::kMessage && unit.linked == nullptr && !unit.fault) names.insert(entry.name);
  });
  if (!loaded_only) add_from(Catalog::bundled());
  return {names.begin(), names.end()};
}

void Names::add_problem(Diagnostic problem, std::string_view effect, bool may_mislead) {
  problems_.push_back({std::move(problem), std::string(effect), may_mislead});
}

void Names::report_problems(Warnings& warnings) const {
  const std::lock_guard lock(mutex_);
  const bool has_warned = reported_problems_ != 0;
  const std::span<const Problem> fresh =
      std::span(problems_).subspan(std::exchange(reported_problems_, problems_.size()));
  auto first = std::find_if(fresh.begin(), fresh.end(), [](const Problem& each) { return each.may_mislead; });
  if (first == fresh.end() && !has_warned) first = fresh.begin();
  if (first == fresh.end()) return;
  std::vector<std::string> others;
  for (const Problem& problem : fresh) {
    if (&problem != &*first && problem.diagnostic.cause != first->diagnostic.cause)
      others.push_back(problem.diagnostic.summary() + problem.effect);
  }
  Diagnostic warning = first->diagnostic;
  warning.cause += first->effect;
  if (!others.empty()) warning.remedy = listed("the schema has more such problems:", others);
  warnings.add({}, std::move(warning));
}

}  // namespace pbtool
