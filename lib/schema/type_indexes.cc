#include "schema/type_indexes.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/format.h"
#include "schema/names.h"

namespace pbtool {
namespace {

const SchemaFile& main_file(const Catalog& loaded) {
  std::set<std::string_view> imported;
  for (const SchemaFile& file : loaded.files()) {
    for (const std::string_view name : file.descriptor.texts(file_tag::kImport)) imported.insert(name);
  }
  std::vector<const SchemaFile*> roots;
  for (const SchemaFile& file : loaded.files()) {
    if (!imported.contains(file.name)) roots.push_back(&file);
  }
  if (roots.size() != 1) {
    fail(format("a Confluent header points into one file, and {} are loaded", roots.size()),
         "give only the record's own .proto with -s, or name the message with --type");
  }
  return *roots.front();
}

// Empty if the indexes lead to nothing, or to a map's entry.
std::string name_at(const SchemaFile& file, const std::vector<uint32_t>& indexes, bool counts_entries) {
  std::string name(file.descriptor.text(file_tag::kPackage));
  std::vector<Descriptor> messages = file.descriptor.children(file_tag::kMessage);
  for (const uint32_t index : indexes) {
    if (!counts_entries) std::erase_if(messages, is_map_entry);
    if (index >= messages.size() || is_map_entry(messages[index])) return {};
    name = qualified(name, messages[index].name());
    messages = messages[index].children(message_tag::kMessage);
  }
  return name;
}

}  // namespace

// Confluent's Python client counts the entry types of maps among nested messages. Its Java client leaves them
// out when it normalises a schema.
const MessageType& type_at_indexes(const Schema& schema, const std::vector<uint32_t>& indexes,
                                   Warnings& warnings) {
  const SchemaFile& file = main_file(schema.names().loaded());
  const std::string with_entries = name_at(file, indexes, true);
  const std::string without = name_at(file, indexes, false);
  if (with_entries.empty() && without.empty()) {
    std::string path;
    for (const uint32_t index : indexes) path += format("[{}]", index);
    fail(format("the Confluent header points at message {} of {}, and there is none", path, file.name),
         "the record was written with another schema; --type overrides the header");
  }
  if (!with_entries.empty() && !without.empty() && with_entries != without) {
    warnings.add({}, {.cause = format("the Confluent header is taken to name {}, but from a producer that "
                                      "normalises its schema it would name {}",
                                      with_entries, without),
                      .remedy = "say which it is with --type"});
  }
  return schema.message(*schema.names().find_type(with_entries.empty() ? without : with_entries, &file));
}

std::vector<uint32_t> indexes_of_type(const Schema& schema, const MessageType& type) {
  const Descriptor file = schema.names().find_type(type.full_name)->file->descriptor;
  const std::string_view package = file.text(file_tag::kPackage);
  std::vector<Descriptor> messages = file.children(file_tag::kMessage);
  std::vector<uint32_t> indexes;
  const std::string_view within =
      std::string_view(type.full_name).substr(package.empty() ? 0 : package.size() + 1);
  for (const std::string_view part : split(within, '.')) {
    const auto found =
        std::find_if(messages.begin(), messages.end(), [part](Descriptor m) { return m.name() == part; });
    if (found == messages.end()) break;
    indexes.push_back(static_cast<uint32_t>(found - messages.begin()));
    messages = found->children(message_tag::kMessage);
  }
  return indexes;
}

}  // namespace pbtool
