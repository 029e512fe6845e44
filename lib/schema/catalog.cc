#include "schema/catalog.h"

#include "schema/bundled.h"
#include "schema/types.h"
#include "wire/cursor.h"

#include <algorithm>
#include <map>

namespace pbtool {

namespace {

// The first part of a package's name, with its dot, that has the most bytes of descriptors.
std::string_view largest_family(const std::vector<Descriptor>& files) {
  std::map<std::string_view, size_t> sizes;
  for (const Descriptor file : files) {
    const std::string_view package = file.text(file_tag::kPackage);
    if (const size_t dot = package.find('.'); dot != std::string_view::npos)
      sizes[package.substr(0, dot + 1)] += file.bytes().size();
  }
  return std::max_element(sizes.begin(), sizes.end(),
                          [](const auto& a, const auto& b) { return a.second < b.second; })
      ->first;
}

}  // namespace

const Catalog& Catalog::bundled() {
  static const Catalog& catalog = *[] {
    auto* built = new Catalog;  // never freed: taking it apart would only slow the exit
    built->types_.reserve(1024);
    const std::vector<Descriptor> files = Descriptor(bundled_descriptor_set()).children(set_tag::kFile);
    built->deferred_prefix_ = largest_family(files);
    for (const Descriptor file : files) {
      built->files_.emplace_back().descriptor = file;
      built->index_file(built->files_.back());
    }
    return built;
  }();
  return catalog;
}

const SchemaFile& Catalog::add(std::string descriptor, std::string origin) {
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
  file.descriptor = Descriptor(file.storage);
  index_file(file);
  return file;
}

void Catalog::index_file(SchemaFile& file) {
  file.name = file.descriptor.name();
  files_by_name_[file.name].push_back(&file);
  const bool is_bundled = file.storage.empty();
  if (is_bundled && file.descriptor.text(file_tag::kPackage).starts_with(deferred_prefix_))
    return deferred_.push_back(&file);
  index_types(file);
}

void Catalog::index_deferred() const {
  std::call_once(is_deferred_indexed_, [this] {
    for (const SchemaFile* file : deferred_) const_cast<Catalog*>(this)->index_types(*file);
  });
}

const std::deque<Declaration>& Catalog::declarations() const {
  index_deferred();
  return declarations_;
}

void Catalog::index_types(const SchemaFile& file) {
  index_scope(file, Site::kFile, file.descriptor, file.descriptor.text(file_tag::kPackage),
              Features::of_file(file.descriptor));
}

void Catalog::index_scope(const SchemaFile& file, Site site, Descriptor scope, std::string_view name,
                          Features features) {
  const auto declare = [&](Site kind, Descriptor descriptor) -> const Declaration& {
    declarations_.push_back(
        {kind, qualified(name, descriptor.name()), descriptor, &file, features.within(kind, descriptor)});
    return declarations_.back();
  };
  Index& types = !deferred_.empty() && name.starts_with(deferred_prefix_) ? deferred_types_ : types_;
  const bool top = site == Site::kFile;
  // In one pass, since every run that needs a bundled type waits for this.
  Cursor cursor(scope.bytes());
  for (WireField member; cursor.read(member);) {
    if (member.type != WireType::kLen) continue;
    const Descriptor descriptor(member.bytes());
    if (member.number == (top ? file_tag::kMessage : message_tag::kMessage)) {
      const Declaration& declared = declare(Site::kMessage, descriptor);
      types[declared.full_name].push_back(&declared);
      index_scope(file, Site::kMessage, descriptor, declared.full_name, declared.features);
    } else if (member.number == (top ? file_tag::kEnum : message_tag::kEnum)) {
      const Declaration& declared = declare(Site::kEnum, descriptor);
      types[declared.full_name].push_back(&declared);
    } else if (member.number == (top ? file_tag::kExtension : message_tag::kExtension)) {
      extensions_[absolute_name(descriptor.text(field_tag::kExtendee))].push_back(
          &declare(Site::kField, descriptor));
    }
  }
}

const SchemaFile* Catalog::find_file(std::string_view name, std::string_view origin) const {
  const auto found = files_by_name_.find(name);
  if (found == files_by_name_.end()) return nullptr;
  for (const SchemaFile* file : found->second) {
    if (file->origin == origin) return file;
  }
  return found->second.front();
}

Catalog::Declarations Catalog::find_types(std::string_view full_name) const {
  const bool is_deferred = !deferred_.empty() && full_name.starts_with(deferred_prefix_);
  if (is_deferred) index_deferred();
  const Index& types = is_deferred ? deferred_types_ : types_;
  const auto found = types.find(full_name);
  return found == types.end() ? Declarations() : found->second;
}

Catalog::Declarations Catalog::extensions_of(std::string_view full_name) const {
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
