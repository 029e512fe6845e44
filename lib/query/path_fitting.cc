#include "query/compiled_path.h"

#include <algorithm>
#include <set>

#include "base/ascii.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "query/tree.h"
#include "schema/names.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

using Types = std::set<const MessageType*>;

// The messages that the field's values can be.
Types types_within(const Field& field, const EmbeddedTypes& embedded_types) {
  const Field& element = element_of(field);
  Types types;
  if (element.message != nullptr) types.insert(element.message);
  for (const EmbeddedTypes::Rule& rule : embedded_types.rules) {
    if (rule.field == &element) types.insert(rule.type);
  }
  return types;
}

Types with_descendants(Types types, const EmbeddedTypes& embedded_types) {
  std::vector<const MessageType*> pending(types.begin(), types.end());
  while (!pending.empty()) {
    const MessageType* type = pending.back();
    pending.pop_back();
    for (const Field& field : type->fields) {
      for (const MessageType* inner : types_within(field, embedded_types)) {
        if (types.insert(inner).second) pending.push_back(inner);
      }
    }
  }
  return types;
}

[[noreturn]] void fail_no_field(const Types& types, std::string_view name) {
  std::set<std::string> names;
  for (const MessageType* type : types) {
    for (const Field& field : type->fields) {
      names.insert(field.name);
      if (field.message == nullptr) continue;
      for (const Field& inner : field.message->fields) {
        if (find_named_field(*type, inner.name).field == &field) names.insert(inner.name);
      }
    }
  }
  std::string remedy = suggestion(name, {names.begin(), names.end()}, "fields");
  if (types.size() > 1) fail(format("no message there has a field {}", quote(name)), remedy);
  const std::string& type_name = (*types.begin())->full_name;
  if (type_name.empty()) fail("there is no type to look it up in", "name the message with --type");
  if (const std::string_view hint = find_traits(**types.begin()).path_hint;
      !hint.empty() && !remedy.starts_with("did you mean"))
    remedy = hint;
  fail(format("{} has no field {}", type_name, quote(name)),
       remedy.empty() ? format("`pbtool schema show {}` lists the fields", type_name) : remedy);
}

[[noreturn]] void fail_no_message(const Field& field, std::string_view name) {
  std::string remedy = field.domain == Domain::kBytes ? "if its bytes hold one, give --as" : "";
  if (field.is_map)
    remedy = format("it is a map, so write a key in brackets: {}[{}]", field.name, quote(name));
  fail(format("{} is not a message, so it has no field {}", field.name, quote(name)), remedy);
}

void require_subscript_fit(const Field& field, const PathAtom& subscript) {
  const Literal& literal = subscript.operand.literal();
  if (!field.repeated) fail(format("{} is neither a list nor a map", field.name));
  if (subscript.kind == PathAtom::kLiteral && field.is_map)
    return subscript.operand.require_fit(field.map_key());
  if (subscript.kind == PathAtom::kLiteral &&
      (literal.quoted || !std::all_of(literal.text.begin(), literal.text.end(), is_digit))) {
    fail(format("{} is a list, so it takes an index from 0, not {}", field.name, quote(literal.text)),
         format("to pick elements by a field of theirs, write {}[name={}]", field.name, quote(literal.text)));
  }
  if (subscript.kind == PathAtom::kMatching) {
    if (const Field* member = find_member(field, subscript.member->text()))
      subscript.predicate->require_fit(*member);
  }
}

// A key needs no quotes, so in labels[a>b] it is the map that decides: strings have no member `a`.
void take_filter_for_key(const Types& types, const PathAtom& step, PathAtom& subscript) {
  if (subscript.kind != PathAtom::kMatching || subscript.name.find('=') != std::string::npos) return;
  for (const MessageType* type : types) {
    const Field* field = find_field(*type, step.name);
    if (field == nullptr) continue;
    const MessageType* values = element_of(*field).message;
    const std::string_view member = split(subscript.member->text(), '.').front();
    if (!field->is_map ||
        (values != nullptr && (is_document(*values) || find_field(*values, member) != nullptr)))
      return;
  }
  subscript = {.kind = PathAtom::kLiteral, .operand = Operand({subscript.name})};
}

// The fields of `types` that a name and its subscript fit. Throws the first misfit if there is none.
std::vector<const Field*> fitting_fields(const Types& types, PathAtom& step, const PathAtom* subscript) {
  std::vector<const Field*> fields;
  std::exception_ptr misfit;
  for (const MessageType* type : types) {
    step.fields.emplace_back(type, find_field(*type, step.name));
    const Field* field = step.is_packed_type_in(*type) ? &type->fields[kAnyValue] : step.fields.back().second;
    if (field == nullptr) continue;
    try {
      if (subscript != nullptr) require_subscript_fit(*field, *subscript);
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
bool is_beyond_schema(const Types& types, const PathAtom& step, bool is_exact) {
  const auto has_field = [&](const MessageType* type) { return step.field_in(*type) != nullptr; };
  const auto is_open = [&](const MessageType* type) {
    return is_exact ? is_document(*type) : document_kind(*type) == DocumentKind::kContent;
  };
  return std::none_of(types.begin(), types.end(), has_field) &&
         (step.number != 0 || std::any_of(types.begin(), types.end(), is_open));
}

// A subscript after such a name is for the JSON in the document, or for the list in the message.
bool leaves_subscript(const Types& types, const PathAtom& step) {
  return std::any_of(types.begin(), types.end(), [&](const MessageType* type) {
    const Field* field = step.field_in(*type);
    return field != nullptr && !field->repeated && field->message != nullptr &&
           (is_document(*field->message) || find_traits(*field->message).bare_list != nullptr);
  });
}

// The type in which the name is found, after the fields that are passed on the way.
const MessageType& type_holding(const MessageType& type, std::string_view name) {
  const NamedField named = find_named_field(type, name);
  return named.is_passed ? type_holding(*named.field->message, name) : type;
}

// In labels.app and limits.cpu the second name is a key, unless the map's values have such a field.
void take_name_for_key(const Types& types, const PathAtom& step, PathAtom& next) {
  if (next.kind != PathAtom::kName) return;
  bool is_key = false;
  for (const MessageType* type : types) {
    const Field* map = find_field(*type, step.name);
    if (map == nullptr) continue;
    const MessageType* values = element_of(*map).message;
    is_key = map->is_map && map->map_key().domain == Domain::kString &&
             find_traits(*type).has_keys_as_names &&
             (values == nullptr ? map->map_value().domain != Domain::kBytes || next.number == 0
                                : next.number == 0 && !is_document(*values) &&
                                      find_named_field(*values, next.name).field == nullptr);
    if (!is_key) return;
  }
  if (is_key) next = {.kind = PathAtom::kLiteral, .operand = Operand({next.name, true})};
}

PathAtom name_atom(std::string_view name) {
  return {PathAtom::kName, std::string(name), field_number_in(name)};
}

std::vector<PathAtom> atoms_of(const Path& path) {
  std::vector<PathAtom> atoms;
  for (const Step& step : path.steps) {
    if (!step.name.empty())
      atoms.push_back(step.is_any_depth() ? PathAtom{PathAtom::kAnyDepth, step.name} : name_atom(step.name));
    if (atoms.size() > 1 && !step.name.empty())
      atoms.back().follows_any_depth = atoms[atoms.size() - 2].kind == PathAtom::kAnyDepth;
    if (!step.has_brackets) continue;
    PathAtom& subscript =
        atoms.emplace_back(PathAtom{.kind = PathAtom::kEvery, .operand = Operand(step.literal)});
    if (step.subscript == Step::Subscript::kLiteral) subscript.kind = PathAtom::kLiteral;
    if (step.subscript != Step::Subscript::kMatching) continue;
    subscript.kind = PathAtom::kMatching;
    subscript.name = step.inside;
    subscript.member = std::make_shared<const CompiledPath>(step.member);
    subscript.predicate = std::make_shared<const Predicate>(step.sign, step.literal);
  }
  atoms.push_back({PathAtom::kEnd});
  return atoms;
}

// An Any may hold any type, so below `**` a name that fits nothing else is looked for in all that were
// loaded.
void add_packable_types(Types& types, const PathAtom& step, const Schema& schema) {
  bool has_any = false;
  for (const MessageType* type : types) {
    if (find_field(*type, step.name) != nullptr) return;
    has_any = has_any || type->well_known == WellKnown::kAny;
  }
  if (!has_any) return;
  for (const std::string& name : schema.names().message_names(schema.names().has_loaded())) {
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
  const Field* map = nullptr;  // whose value that is
  for (const std::string_view name : split(names, '.')) {
    const MessageType* type = member->message;
    if (map != nullptr && find_traits(*map->owner).has_keys_as_names && name_atom(name).is_key_in(*map)) {
      map = nullptr;
      continue;
    }
    if (type == nullptr)
      fail(member == &element_of(list) ? format("the elements of {} have no fields", list.name)
                                       : format("{} has no fields", member->name));
    type = &type_holding(*type, name);
    member = find_field(*type, name);
    if (member == nullptr && (is_document(*type) || field_number_in(name) != 0)) return nullptr;
    if (member == nullptr) fail_no_field({type}, name);
    map = member->is_map ? member : nullptr;
    member = &element_of(*member);
  }
  return member;
}

Path through_fields(Path path, const JsonShape* shape,
                    std::string (JsonShape::*spelling)(const std::string&) const) {
  if (shape == nullptr || path.steps.empty()) return path;
  const std::string text = (shape->*spelling)(path.text);
  return {path.text, parse_path(text).steps, is_origin_path(text) ? text : ""};
}

CompiledPath::CompiledPath(const Path& path, const MessageType& root, const Schema& schema,
                           const EmbeddedTypes& embedded_types)
    : text_(path.text), attribute_(path.attribute) {
  if (is_origin_path(text_) || !attribute_.empty()) {
    if (attribute_.empty()) origin_ = &origin_path_named(text_);
    ends_ = {origin_ != nullptr ? &origin_->field() : &stand_in(Kind::kString)};
    atoms_.add({});
    return;
  }
  if (path.steps.empty()) fail("the path . is the whole message", "name a field");
  std::vector<PathAtom> atoms = atoms_of(path);
  try {
    fit(atoms, root, schema, embedded_types);
  } catch (Error& error) {
    error.diagnostic().cause.insert(0, format("the path {} fits no field: ", text_));
    throw;
  }
  for (const Field*& field : ends_) field = &element_of(*field);
  atoms_.add(atoms);
}

CompiledPath::CompiledPath(std::string_view names) : text_(names) {
  std::vector<PathAtom> atoms;
  for (const std::string_view name : split(names, '.')) atoms.push_back(name_atom(name));
  atoms_.add(atoms);
}

void CompiledPath::fit(std::vector<PathAtom>& atoms, const MessageType& root, const Schema& schema,
                       const EmbeddedTypes& embedded_types) {
  Types types = {&root};
  bool is_exact = true;
  for (size_t at = 0; atoms[at].kind != PathAtom::kEnd;) {
    if (const Field* list =
            atoms[at].is_subscript() && !types.empty() ? find_traits(**types.begin()).bare_list : nullptr)
      atoms.insert(atoms.begin() + static_cast<ptrdiff_t>(at), name_atom(list->name));
    PathAtom& step = atoms[at++];
    if (types.empty()) fail_no_message(*ends_.front(), step.name);
    if (step.kind == PathAtom::kAnyDepth) {
      types = with_descendants(std::move(types), embedded_types);
      is_exact = false;
      continue;
    }
    if (step.kind == PathAtom::kName && !step.follows_any_depth) {
      for (const MessageType* type : std::exchange(types, {})) types.insert(&type_holding(*type, step.name));
    }
    if (is_beyond_schema(types, step, is_exact)) {
      ends_ = {&stand_in(Kind::kString)};
      return;
    }
    if (step.is_subscript()) fail("a subscript needs a list or a map before it");
    take_name_for_key(types, step, atoms[at]);
    PathAtom* subscript = atoms[at].is_subscript() && !leaves_subscript(types, step) ? &atoms[at++] : nullptr;
    if (subscript != nullptr) take_filter_for_key(types, step, *subscript);
    if (!is_exact) add_packable_types(types, step, schema);
    ends_ = fitting_fields(types, step, subscript);
    types.clear();
    for (const Field* field : ends_) {
      if (step.is_packed_type_in(*field->owner)) types.insert(&schema.message(step.packed_type()));
      types.merge(types_within(*field, embedded_types));
    }
    if (!is_exact) continue;
    const Field& field = *ends_.front();
    const bool is_one = subscript != nullptr
                            ? subscript->kind == PathAtom::kLiteral
                            : !field.repeated || (field.is_map && atoms[at].kind == PathAtom::kEnd);
    std::string choice = step.is_packed_type_in(*field.owner) ? step.name : "";
    if (subscript != nullptr && subscript->kind != PathAtom::kEvery)
      choice = format("{} {} {}", subscript->member ? subscript->member->text() : "",
                      subscript->predicate ? static_cast<int>(subscript->predicate->sign()) : 0,
                      subscript->operand.literal().text);
    exact_steps_.push_back({&field, choice, !is_one && !types.empty(), at});
  }
}

CompiledPath CompiledPath::up_to(size_t step) const {
  const std::span<const PathAtom> first = atoms().first(exact_steps_[step].end);
  std::vector<PathAtom> head(first.begin(), first.end());
  if (!head.back().is_subscript()) head.push_back({PathAtom::kEvery});
  return CompiledPath(head);
}

std::vector<std::pair<CompiledPath, std::string>> CompiledPath::string_keys() const {
  const auto has_string_keys = [](const auto& each) {
    return each.second != nullptr && each.second->is_map && each.second->map_key().domain == Domain::kString;
  };
  std::vector<std::pair<CompiledPath, std::string>> keys;
  for (size_t at = 1; at < atoms().size(); ++at) {
    const auto& fields = atoms()[at - 1].fields;
    if (atoms()[at].kind == PathAtom::kLiteral && std::any_of(fields.begin(), fields.end(), has_string_keys))
      keys.emplace_back(CompiledPath(atoms().first(at)), atoms()[at].operand.literal().text);
  }
  return keys;
}

CompiledPath CompiledPath::after(size_t step) const {
  return CompiledPath(atoms().subspan(exact_steps_[step].end));
}

}  // namespace pbtool
