#include "schema/catalog.h"

#include <algorithm>
#include <cstring>

#include "base/format.h"
#include "schema/bundled.h"
#include "schema/types.h"
#include "wire/cursor.h"

namespace pbtool {
namespace {

bool mentions(const SchemaFile& file, std::string_view text) {
  const std::string_view bytes = file.descriptor.bytes();
  return memmem(bytes.data(), bytes.size(), text.data(), text.size()) != nullptr;
}

std::vector<std::string_view> files_declaring(std::string_view short_name) {
  const std::string_view table = bundled_short_names();
  const std::string word = format(" {} ", short_name);
  std::vector<std::string_view> paths;
  for (std::string_view rest = table;;) {
    const auto* found = static_cast<const char*>(memmem(rest.data(), rest.size(), word.data(), word.size()));
    if (found == nullptr) return paths;
    const std::string_view line = table.substr(std::string_view(table.data(), found).rfind('\n') + 1);
    paths.push_back(line.substr(0, line.find(' ')));
    rest = line.substr(line.find('\n') + 1);
  }
}

// The package comes right after the name, so the rest of the file need not be touched.
std::pair<std::string_view, std::string_view> name_and_package(Descriptor bundled) {
  Cursor cursor(bundled.bytes());
  WireField name;
  WireField next;
  const bool has_package = cursor.read(name) && cursor.read(next) && next.number == file_tag::kPackage;
  return {name.bytes(), has_package ? next.bytes() : ""};
}

}  // namespace

int generation_of(const SchemaFile& bundled) {
  static const std::vector<std::string_view> lines = split(trim(bundled_generations()), '\n');
  for (const std::string_view line : lines) {
    if (bundled.name.starts_with(line.substr(2))) return line[0] - '0';
  }
  return 1;
}

const Catalog& Catalog::bundled() {
  static const Catalog& catalog = *[] {
    auto* built = new Catalog;  // never freed: taking it apart would only slow the exit
    for (const Descriptor descriptor : Descriptor(bundled_descriptor_set()).children(set_tag::kFile)) {
      const auto [name, package] = name_and_package(descriptor);
      SchemaFile& file = built->files_.emplace_back();
      file.descriptor = descriptor;
      file.name = name;
      built->files_by_name_[name].push_back(&file);
      built->waiting_[package].push_back(&file);
    }
    return built;
  }();
  return catalog;
}

const SchemaFile& Catalog::add(std::string descriptor, std::string origin, std::optional<Diagnostic> gap) {
  const std::lock_guard lock(mutex_);
  edition_of(Descriptor(descriptor));  // refuses an unknown one before anything is changed
  if (const auto same_name = files_by_name_.find(Descriptor(descriptor).name());
      same_name != files_by_name_.end()) {
    for (const SchemaFile* file : same_name->second) {
      if (file->storage == descriptor) return *file;
    }
  }
  SchemaFile& file = files_.emplace_back();
  file.storage = std::move(descriptor);
  file.origin = std::move(origin);
  file.gap = std::move(gap);
  file.descriptor = Descriptor(file.storage);
  file.name = file.descriptor.name();
  files_by_name_[file.name].push_back(&file);
  index_types(file);
  return file;
}

template <typename IsWanted>
void Catalog::index_waiting(IsWanted is_wanted) const {
  for (auto& [package, files] : waiting_) {
    std::erase_if(files,
                  [&](const SchemaFile* file) { return is_wanted(*file) && (index_types(*file), true); });
  }
}

void Catalog::index_types(const SchemaFile& file) const {
  index_scope(file, Site::kFile, file.descriptor, file.descriptor.text(file_tag::kPackage),
              Features::of_file(file.descriptor));
}

void Catalog::index_scope(const SchemaFile& file, Site site, Descriptor scope, std::string_view name,
                          Features features) const {
  const auto declare = [&](Site kind, Descriptor descriptor) -> const Declaration& {
    declarations_.push_back(
        {kind, qualified(name, descriptor.name()), descriptor, &file, features.within(kind, descriptor)});
    const Declaration& declared = declarations_.back();
    if (kind == Site::kField) return declared;
    types_[declared.full_name].push_back(&declared);
    types_by_last_part_[last_part(declared.full_name)].push_back(&declared);
    types_by_file_[&file].push_back(&declared);
    return declared;
  };
  const bool top = site == Site::kFile;
  // In one pass, since every run that needs a bundled type waits for this.
  Cursor cursor(scope.bytes());
  for (WireField member; cursor.read(member);) {
    if (member.type != WireType::kLen) continue;
    const Descriptor descriptor(member.bytes());
    if (member.number == (top ? file_tag::kMessage : message_tag::kMessage)) {
      const Declaration& declared = declare(Site::kMessage, descriptor);
      index_scope(file, Site::kMessage, descriptor, declared.full_name, declared.features);
    } else if (member.number == (top ? file_tag::kEnum : message_tag::kEnum)) {
      declare(Site::kEnum, descriptor);
    } else if (member.number == (top ? file_tag::kExtension : message_tag::kExtension)) {
      extensions_[absolute_name(descriptor.text(field_tag::kExtendee))].push_back(
          &declare(Site::kField, descriptor));
    }
  }
}

const SchemaFile* Catalog::find_file(std::string_view name, std::string_view origin) const {
  const std::lock_guard lock(mutex_);
  const auto found = files_by_name_.find(name);
  if (found == files_by_name_.end()) return nullptr;
  for (const SchemaFile* file : found->second) {
    if (file->origin == origin) return file;
  }
  return found->second.front();
}

Catalog::Declarations Catalog::find_types(std::string_view full_name) const {
  const std::lock_guard lock(mutex_);
  for (std::string_view package = scope_of(full_name); !package.empty(); package = scope_of(package)) {
    const auto waiting = waiting_.find(package);
    if (waiting == waiting_.end()) continue;
    for (const SchemaFile* file : std::exchange(waiting->second, {})) index_types(*file);
  }
  const auto found = types_.find(full_name);
  return found == types_.end() ? Declarations() : found->second;
}

Catalog::Declarations Catalog::types_ending_in(std::string_view suffix) const {
  const std::lock_guard lock(mutex_);
  // This is how a descriptor spells the name of a declaration.
  const std::string field = format("\n{}{}", static_cast<char>(last_part(suffix).size()), last_part(suffix));
  const std::vector<std::string_view> listed =
      waiting_.empty() ? std::vector<std::string_view>() : files_declaring(last_part(suffix));
  index_waiting([&](const SchemaFile& file) {
    return file.name.starts_with("google/protobuf/") ? mentions(file, field)
                                                     : std::ranges::find(listed, file.name) != listed.end();
  });
  const auto named = types_by_last_part_.find(last_part(suffix));
  Declarations found = named != types_by_last_part_.end() ? named->second : Declarations();
  std::erase_if(found, [suffix](const Declaration* type) { return !has_suffix(type->full_name, suffix); });
  return found;
}

Catalog::Declarations Catalog::types_in(const SchemaFile& file) const {
  const std::lock_guard lock(mutex_);
  index_waiting([&](const SchemaFile& each) { return &each == &file; });
  return types_by_file_[&file];
}

Catalog::Declarations Catalog::all_types() const {
  const std::lock_guard lock(mutex_);
  index_waiting([](const SchemaFile&) { return true; });
  Declarations found;
  for (const Declaration& declared : declarations_) {
    if (declared.site != Site::kField) found.push_back(&declared);
  }
  return found;
}

Catalog::Declarations Catalog::extensions_of(std::string_view full_name) const {
  const std::lock_guard lock(mutex_);
  index_waiting([&](const SchemaFile& file) { return mentions(file, full_name); });
  const auto found = extensions_.find(full_name);
  return found == extensions_.end() ? Declarations() : found->second;
}

bool is_map_entry(Descriptor message) {
  return message.child(message_tag::kOptions).flag(option_tag::kMapEntry);
}

std::string_view absolute_name(std::string_view reference) {
  return reference.substr(reference.starts_with('.') ? 1 : 0);
}

}  // namespace pbtool
