#include "ecosystem/kubernetes/printed_paths.h"

#include "base/go_duration.h"
#include "base/time_text.h"
#include "ecosystem/kubernetes/layout.h"
#include "format/json/lexer.h"
#include "message/unknown.h"

namespace pbtool {
namespace {

bool has_json_key(const MessageType& type, std::string_view key) {
  return type.find_text_name(key) != nullptr || find_json_key(type, key);
}

void visit_json_value(JsonLexer& lexer, const VisitScalar& visit) {
  if (lexer.peek() == '"') return visit(stand_in(Kind::kString), Value::of(lexer.string("")));
  if (lexer.at_number())
    return visit(stand_in(Kind::kDouble), {"", bits_of(parse_real<double>(lexer.number("")).value_or(0))});
  const bool is_true = lexer.take_word("true");
  if (is_true || lexer.take_word("false")) return visit(stand_in(Kind::kBool), {"", is_true ? 1U : 0U});
  lexer.skip_value(Limits(), Limits().max_depth);
}

// An array stands for its elements, as a list does in protobuf.
void visit_json_scalars(std::string_view json, const VisitScalar& visit) {
  JsonLexer lexer;
  try {
    lexer.start(json);
    lexer.skip_value(Limits(), Limits().max_depth);
  } catch (const Error&) {
    return;  // what is no JSON has no such value
  }
  lexer.start_unchecked(without_byte_order_mark(json));
  const auto visit_value = [&] { visit_json_value(lexer, visit); };
  lexer.peek() == '[' ? lexer.for_each_element(visit_value) : visit_value();
}

void visit_printed_scalars(const MessageView& view, const VisitScalar& visit) {
  const std::vector<Field>& fields = view.type().fields;
  const auto visit_text = [&](std::string_view text) { visit(stand_in(Kind::kString), Value::of(text)); };
  const auto visit_field = [&](size_t index) {
    if (!fields[index].repeated) return visit(fields[index], view.value_at(index));
    if (const std::optional<FieldView> list = view.find(fields[index]))
      list->for_each([&](const Value& element) { visit(fields[index], element); });
  };
  switch (const Layout::Form form = form_of(view.type())) {
    case Layout::Form::kTime:
    case Layout::Form::kMicroTime:
      if (const std::optional<std::string> text = view.empty() ? std::nullopt : time_text(view, form))
        visit_text(*text);
      return;
    case Layout::Form::kDuration: return visit_text(go_duration_text(view.value_at(0).as_signed()));
    case Layout::Form::kQuantity: return view.empty() ? visit_text("0") : visit_field(0);
    case Layout::Form::kIntOrString: return visit_field(view.value_at(0).bits == 0 ? 1 : 2);
    case Layout::Form::kRawJson: return visit_json_scalars(view.value_at(0).bytes(), visit);
    case Layout::Form::kBareList: return visit_field(0);
    case Layout::Form::kSchemaOrBool: return view.find(fields[1]) ? void() : visit_field(0);
    case Layout::Form::kSchemaOrList: return fields[1].message != nullptr ? void() : visit_field(1);
    case Layout::Form::kStruct: return;
  }
}

}  // namespace

std::optional<NamedField> find_json_key(const MessageType& type, std::string_view key) {
  if (!type.full_name.starts_with("k8s.io.")) return std::nullopt;
  for (const TableEntry& entry : table_entries(type)) {
    if (entry.mode != GoField::kInline ? entry.key == key : has_json_key(*entry.field->message, key))
      return NamedField{entry.field, entry.mode == GoField::kInline};
  }
  const Field* schema = type.fields.size() == 2 ? schema_in(type, form_of(type)) : nullptr;
  if (schema != nullptr && has_json_key(*schema->message, key)) return NamedField{schema, true};
  return std::nullopt;
}

ScalarsOf find_json_scalars(const MessageType& type) {
  return form_of(type) != Layout::Form::kStruct ? visit_printed_scalars : nullptr;
}

}  // namespace pbtool
