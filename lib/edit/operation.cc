#include "edit/operation.h"

#include "base/format.h"
#include "base/quote.h"
#include "base/utf8.h"
#include "format/json/copy.h"
#include "message/findings.h"
#include "query/origin.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

struct KindRow {
  std::string_view option;
  std::string_view takes;
  std::string_view example;
};

constexpr KindRow kEditKinds[] = {
    {"--set", "PATH=VALUE", "spec.replicas=3"},      {"--append", "PATH=VALUE", "tags=new"},
    {"--delete", "PATH", "labels[\"debug\"]"},       {"--keep", "PATH", "metadata.name"},
    {"--rename", "PATH=KEY", "labels[\"old\"]=new"}, {"--redact", "", ""},
};

struct Assignment {
  Path path;
  std::string value = {};
};

Assignment split_argument(const Edit& edit) {
  const KindRow& row = kEditKinds[edit.kind];
  if (is_origin_path(edit.argument))
    fail(format("{}: a path with @ tells of a record, and is no part of it", option_text(edit)));
  if (row.takes == "PATH") return {parse_path(edit.argument)};
  // The path's parser would take the space off the value's end.
  const std::string_view whole = edit.argument;
  std::string_view rest = whole;
  Path path = take_path(rest);
  if (!rest.starts_with('='))
    fail(format("{} takes {}, not {}", row.option, row.takes, quote(edit.argument)),
         format("as in: {} '{}'", row.option, row.example));
  return {std::move(path), std::string(rest.data() + 1, whole.data() + whole.size())};
}

const PathAtom& last_atom(const PathSet& paths) { return paths.atoms()[paths.atoms().size() - 2]; }

}  // namespace

std::string option_text(const Edit& edit) {
  constexpr size_t kLongest = 80;
  const std::string_view start =
      std::string_view(edit.argument)
          .substr(0, character_start(edit.argument, std::min(kLongest, edit.argument.size())));
  return format("{}{}{}{}", kEditKinds[edit.kind].option, start.empty() ? "" : " ", printable_line(start),
                start.size() < edit.argument.size() ? "..." : "");
}

void check_syntax(const Edit& edit) {
  if (edit.kind != Edit::kRedact && split_argument(edit).path.steps.empty())
    fail(format("{}: the path . is the whole message", option_text(edit)), "name a field");
}

const MessageType* only_embedded_type(const EmbeddedTypes& embedded_types, const Field& field) {
  const MessageType* found = nullptr;
  for (const EmbeddedTypes::Rule& rule : embedded_types.rules) {
    if (rule.field != &field) continue;
    if (found != nullptr && found != rule.type) return nullptr;
    found = rule.type;
  }
  return found;
}

Operation::Operation(Edit::Kind kind, FieldParser& parser) : kind_(kind), parser_(parser) {}

void Operation::add_atoms(std::span<const PathAtom> atoms, size_t index) {
  paths_.add(atoms, PathSet::Carriers::kMatchOnlyByFullPath);
  uses_.push_back({index});
  for (bool is_exact = true; is_exact_.size() < paths_.atoms().size(); is_exact_.push_back(is_exact))
    is_exact = is_exact && paths_.atoms()[is_exact_.size()].kind != PathAtom::kAnyDepth;
}

void Operation::add_name(std::string_view name) { add_atoms(CompiledPath(name).atoms(), kNoEdit); }

void Operation::add_path(const Edit& edit, size_t index, const RecordType& type,
                         const EmbeddedTypes& embedded_types) {
  text_ = option_text(edit);
  // That goes everywhere, and has_arrived() tells its fields by their mark.
  if (kind_ == Edit::kRedact)
    return add_atoms(std::array{PathAtom{PathAtom::kAnyDepth}, PathAtom{PathAtom::kName}}, index);
  Assignment given = split_argument(edit);
  const Path whole = through_fields(given.path, type.shape.get(), &JsonShape::member_path);
  if (!whole.attribute.empty()) {
    if (kind_ != Edit::kKeep) refuse(format("{} names the record's type, and is no field of it", whole.text));
    add_atoms(CompiledPath(whole.text).atoms(), index);
    uses_.back().has_matched = true;  // it stays in any case
    return;
  }
  const CompiledPath path(whole, *type.message, *type.schema, embedded_types);
  path_text_ = path.text();
  value_ = std::move(given.value);
  add_atoms(path.atoms(), index);
  leaves_schema_ = is_stand_in(*path.ends().front());
  if (!leaves_schema_) require_kind_fit(path);
  if ((kind_ == Edit::kSet || kind_ == Edit::kAppend) && is_exact_.back()) creation_ = Creation::kAll;
}

// Those that the last name of the path can be.
std::vector<const Field*> Operation::last_fields() const {
  const PathAtom* name = &last_atom(paths_);
  while (name->is_subscript()) --name;
  std::vector<const Field*> fields;
  for (const auto& [type, field] : name->fields) {
    const bool is_list = field != nullptr && field->repeated && !field->is_map;
    if (field != nullptr && (kind_ == Edit::kAppend ? is_list : kind_ != Edit::kRename || field->is_map))
      fields.push_back(field);
  }
  return fields;
}

void Operation::require_kind_fit(const CompiledPath& path) const {
  const bool has_subscript = last_atom(paths_).is_subscript();
  const Field& end = *path.ends().front();
  const std::string what = format("{} is {}", path_text_,
                                  end.owner->is_map_entry && !has_subscript ? "a map"
                                  : has_subscript                           ? "one element"
                                                                            : end.type_text());
  if (kind_ == Edit::kAppend && (has_subscript || last_fields().empty()))
    refuse(format("{}, not a list", what),
           end.owner->is_map_entry && !has_subscript
               ? format("add an entry as in: --set '{}[\"key\"]=VALUE'", path_text_)
               : "--set gives it a value");
  if (kind_ == Edit::kRename && (!has_subscript || last_fields().empty()))
    refuse(format("{}, not an entry of a map", what),
           format("as in: --rename '{}'", kEditKinds[Edit::kRename].example));
}

void Operation::require_value_fit(const Schema& schema, const EmbeddedTypes& embedded_types) {
  if (kEditKinds[kind_].takes.find('=') == std::string_view::npos) return;
  const PathAtom& last = last_atom(paths_);
  if (leaves_schema_) {
    if (last.number != 0 && kind_ != Edit::kRename) value_for_number(last.number);
    return;
  }
  std::vector<ValueTarget> targets;
  for (const Field* field : last_fields()) {
    const bool is_whole_list = field->repeated && kind_ == Edit::kSet && !last.is_subscript();
    const Field& target = kind_ == Edit::kRename ? field->map_key()
                          : is_whole_list        ? *field
                                                 : element_of(*field);
    targets.push_back({&target, is_whole_list, only_embedded_type(embedded_types, target)});
  }
  for (const auto& [type, field] : last.fields) {
    if (last.is_packed_type_in(*type))
      targets.push_back({&type->fields[kAnyValue], false, &schema.message(last.packed_type())});
  }
  for (const ValueTarget& target : targets) {
    try {
      return void(value_for(target));
    } catch (const Error&) {
      if (&target == &targets.back()) throw;
    }
  }
}

bool Operation::has_arrived(const PathState& state, const Field* field) const {
  if (kind_ == Edit::kRedact) return field != nullptr && field->is_redacted;
  return has_next(state, [](const PathAtom& atom) { return atom.kind == PathAtom::kEnd; });
}

bool Operation::ends_at_packed_type(const MessageType& type) const {
  return last_atom(paths_).is_packed_type_in(type);
}

bool Operation::is_exact(const PathState& state) const {
  return std::any_of(state.begin(), state.end(), [this](uint32_t position) { return is_exact_[position]; });
}

void Operation::note_match(const PathState& state) {
  ++match_count_;
  if (kind_ == Edit::kRedact) uses_[0].has_matched = true;
  paths_.for_each_end(state, [this](uint32_t path) { uses_[path].has_matched = true; });
}

std::vector<size_t> Operation::matched_edits() const {
  std::vector<size_t> indexes;
  for (const PathUse& use : uses_) {
    if (use.has_matched && use.edit != kNoEdit) indexes.push_back(use.edit);
  }
  return indexes;
}

void Operation::refuse(const std::string& cause, std::string remedy) const {
  fail(format("{}: {}", text_, cause), std::move(remedy));
}

const std::string& Operation::value_for(const ValueTarget& given) {
  if (const auto known = values_.find(given); known != values_.end()) return known->second;
  // Bytes that hold a message take one in braces, and otherwise bytes.
  ValueTarget target = given;
  if (value_.substr(0, 2).find('{') == std::string::npos && given.field->owner->well_known != WellKnown::kAny)
    target.embedded = nullptr;
  try {
    std::string fields = parser_.parse_value(target, value_);
    return values_[given] = std::move(fields);
  } catch (const Error& error) {
    const Field& field = *target.field;
    const std::string type = target.embedded != nullptr ? target.embedded->full_name : field.type_text();
    const std::string& hint = error.diagnostic().remedy;
    refuse(error.diagnostic().cause,
           format("{}{}the type is {}, as in: {} '{}={}'", hint,
                  hint.empty()          ? ""
                  : hint.ends_with('?') ? " Note that "
                                        : "; ",
                  type, kEditKinds[kind_].option, path_text_, example_value(target)));
  }
}

const std::string& Operation::value_for_number(uint32_t number) {
  if (const auto known = numbered_values_.find(number); known != numbered_values_.end()) return known->second;
  try {
    std::string fields = parser_.parse_numbered(number, value_);
    return numbered_values_[number] = std::move(fields);
  } catch (const Error& error) {
    refuse(error.diagnostic().cause,
           R"(a field by number takes what raw text has: 150, 1.5f, 1.5, "text" or {1: 2})");
  }
}

const std::string& Operation::json_value(const Limits& limits) {
  if (json_value_) return *json_value_;
  try {
    Buffer out;
    JsonWriter writer(out, false);
    JsonLexer lexer;
    lexer.start(value_);
    copy_json(lexer, writer, limits, limits.max_depth);
    if (lexer.peek() != 0) lexer.fail_expected("nothing more");
    return json_value_.emplace(out.view());
  } catch (const Error& error) {
    if (value_.find_first_of("{[") == 0)
      refuse(error.diagnostic().cause,
             R"(the path leads into JSON, so the value is JSON, as in: {"a": [1]})");
  }
  const std::string text = string_in_value(value_);
  if (!is_utf8(text)) refuse(not_utf8(text));
  return json_value_.emplace(json_string(text));
}

std::string Operation::key_for(const Field& map, const EditPlace& place) const {
  const std::string& key = next_atom(place).operand.literal().text;
  Buffer quoted;
  append_text_string(quoted, key, HighBytes::kEscape);
  try {
    return parser_.parse_value({&map.map_key()},
                               map.map_key().domain == Domain::kString ? quoted.view() : key);
  } catch (const Error& error) {
    refuse(format("the key does not fit {}: {}", map.type_text(), error.diagnostic().cause));
  }
}

}  // namespace pbtool
