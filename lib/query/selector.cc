#include "query/selector.h"

#include <algorithm>
#include <set>

#include "base/ascii.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "query/steps.h"
#include "query/tree.h"
#include "schema/names.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

using Types = std::set<const MessageType*>;

// The messages that the field's values can be.
Types types_within(const Field& field, const Nesting& nesting) {
  const Field& element = element_of(field);
  Types types;
  if (element.message != nullptr) types.insert(element.message);
  for (const Nesting::Rule& rule : nesting.rules) {
    if (rule.field == &element) types.insert(rule.type);
  }
  return types;
}

Types with_descendants(Types types, const Nesting& nesting) {
  std::vector<const MessageType*> pending(types.begin(), types.end());
  while (!pending.empty()) {
    const MessageType* type = pending.back();
    pending.pop_back();
    for (const Field& field : type->fields) {
      for (const MessageType* inner : types_within(field, nesting)) {
        if (types.insert(inner).second) pending.push_back(inner);
      }
    }
  }
  return types;
}

[[noreturn]] void fail_no_field(const Types& types, std::string_view name) {
  std::set<std::string> names;
  for (const MessageType* type : types) {
    for (const Field& field : type->fields) names.insert(field.name);
  }
  const std::string remedy = suggestion(name, {names.begin(), names.end()}, "fields");
  if (types.size() > 1) fail(format("no message there has a field {}", quote(name)), remedy);
  const std::string& type_name = (*types.begin())->full_name;
  if (type_name.empty()) fail("there is no type to look it up in", "name the message with --type");
  fail(format("{} has no field {}", type_name, quote(name)),
       remedy.empty() ? format("`pbtool schema show {}` lists the fields", type_name) : remedy);
}

void require_subscript_fit(const Field& field, const Step& step, const Operand& operand) {
  if (step.has_brackets && !field.repeated) fail(format("{} is neither a list nor a map", field.name));
  if (step.subscript == Step::Subscript::kLiteral && field.is_map)
    return operand.require_fit(field.map_key());
  if (step.subscript == Step::Subscript::kLiteral) {
    const std::string& index = step.literal.text;
    if (!step.literal.quoted && std::all_of(index.begin(), index.end(), is_digit)) return;
    fail(format("{} is a list, so it takes an index from 0, not {}", field.name, quote(index)),
         format("to pick elements by a field of theirs, write {}[name={}]", field.name, quote(index)));
  }
  if (step.subscript == Step::Subscript::kMatching) {
    if (const Field* member = find_member(field, step.member)) operand.require_fit(*member);
  }
}

// The fields of `types` that the step fits. Throws the first misfit if there is none.
std::vector<const Field*> fitting_fields(const Types& types, const Step& step, const Operand& operand) {
  std::vector<const Field*> fields;
  std::exception_ptr misfit;
  for (const MessageType* type : types) {
    const Field* field =
        is_packed_type_step(*type, step) ? &type->fields[kAnyValue] : find_field(*type, step.name);
    if (field == nullptr) continue;
    try {
      require_subscript_fit(*field, step, operand);
      fields.push_back(field);
    } catch (const Error&) {
      misfit = std::current_exception();
    }
  }
  if (fields.empty() && misfit) std::rethrow_exception(misfit);
  if (fields.empty()) fail_no_field(types, step.name);
  return fields;
}

// Whether no schema can say what this step finds: an unknown field's number, or something in a document.
// Below `**`, the documents that only keep track of fields do not count, or no slip would ever be caught.
bool is_beyond_schema(const Types& types, const Step& step, bool is_exact) {
  const auto has_field = [&](const MessageType* type) { return find_field(*type, step.name) != nullptr; };
  if (std::any_of(types.begin(), types.end(), has_field)) return false;
  return field_number_in(step.name) != 0 ||
         std::any_of(types.begin(), types.end(), [&](const MessageType* type) {
           return is_document(*type) && (is_exact || !type->full_name.ends_with("FieldsV1"));
         });
}

// An Any may hold any type, so below `**` a name that fits nothing else is looked for in all that were
// loaded.
void add_packable_types(Types& types, const Step& step, const Schema& schema) {
  bool has_any = false;
  for (const MessageType* type : types) {
    if (find_field(*type, step.name) != nullptr) return;
    has_any = has_any || type->well_known == WellKnown::kAny;
  }
  if (!has_any) return;
  for (const std::string& name : schema.names().message_names(!schema.names().loaded().files().empty())) {
    try {
      types.insert(&schema.message(name));
    } catch (const Error&) {
      continue;  // a type that cannot be linked is in no Any that can be read
    }
  }
}

}  // namespace

const Field* find_member(const Field& list, std::string_view names) {
  const Field* member = &element_of(list);
  for (const std::string_view name : split(names, '.')) {
    const MessageType* type = member->message;
    if (type == nullptr)
      fail(member == &element_of(list) ? format("the elements of {} have no fields", list.name)
                                       : format("{} has no fields", member->name));
    member = find_field(*type, name);
    if (member == nullptr && (is_document(*type) || field_number_in(name) != 0)) return nullptr;
    if (member == nullptr) fail_no_field({type}, name);
    member = &element_of(*member);
  }
  return member;
}

// A subscript on a document is a step of its own, into the JSON.
void Selector::split_before_document(const std::set<const MessageType*>& types, size_t index) {
  const Step subscript = path_.steps[index];
  const auto has_document = [&](const MessageType* type) {
    const Field* field = find_field(*type, subscript.name);
    return field != nullptr && !field->repeated && field->message != nullptr && is_document(*field->message);
  };
  if (!subscript.has_brackets || std::none_of(types.begin(), types.end(), has_document)) return;
  const auto at = static_cast<ptrdiff_t>(index);
  path_.steps[index].name.clear();
  path_.steps.insert(path_.steps.begin() + at, Step())->name = subscript.name;
  operands_.emplace(operands_.begin() + at, Literal());
  fan_outs_.push_back(nullptr);
}

Selector::Selector(Path path, const MessageType& root, const Schema& schema, const Nesting& nesting)
    : path_(std::move(path)) {
  Types types = {&root};
  bool is_exact = true;
  if (path_.steps.empty()) fail("the path . is the whole message", "name a field");
  for (const Step& step : path_.steps) operands_.emplace_back(step.literal);
  fan_outs_.resize(path_.steps.size());
  try {
    for (size_t index = 0; index < path_.steps.size(); ++index) {
      split_before_document(types, index);
      const Step& step = path_.steps[index];
      if (types.empty())
        fail(format("{} is not a message, so it has no field {}", ends_.front()->name, quote(step.name)),
             ends_.front()->domain == Domain::kBytes ? "if its bytes hold one, give --as" : "");
      if (step.is_any_depth()) {
        types = with_descendants(std::move(types), nesting);
        is_exact = false;
        continue;
      }
      if (is_beyond_schema(types, step, is_exact)) {
        ends_ = {&stand_in(Kind::kString)};
        break;
      }
      if (step.name.empty()) fail("a subscript needs a list or a map before it");
      if (!is_exact) add_packable_types(types, step, schema);
      ends_ = fitting_fields(types, step, operands_[index]);
      types.clear();
      for (const Field* field : ends_) {
        if (is_packed_type_step(*field->owner, step)) types.insert(&schema.message(unbracketed(step.name)));
        types.merge(types_within(*field, nesting));
      }
      const bool several = ends_.front()->repeated && step.subscript != Step::Subscript::kLiteral;
      const bool whole_map = ends_.front()->is_map && !step.has_brackets && &step == &path_.steps.back();
      if (is_exact && several && !whole_map && !types.empty()) fan_outs_[index] = ends_.front();
    }
  } catch (Error& error) {
    error.diagnostic().cause.insert(0, format("the path {} fits no field: ", path_.text));
    throw;
  }
  for (const Field*& field : ends_) field = &element_of(*field);
}

}  // namespace pbtool
