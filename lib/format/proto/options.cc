#include "format/proto/options.h"

#include <algorithm>

#include "base/format.h"
#include "format/text/printer.h"
#include "message/view.h"
#include "schema/newer_options.h"

namespace pbtool {
namespace {

void add_from_table(std::vector<std::string>& assignments, const NewerOption& option, Descriptor holder,
                    std::string_view prefix) {
  for (const int64_t value : holder.numbers(option.number)) {
    if (const auto name = option.name_of(static_cast<uint64_t>(value))) {
      assignments.push_back(format("{}{} = {}", prefix, option.name, *name));
    }
  }
}

// Those that the tables print, those that source never spells out, and those that only some libprotobuf
// knows.
bool is_left_to_others(Site site, const Field& field) {
  if (field.is_extension) return false;
  const auto newer = plain_newer_options();
  return field.message != nullptr || field.name == "map_entry" || field.name == "php_generic_services" ||
         std::any_of(newer.begin(), newer.end(),
                     [&](const NewerOption& o) { return o.site == site && o.number == field.number; });
}

void add_by_schema(std::vector<std::string>& assignments, const Schema& schema, const TypeNames& names,
                   Site site, Descriptor options) {
  const MessageType* type = schema.find_message(facts_of(site).options_type);
  if (type == nullptr) return;
  Warnings unread;
  Reader reader(schema, Limits(), UnknownFields::kIgnore, unread);
  Buffer text;
  const std::unique_ptr<Printer> printer = make_text_printer(reader, text, {});
  const MessageView view(reader, *type, reader.start(options.bytes()));
  for (const FieldView present : view) {
    const Field& field = present.field();
    if (is_left_to_others(site, field)) continue;
    const std::string name =
        field.is_extension ? names.of_option(field.name.substr(1, field.name.size() - 2)) : field.name;
    present.for_each([&](const Value& value) {
      text.clear();
      if (field.message == nullptr) {
        printer->print_scalar(field, value);
        assignments.push_back(format("{} = {}", name, trim(text.view())));
      } else {
        printer->print(*field.message, value);
        assignments.push_back(format("{} = {{ {} }}", name, joined_lines(text.view())));
      }
    });
  }
}

}  // namespace

std::vector<std::string> option_assignments(const Schema& schema, const TypeNames& names, Site site,
                                            Descriptor declaration) {
  std::vector<std::string> assignments;
  const Descriptor options = declaration.child(facts_of(site).options_field);
  if (options.bytes().empty()) return assignments;
  for (const NewerOption& feature : feature_options()) {
    add_from_table(assignments, feature, options.child(facts_of(site).features_field), "features.");
  }
  for (const NewerOption& option : plain_newer_options()) {
    if (option.site == site) add_from_table(assignments, option, options, "");
  }
  add_by_schema(assignments, schema, names, site, options);
  return assignments;
}

}  // namespace pbtool
