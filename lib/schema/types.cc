#include "schema/types.h"

#include <algorithm>
#include <array>

#include "base/ascii.h"
#include "base/format.h"
#include "base/quote.h"

namespace pbtool {
namespace {

constexpr size_t kMostDense = 1024;  // higher numbers are found by binary search

Name json_key_of(std::string_view name) {
  Buffer key;
  append_json_string(key, name);
  return Name(key.view());
}

std::string element_type_text(const Field& field) {
  if (field.message != nullptr) return field.message->full_name;
  if (field.enumeration != nullptr) return field.enumeration->full_name;
  return std::string(facts_of(field.kind).name);
}

}  // namespace

const KindFacts& facts_of(Kind kind) {
  static constexpr std::array<KindFacts, 18> kFacts = {{
      {"double", Domain::kDouble, WireType::kFixed64},
      {"float", Domain::kFloat, WireType::kFixed32},
      {"int64", Domain::kInt64, WireType::kVarint},
      {"uint64", Domain::kUint64, WireType::kVarint},
      {"int32", Domain::kInt32, WireType::kVarint},
      {"fixed64", Domain::kUint64, WireType::kFixed64},
      {"fixed32", Domain::kUint32, WireType::kFixed32},
      {"bool", Domain::kBool, WireType::kVarint},
      {"string", Domain::kString, WireType::kLen},
      {"group", Domain::kMessage, WireType::kGroup},
      {"message", Domain::kMessage, WireType::kLen},
      {"bytes", Domain::kBytes, WireType::kLen},
      {"uint32", Domain::kUint32, WireType::kVarint},
      {"enum", Domain::kEnum, WireType::kVarint},
      {"sfixed32", Domain::kInt32, WireType::kFixed32},
      {"sfixed64", Domain::kInt64, WireType::kFixed64},
      {"sint32", Domain::kInt32, WireType::kVarint},
      {"sint64", Domain::kInt64, WireType::kVarint},
  }};
  return kFacts.at(static_cast<size_t>(kind) - 1);
}

void EnumType::index() {
  for (const EnumValue& value : values) name_room_ = std::max(name_room_, value.name.room());
  by_name_.reserve(values.size());
  for (const EnumValue& value : values) {
    by_name_.add(value.name.view(), &value);
    by_number_.push_back(&value);
    const auto slot = static_cast<size_t>(value.number);
    if (slot >= kMostDense) continue;
    dense_.resize(std::max(dense_.size(), slot + 1));
    if (dense_[slot] == nullptr) dense_[slot] = &value;
  }
  std::stable_sort(by_number_.begin(), by_number_.end(),
                   [](const EnumValue* a, const EnumValue* b) { return a->number < b->number; });
}

const EnumValue* EnumType::search(int32_t number) const {
  const auto found =
      std::partition_point(by_number_.begin(), by_number_.end(),
                           [number](const EnumValue* value) { return value->number < number; });
  return found != by_number_.end() && (*found)->number == number ? *found : nullptr;
}

std::vector<std::string> EnumType::names() const {
  std::vector<std::string> names;
  names.reserve(values.size());
  for (const EnumValue& value : values) names.emplace_back(value.name.view());
  return names;
}

std::string Field::type_text() const {
  if (is_map) return format("map<{}, {}>", element_type_text(map_key()), element_type_text(map_value()));
  return (repeated ? "repeated " : "") + element_type_text(*this);
}

void MessageType::index() {
  std::sort(fields.begin(), fields.end(), [](const Field& a, const Field& b) { return a.number < b.number; });
  by_text_name_.reserve(2 * fields.size());
  by_json_name_.reserve(2 * fields.size());
  has_required = false;
  member_count_ = fields.size() + oneofs.size();
  for (Field& field : fields) {
    field.owner = this;
    field.index = static_cast<uint32_t>(&field - fields.data());
    field.json_key = json_key_of(field.json_name);
    field.proto_key = json_key_of(field.name);
    has_required = has_required || field.required;
    by_text_name_.add(field.text_name.view(), &field);
    by_json_name_.add(field.json_name, &field);
    if (field.number >= kMostDense) continue;
    dense_.resize(field.number + 1);
    dense_[field.number] = &field;
  }
  // proto2 lets two fields have one JSON name. Their values would mix, so they keep their declared names.
  for (Field& field : fields) {
    Field& first = fields[find_json_name(field.json_name)->index];
    if (&first == &field || (first.json_name == first.name && field.json_name == field.name)) continue;
    first.json_name = first.name;
    field.json_name = field.name;
    return index();
  }
  // Second, so that a name which one field prints under is never taken by another.
  for (const Field& field : fields) {
    by_text_name_.add(field.name, &field);
    by_json_name_.add(field.name, &field);
  }
}

const Field* MessageType::search(uint32_t number) const {
  const auto found = std::partition_point(fields.begin(), fields.end(),
                                          [number](const Field& field) { return field.number < number; });
  return found != fields.end() && found->number == number ? &*found : nullptr;
}

const MessageType& MessageType::schemaless() {
  static const MessageType type;
  return type;
}

std::string to_json_name(std::string_view name) {
  std::string result;
  bool after_underscore = false;
  for (const char c : name) {
    if (c != '_') result += after_underscore ? to_upper(c) : c;
    after_underscore = c == '_';
  }
  return result;
}

std::string_view last_part(std::string_view full_name) { return full_name.substr(full_name.rfind('.') + 1); }

std::string_view scope_of(std::string_view full_name) {
  const size_t dot = full_name.rfind('.');
  return full_name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

bool has_suffix(std::string_view full_name, std::string_view suffix) {
  return full_name.ends_with(suffix) &&
         (full_name.size() == suffix.size() || full_name[full_name.size() - suffix.size() - 1] == '.');
}

std::string qualified(std::string_view scope, std::string_view name) {
  std::string result;
  result.reserve(scope.size() + 1 + name.size());
  if (!scope.empty()) result.append(scope).push_back('.');
  return result.append(name);
}

bool is_dotted_name(std::string_view name) {
  return !name.empty() &&
         std::all_of(name.begin(), name.end(), [](char c) { return is_word(c) || c == '.'; });
}

}  // namespace pbtool
