#include "diff/schema_pair.h"

#include "schema/same_definition.h"
#include "schema/well_known.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

// Unknown fields and unnamed enum values keep their numbers, so all else is numbered where data has none.
constexpr uint32_t kFirstSharedNumber = kLargestFieldNumber - (1U << 20);
constexpr int32_t kFirstSharedValue = INT32_MIN + 1;

bool is_whole_number(const Field& field) { return field.domain <= Domain::kUint64; }

// The kind that holds the values of both, if they are of one sort. Only digits hold both int64 and uint64.
std::optional<Kind> kind_for_both(const Field& left, const Field& right) {
  const auto either_is = [&](Domain domain) { return left.domain == domain || right.domain == domain; };
  if (left.is_map != right.is_map) return std::nullopt;
  if (left.is_map && (!kind_for_both(left.map_key(), right.map_key()) ||
                      !kind_for_both(left.map_value(), right.map_value())))
    return std::nullopt;
  if (left.message != nullptr && right.message != nullptr &&
      left.message->well_known != right.message->well_known)
    return std::nullopt;
  if (left.domain == right.domain) return left.kind;
  if (is_whole_number(left) && is_whole_number(right))
    return !either_is(Domain::kUint64)  ? Kind::kInt64
           : either_is(Domain::kUint32) ? Kind::kUint64
                                        : Kind::kString;
  if (is_real(left) && is_real(right)) return Kind::kDouble;
  return either_is(Domain::kString) && either_is(Domain::kBytes) ? std::optional(Kind::kBytes) : std::nullopt;
}

}  // namespace

SchemaPair::SchemaPair(const Schema& left, const Schema& right)
    : sides_{&left, &right}, shared_(left, [this](std::string_view name) { return find(name); }) {}

const MessageType* SchemaPair::find(std::string_view full_name) {
  const MessageType* left = sides_[kLeft]->find_message(full_name);
  const MessageType* right = sides_[kRight]->find_message(full_name);
  return left == nullptr ? right : right == nullptr ? left : &shared_type(*left, *right);
}

const MessageType& SchemaPair::shared_type(const MessageType& left, const MessageType& right) {
  const std::lock_guard lock(mutex_);
  return pair(Both<MessageType>{&left, &right});
}

// An Any keeps its type, and only what it holds is translated.
const MessageType& SchemaPair::pair(Both<MessageType> types) {
  const MessageType*& known = pairs_[types];
  if (known != nullptr) return *known;
  const auto [left, right] = types;
  if (left->well_known == WellKnown::kAny || reads_alike(*left, *right)) return *(known = left);
  auto owner = std::make_unique<SharedType>();
  SharedType& shared = *owner;
  MessageType& type = shared.type;
  types_[known = &type] = std::move(owner);
  type.full_name = left->full_name;
  type.is_map_entry = left->is_map_entry;
  type.well_known = left->well_known == right->well_known ? left->well_known : WellKnown::kNone;
  type.fields.reserve(left->fields.size() + right->fields.size());
  shared.routes = {std::vector<Route>(left->fields.size()), std::vector<Route>(right->fields.size())};
  const auto add = [&](Both<Field> fields) {
    std::array<Route, 2> routes;
    Field field = shared_field(fields, routes);
    if (!type.is_map_entry && type.well_known == WellKnown::kNone)
      field.number = kFirstSharedNumber + static_cast<uint32_t>(type.fields.size());
    type.fields.push_back(std::move(field));
    for (const Side side : {kLeft, kRight}) {
      if (fields[side] != nullptr)
        shared.routes[side][fields[side]->index] = {&type.fields.back(), routes[side].enum_numbers};
    }
  };
  for (const Field& field : left->fields) {
    const auto other = std::find_if(right->fields.begin(), right->fields.end(),
                                    [&](const Field& each) { return each.name == field.name; });
    add({&field, other != right->fields.end() && kind_for_both(field, *other) ? &*other : nullptr});
  }
  for (const Field& field : right->fields) {
    if (shared.routes[kRight][field.index].field == nullptr) add({nullptr, &field});
  }
  type.index();
  return type;
}

// A field that only one side has keeps that side's type.
Field SchemaPair::shared_field(Both<Field> fields, std::array<Route, 2>& routes) {
  const auto [left, right] = fields;
  Field field = left != nullptr ? *left : *right;
  field.oneof = Field::kNoOneof;
  field.required = field.packed = field.closed_enum = field.must_be_utf8 = false;
  if (left == nullptr || right == nullptr) {
    field.implicit = false;  // the other side has no such field, and so not its zero either
    return field;
  }
  field.kind = *kind_for_both(*left, *right);
  field.domain = facts_of(field.kind).domain;
  field.wire_type = facts_of(field.kind).wire_type;
  field.repeated = left->repeated || right->repeated;
  field.implicit = !field.repeated && (left->implicit || right->implicit);
  if (field.message != nullptr) field.message = &pair(Both<MessageType>{left->message, right->message});
  if (field.enumeration != nullptr) {
    const SharedEnum& shared = pair(Both<EnumType>{left->enumeration, right->enumeration});
    field.enumeration = &shared.type;
    for (const Side side : {kLeft, kRight}) routes[side].enum_numbers = &shared.numbers[side];
  }
  return field;
}

// The left side's zero stays zero, so that it can still mean "not set".
const SchemaPair::SharedEnum& SchemaPair::pair(Both<EnumType> types) {
  const auto [known, is_new] = enums_.try_emplace(types);
  SharedEnum& shared = known->second;
  if (!is_new) return shared;
  shared.type.full_name = types[kLeft]->full_name;
  shared.type.is_null_value = types[kLeft]->is_null_value;
  for (const EnumValue& value : types[kLeft]->values) {
    const int32_t fresh =
        value.number == 0 ? 0 : kFirstSharedValue + static_cast<int32_t>(shared.type.values.size());
    shared.type.values.push_back(
        {value.name, shared.numbers[kLeft].try_emplace(value.number, fresh).first->second});
  }
  for (const EnumValue& value : types[kRight]->values) {
    if (const EnumValue* same = types[kLeft]->find(value.name.view()))
      shared.numbers[kRight].try_emplace(value.number, shared.numbers[kLeft][same->number]);
  }
  for (const EnumValue& value : types[kRight]->values) {
    const int32_t fresh = kFirstSharedValue + static_cast<int32_t>(shared.type.values.size());
    if (shared.numbers[kRight].try_emplace(value.number, fresh).second)
      shared.type.values.push_back({value.name, fresh});
  }
  shared.type.index();
  return shared;
}

const SchemaPair::SharedType* SchemaPair::find_routes(const MessageType& shared) {
  const std::lock_guard lock(mutex_);
  const auto known = types_.find(&shared);
  return known != types_.end() ? known->second.get() : nullptr;
}

void SchemaPair::translate(Buffer& out, Reader& reader, Side side, const MessageType& own,
                           const MessageType& shared, const Value& message) {
  const SharedType* type = find_routes(shared);
  if (type == nullptr && own.well_known != WellKnown::kAny) {
    for (const Value* part = &message; part != nullptr; part = part->next) out.append(part->bytes());
    return;
  }
  const MessageView view(reader, own, message);
  if (type == nullptr) return translate_any(out, reader, side, view);
  for (const Field& field : own.fields) {
    const Route& route = type->routes[side][field.index];
    if (const std::optional<FieldView> present = view.find(field); present && field.is_map) {
      present->for_each_entry_payload([&](const Value&, std::string_view entry) {
        translate_value(out, reader, side, field, route, Value::of(entry));
      });
    } else if (present) {
      present->for_each([&](const Value& value) { translate_value(out, reader, side, field, route, value); });
    } else if (own.is_map_entry ||
               (field.implicit && route.enum_numbers != nullptr && !route.field->repeated)) {
      translate_value(out, reader, side, field, route,
                      {});  // its zero may have another name on the other side
    }
  }
  view.for_each_unknown([&](std::string_view fields) { out.append(fields); });
}

void SchemaPair::translate_any(Buffer& out, Reader& reader, Side side, const MessageView& any) {
  const std::vector<Field>& fields = any.type().fields;
  const Value payload = any.value_at(kAnyValue);
  append_bytes_field(out, fields[kAnyUrl].number, any.value_at(kAnyUrl).bytes());
  const size_t start = open_field(out, fields[kAnyValue].number, WireType::kLen);
  const MessageType* own = readable_packed_type(reader, any);
  own != nullptr ? translate(out, reader, side, *own, *find(own->full_name), payload)
                 : out.append(payload.bytes());
  close_field(out, fields[kAnyValue].number, WireType::kLen, start);
  any.for_each_unknown([&](std::string_view unknown) { out.append(unknown); });
}

void SchemaPair::translate_value(Buffer& out, Reader& reader, Side side, const Field& own, const Route& route,
                                 Value value) {
  const Field& field = *route.field;
  if (field.message != nullptr) {
    const size_t start = open_field(out, field.number, field.wire_type);
    translate(out, reader, side, *own.message, *field.message, value);
    return close_field(out, field.number, field.wire_type, start);
  }
  if (field.wire_type == WireType::kLen) {
    if (own.wire_type == WireType::kLen) return append_bytes_field(out, field.number, value.bytes());
    return append_bytes_field(out, field.number,
                              field.implicit && value.bits == 0 ? "" : scalar_text(own, value));
  }
  if (own.domain == Domain::kFloat && field.domain == Domain::kDouble)
    value.bits = bits_of(double{value.as_float()});
  if (route.enum_numbers != nullptr) {
    if (const auto named = route.enum_numbers->find(value.as_int32()); named != route.enum_numbers->end())
      value.bits = static_cast<uint64_t>(int64_t{named->second});
  }
  append_scalar_field(out, field.number, field.wire_type, to_wire(field.kind, value.bits));
}

}  // namespace pbtool
