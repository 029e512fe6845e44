#include "schema/same_definition.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/error.h"
#include "base/format.h"
#include "schema/names.h"

namespace pbtool {
namespace {

auto declaration_of(const Field& field) {
  return std::tie(field.number, field.name, field.kind, field.wire_type, field.repeated, field.is_map,
                  field.implicit, field.oneof);
}

bool have_same_values(const EnumType& left, const EnumType& right) {
  return std::is_permutation(left.values.begin(), left.values.end(), right.values.begin(), right.values.end(),
                             [](const EnumValue& a, const EnumValue& b) {
                               return a.number == b.number && a.name.view() == b.name.view();
                             });
}

class DefinitionComparer {
 public:
  std::string compare(const MessageType& left_root, const MessageType& right_root) {
    for (std::vector waiting = {std::pair(&left_root, &right_root)}; !waiting.empty();) {
      const auto [left, right] = waiting.back();
      waiting.pop_back();
      if (!seen_.emplace(left, right).second) continue;
      has_any = has_any || left->well_known == WellKnown::kAny;
      for (const Field& field : right->fields) {
        if (left->find(field.number) == nullptr)
          return format("field {} of {}", field.number, left->full_name);
      }
      for (const Field& field : left->fields) {
        const Field* other = right->find(field.number);
        if (other == nullptr || declaration_of(field) != declaration_of(*other))
          return format("field {} of {}", field.number, left->full_name);
        if (field.enumeration != nullptr && !have_same_values(*field.enumeration, *other->enumeration))
          return format("the enum {}", field.enumeration->full_name);
        if (field.message != nullptr) waiting.emplace_back(field.message, other->message);
      }
    }
    return {};
  }

  bool has_any = false;

 private:
  std::set<std::pair<const MessageType*, const MessageType*>> seen_;
};

// A type that cannot be linked is in no Any that can be read.
const MessageType* linked_type(const Schema& schema, const std::string& name) {
  try {
    return schema.find_message(name);
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace

bool reads_alike(const MessageType& left, const MessageType& right) {
  DefinitionComparer comparer;
  return comparer.compare(left, right).empty() && !comparer.has_any;
}

std::string find_different_definition(const Schema& left_schema, const MessageType& left,
                                      const Schema& right_schema, const MessageType& right) {
  if (&left_schema == &right_schema) return {};
  DefinitionComparer comparer;
  std::string found = comparer.compare(left, right);
  for (const Schema* schema : {&left_schema, &right_schema}) {
    for (const std::string& name : schema->names().message_names(true)) {
      if (!found.empty() || !comparer.has_any) return found;
      const MessageType* in_left = linked_type(left_schema, name);
      const MessageType* in_right = linked_type(right_schema, name);
      if (in_left != nullptr && in_right != nullptr) found = comparer.compare(*in_left, *in_right);
    }
  }
  return found;
}

}  // namespace pbtool
