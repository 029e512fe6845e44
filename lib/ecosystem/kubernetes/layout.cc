#include "ecosystem/kubernetes/layout.h"

#include <algorithm>

#include "base/format.h"
#include "base/quote.h"
#include "base/time_text.h"
#include "ecosystem/kubernetes/tables.h"

namespace pbtool {
namespace {

using Form = Layout::Form;

struct Special {
  std::string_view suffix;
  Form form;
  std::string_view fields;
};

constexpr Special kSpecials[] = {
    {"meta.v1.Time", Form::kTime, "int64;int32;"},
    {"meta.v1.MicroTime", Form::kMicroTime, "int64;int32;"},
    {"meta.v1.Duration", Form::kDuration, "int64;"},
    {"resource.Quantity", Form::kQuantity, "string;"},
    {"intstr.IntOrString", Form::kIntOrString, "int64;int32;string;"},
    {"runtime.RawExtension", Form::kRawJson, "bytes;"},
    {"meta.v1.FieldsV1", Form::kRawJson, "bytes;"},
    {"meta.v1.Verbs", Form::kBareList, "repeated string;"},
    {"ExtraValue", Form::kBareList, "repeated string;"},
    {"apiextensions.v1.JSON", Form::kRawJson, "bytes;"},
    {"apiextensions.v1beta1.JSON", Form::kRawJson, "bytes;"},
    {"JSONSchemaPropsOrBool", Form::kSchemaOrBool, "bool;JSONSchemaProps;"},
    {"JSONSchemaPropsOrArray", Form::kSchemaOrList, "JSONSchemaProps;repeated JSONSchemaProps;"},
    {"JSONSchemaPropsOrStringArray", Form::kSchemaOrList, "JSONSchemaProps;repeated string;"},
};

// The lines of the table are sorted, and each starts after a line feed.
std::string_view table_line(std::string_view name) {
  std::string_view rest = kubernetes_json_table();
  while (rest.size() > 1) {
    const size_t start = rest.rfind('\n', (rest.size() - 1) / 2) + 1;
    const std::string_view line = rest.substr(start, rest.find('\n', start) - start);
    const std::string_view own = line.substr(0, line.find(' '));
    if (own == name) return line;
    rest = own < name ? rest.substr(start + line.size()) : rest.substr(0, start);
  }
  return {};
}

}  // namespace

std::vector<TableEntry> table_entries(const MessageType& type) {
  constexpr std::string_view kPrefix = "k8s.io.";
  std::vector<TableEntry> entries;
  if (!type.full_name.starts_with(kPrefix)) return entries;
  for (const std::string_view word :
       split(table_line(std::string_view(type.full_name).substr(kPrefix.size())), ' ')) {
    if (word.size() < 2 || word[1] != ':') continue;
    const size_t sign = word.find('=');
    const Field* field = type.find_text_name(word.substr(0, sign).substr(2));
    const auto mode = static_cast<GoField>(word[0]);
    if (field != nullptr && (mode != GoField::kInline || (field->message != nullptr && !field->repeated)))
      entries.push_back({field, mode, word.substr(sign != std::string_view::npos ? sign + 1 : 2)});
  }
  return entries;
}

const Field* schema_in(const MessageType& type, Form form) {
  return form == Form::kSchemaOrBool   ? &type.fields[1]
         : form == Form::kSchemaOrList ? type.fields.data()
                                       : nullptr;
}

std::optional<std::string> time_text(const MessageView& time, Form form) {
  const Time own = {time.value_at(0).as_signed(), form == Form::kTime ? 0 : time.value_at(1).as_int32()};
  if (own.seconds < kEarliestTimestamp || own.seconds > kLatestTimestamp || own.nanos < 0 ||
      own.nanos > kMostNanos)
    return std::nullopt;
  return timestamp_text(own, form == Form::kTime ? 0 : 6);
}

Form form_of(const MessageType& type) {
  for (const Special& special : kSpecials) {
    if (!has_suffix(type.full_name, special.suffix)) continue;
    std::string fields;
    for (const Field& field : type.fields) {
      fields += field.repeated ? "repeated " : "";
      fields.append(field.message != nullptr ? last_part(field.message->full_name)
                                             : facts_of(field.kind).name) += ';';
    }
    if (fields == special.fields) return special.form;
  }
  return Form::kStruct;
}

namespace {

bool holds_slice(const Field& field) {
  return field.repeated || field.domain == Domain::kBytes ||
         (field.message != nullptr && form_of(*field.message) == Form::kBareList);
}

}  // namespace

const Layout& Layouts::find(const MessageType& type) {
  const auto [known, is_new] = known_.try_emplace(&type);
  Layout& layout = known->second;
  if (!is_new) return layout;
  layout.form = form_of(type);

  std::vector<const Field*> order;
  for (const Field& field : type.fields) layout.slots.push_back({GoField::kPointer, field.name});
  for (const auto& [field, mode, key] : table_entries(type)) {
    layout.slots[field->index] = {mode, std::string(key)};
    order.push_back(field);
  }
  for (const Field& field : type.fields) {
    layout.slots[field.index].is_slice = holds_slice(field);
    if (std::find(order.begin(), order.end(), &field) == order.end()) order.push_back(&field);
  }

  std::vector<Layout::Member> members;
  for (const Field* field : order) {
    const Layout::Slot& slot = layout.slots[field->index];
    if (slot.mode != GoField::kInline) {
      const bool is_printed = slot.mode == GoField::kOmitEmpty
                                  ? field->message != nullptr && !slot.is_slice
                                  : slot.mode != GoField::kPointer && slot.mode != GoField::kOmitZero;
      members.push_back({slot, {field}, Name(json_string(slot.key)), is_printed});
      continue;
    }
    for (Layout::Member member : of(*field->message).members) {
      member.path.insert(member.path.begin(), field);
      members.push_back(std::move(member));
    }
  }
  layout.members = members;
  layout.members_by_key.reserve(members.size());
  for (const Layout::Member& member : layout.members) layout.members_by_key.add(member.slot.key, &member);
  for (const Field& field : type.fields) {
    if (const Layout::Slot& slot = layout.slots[field.index]; !slot.is_pointer() && !slot.is_slice)
      layout.always_written.push_back(&field);
  }
  std::sort(members.begin(), members.end(),
            [](const auto& a, const auto& b) { return a.slot.key < b.slot.key; });
  layout.sorted_members = std::move(members);
  return layout;
}

}  // namespace pbtool
