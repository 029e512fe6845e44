#include "query/selector.h"

#include <algorithm>
#include <set>

#include "base/ascii.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

using Types = std::set<const MessageType*>;

const Field* find_field(const MessageType& type, std::string_view name) {
  if (const Field* field = type.find_text_name(name)) return field;
  if (const Field* field = type.find_json_name(name)) return field;
  uint32_t number = 0;
  const bool is_number =
      std::from_chars(name.data(), name.data() + name.size(), number).ptr == name.data() + name.size();
  return is_number ? type.find(number) : nullptr;
}

const Field& element_of(const Field& field) { return field.is_map ? field.map_value() : field; }

bool is_packed_type_step(const MessageType& type, const Step& step) {
  return type.well_known == WellKnown::kAny && step.name.starts_with('[');
}

std::string_view unbracketed(std::string_view name) { return name.substr(1, name.size() - 2); }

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
    const MessageType* element = element_of(field).message;
    if (element == nullptr) fail(format("the elements of {} have no fields", field.name));
    const Field* member = find_field(*element, step.member);
    if (member == nullptr) fail_no_field({element}, step.member);
    operand.require_fit(element_of(*member));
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

}  // namespace

Selector::Selector(Path path, const MessageType& root, const Schema& schema, const Nesting& nesting)
    : path_(std::move(path)) {
  Types types = {&root};
  bool is_exact = true;
  try {
    for (const Step& step : path_.steps) {
      if (types.empty())
        fail(format("{} is not a message, so it has no field {}", ends_.front()->name, quote(step.name)),
             ends_.front()->domain == Domain::kBytes ? "if its bytes hold one, give --expand or --as" : "");
      operands_.emplace_back(step.literal);
      fan_outs_.push_back(nullptr);
      if (step.is_any_depth()) {
        types = with_descendants(std::move(types), nesting);
        is_exact = false;
        continue;
      }
      ends_ = fitting_fields(types, step, operands_.back());
      types.clear();
      for (const Field* field : ends_) {
        if (is_packed_type_step(*field->owner, step)) types.insert(&schema.message(unbracketed(step.name)));
        types.merge(types_within(*field, nesting));
      }
      const bool several = ends_.front()->repeated && step.subscript != Step::Subscript::kLiteral;
      const bool whole_map = ends_.front()->is_map && !step.has_brackets && &step == &path_.steps.back();
      if (is_exact && several && !whole_map && !types.empty()) fan_outs_.back() = ends_.front();
    }
  } catch (Error& error) {
    error.diagnostic().cause.insert(0, format("the path {} fits no field: ", path_.text));
    throw;
  }
  for (const Field*& field : ends_) field = &element_of(*field);
}

class Selector::Walk {
 public:
  Walk(const Selector& selector, Reader& reader, const Visit& visit, size_t end)
      : steps_(selector.path_.steps),
        operands_(selector.operands_),
        reader_(reader),
        visit_(visit),
        end_(end) {}

  void enter(const MessageType& type, const Value& message, size_t index, bool with_defaults) {
    const MessageView view(reader_, type, message, MessageView::kInPassing);
    if (!steps_[index].is_any_depth()) return take_step(view, index, with_defaults);
    while (steps_[index + 1].is_any_depth()) ++index;
    take_step(view, index + 1, false);
    if (type.well_known == WellKnown::kAny) {
      const MessageType* packed = readable_packed_type(reader_, view);
      if (packed != nullptr) enter(*packed, view.value_at(kAnyValue), index, false);
    }
    for (const FieldView present : view) {
      const Field& field = element_of(present.field());
      if (field.message == nullptr && field.domain != Domain::kBytes) continue;
      for_each_element(present, [&](const Value&, const Value& element) {
        if (const MessageType* inner = type_of(field, element)) enter(*inner, element, index, false);
      });
    }
  }

 private:
  const MessageType* type_of(const Field& field, const Value& value) {
    return field.message != nullptr ? field.message : nested_type(reader_, field, value);
  }

  // Calls `visit(key, element)`. In a list, the key is the index.
  template <typename Visitor>
  static void for_each_element(const FieldView& present, Visitor visit) {
    if (present.field().is_map) return present.for_each_entry(visit);
    uint64_t index = 0;
    present.for_each([&](const Value& element) { visit(Value{element.data, index++}, element); });
  }

  void take_step(const MessageView& view, size_t index, bool with_defaults) {
    const Step& step = steps_[index];
    if (is_packed_type_step(view.type(), step)) return enter_packed(view, index, with_defaults);
    const Field* field = find_field(view.type(), step.name);
    if (field == nullptr || (step.has_brackets && !field->repeated)) return;
    const std::optional<FieldView> present = view.find(*field);
    if (!present) {
      if (with_defaults && field->implicit && index + 1 == end_) visit_({field, Value()});
      return;
    }
    if (field->is_map && !step.has_brackets && index + 1 == steps_.size()) {
      return visit_({.field = field, .value = {}, .map = &*present, .anchor = present->value().data});
    }
    const Field& element_field = element_of(*field);
    for_each_element(*present, [&](const Value& key, const Value& element) {
      if (!is_picked(*field, key, element, index)) return;
      arrive({&element_field, element, type_of(element_field, element), nullptr, key.data}, index,
             with_defaults);
    });
  }

  void enter_packed(const MessageView& any, size_t index, bool with_defaults) {
    const Value url = any.value_at(kAnyUrl);
    const MessageType* type = reader_.packed_type(url.bytes());
    const std::string_view wanted = unbracketed(steps_[index].name);
    if (type == nullptr || !has_suffix(type->full_name, wanted)) return;
    const Value payload = any.value_at(kAnyValue);
    arrive(
        {&any.type().fields[kAnyValue], payload, type, nullptr, payload.bits != 0 ? payload.data : url.data},
        index, with_defaults);
  }

  void arrive(const Match& match, size_t index, bool with_defaults) {
    if (index + 1 == end_) return visit_(match);
    if (match.message != nullptr) enter(*match.message, match.value, index + 1, with_defaults);
  }

  bool is_picked(const Field& field, const Value& key, const Value& element, size_t index) {
    const Step& step = steps_[index];
    const Operand& operand = operands_[index];
    if (step.subscript == Step::Subscript::kAll) return true;
    if (step.subscript == Step::Subscript::kLiteral) {
      return std::is_eq(field.is_map ? operand.compare(field.map_key(), key)
                                     : operand.compare_integer({key.bits}));
    }
    const MessageType* type = element_of(field).message;
    const Field* member = type == nullptr ? nullptr : find_field(*type, step.member);
    if (member == nullptr) return false;
    const MessageView view(reader_, *type, element, MessageView::kInPassing);
    const std::optional<FieldView> present = view.find(*member);
    if (!present) return member->implicit && std::is_eq(operand.compare(*member, Value()));
    bool equal = false;
    for_each_element(*present, [&](const Value&, const Value& value) {
      equal = equal || std::is_eq(operand.compare(element_of(*member), value));
    });
    return equal;
  }

  const std::vector<Step>& steps_;
  const std::vector<Operand>& operands_;
  Reader& reader_;
  const Visit& visit_;
  size_t end_;
};

void Selector::find(Reader& reader, const MessageType& type, const Value& message, const Visit& visit,
                    size_t from, size_t to) const {
  Walk(*this, reader, visit, std::min(to, path_.steps.size())).enter(type, message, from, true);
}

}  // namespace pbtool
