#include "ecosystem/kubernetes/layout.h"

#include <algorithm>

#include "base/format.h"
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
};

std::vector<std::string_view> table_entries(const MessageType& type) {
  constexpr std::string_view kPrefix = "k8s.io.";
  if (!type.full_name.starts_with(kPrefix)) return {};
  const std::string_view table = kubernetes_json_table();
  const std::string head = format("\n{} ", type.full_name.substr(kPrefix.size()));
  const size_t at = table.find(head);
  if (at == std::string_view::npos) return {};
  const std::string_view rest = table.substr(at + head.size());
  return split(rest.substr(0, rest.find('\n')), ' ');
}

}  // namespace

Form form_of(const MessageType& type) {
  for (const Special& special : kSpecials) {
    if (!has_suffix(type.full_name, special.suffix)) continue;
    std::string fields;
    for (const Field& field : type.fields) fields += field.type_text() + ';';
    if (fields == special.fields) return special.form;
  }
  return Form::kStruct;
}

bool Layouts::is_slice(const Field& field) {
  return field.repeated || field.domain == Domain::kBytes ||
         (field.message != nullptr && of(*field.message).form == Form::kBareList);
}

const Layout& Layouts::of(const MessageType& type) {
  const auto [known, is_new] = known_.try_emplace(&type);
  Layout& layout = known->second;
  if (!is_new) return layout;
  layout.form = form_of(type);

  std::vector<const Field*> order;
  for (const Field& field : type.fields) layout.slots.push_back({GoField::kPointer, field.name});
  for (const std::string_view entry : table_entries(type)) {
    const std::vector<std::string_view> names = split(entry.substr(2), '=');
    const Field* field = type.find_text_name(names.front());
    const auto mode = static_cast<GoField>(entry[0]);
    if (field == nullptr || (mode == GoField::kInline && (field->message == nullptr || field->repeated)))
      continue;
    layout.slots[field->index] = {mode, std::string(names.back())};
    order.push_back(field);
  }
  for (const Field& field : type.fields) {
    if (std::find(order.begin(), order.end(), &field) == order.end()) order.push_back(&field);
  }

  std::vector<Layout::Member> members;
  for (const Field* field : order) {
    const Layout::Slot& slot = layout.slots[field->index];
    if (slot.mode != GoField::kInline) {
      members.push_back({slot, {field}});
      continue;
    }
    for (Layout::Member member : of(*field->message).members) {
      member.path.insert(member.path.begin(), field);
      members.push_back(std::move(member));
    }
  }
  layout.members = members;
  std::sort(members.begin(), members.end(),
            [](const auto& a, const auto& b) { return a.slot.key < b.slot.key; });
  layout.sorted_members = std::move(members);
  return layout;
}

}  // namespace pbtool
