#include "schema/tables.h"

#include <algorithm>

#include "base/error.h"
#include "base/format.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

// Descriptor sets and generated code do not pass through the linker, so what the codec relies on is checked
// here.
void require(bool holds, const Declaration& where, std::string_view fault) {
  if (holds) return;
  throw Error(
      {.cause = format("invalid schema: {} {}", where.full_name, fault), .input = where.file->origin});
}

bool is_valid_map_entry(const MessageType& type) {
  if (type.fields.size() != 2 || type.fields[1].number != 2) return false;
  const Field& key = type.fields[0];
  const bool orderable =
      key.domain <= Domain::kUint64 || key.domain == Domain::kBool || key.domain == Domain::kString;
  return orderable && !key.repeated && !type.fields[1].repeated &&
         type.fields[1].wire_type != WireType::kGroup;
}

// Such a field is printed in text format under the name of its type.
bool is_group_like(std::string_view name, const Declaration& scope, const Declaration& type) {
  const std::string_view own_scope = scope.site == Site::kField ? scope_of(scope.full_name) : scope.full_name;
  return name == lower_case(last_part(type.full_name)) && type.file == scope.file &&
         scope_of(type.full_name) == own_scope;
}

}  // namespace

const MessageType& Tables::message(const Declaration& declaration) {
  under_way_.clear();
  const MessageType& result = enlist(declaration);
  try {
    // NOLINTNEXTLINE(modernize-loop-convert): filling one type enlists others
    for (size_t i = 0; i < under_way_.size(); ++i) fill(*under_way_[i], *messages_.at(under_way_[i]));
  } catch (...) {
    for (const Declaration* unfinished : under_way_) messages_.erase(unfinished);
    throw;
  }
  for (const Declaration* built : under_way_) {
    MessageType& type = *messages_.at(built);
    for (Field& field : type.fields) {
      if (field.is_map)
        field.closed_enum = field.map_value().enumeration != nullptr && field.map_value().enumeration->closed;
    }
    type.well_known = classify(type);
  }
  return result;
}

MessageType& Tables::enlist(const Declaration& declaration) {
  std::unique_ptr<MessageType>& type = messages_[&declaration];
  if (!type) {
    type = std::make_unique<MessageType>();
    type->full_name = declaration.full_name;
    type->is_map_entry = is_map_entry(declaration.descriptor);
    under_way_.push_back(&declaration);
  }
  return *type;
}

const EnumType& Tables::enumeration(const Declaration& declaration) {
  if (const auto known = enums_.find(&declaration); known != enums_.end()) return *known->second;
  auto type = std::make_unique<EnumType>();
  type->full_name = declaration.full_name;
  type->closed = declaration.features.closed_enum;
  type->is_null_value = declaration.full_name == "google.protobuf.NullValue";
  for (const Descriptor value : declaration.descriptor.children(enum_tag::kValue)) {
    require(is_dotted_name(value.name()), declaration, "has a value whose name is not an identifier");
    type->values.push_back({Name(value.name()), static_cast<int32_t>(value.number(enum_value_tag::kNumber))});
  }
  type->index();
  return *(enums_[&declaration] = std::move(type));
}

void Tables::fill(const Declaration& declaration, MessageType& type) {
  const Descriptor message = declaration.descriptor;
  require(is_dotted_name(type.full_name), declaration, "has a name that is not an identifier");
  type.is_message_set = message.child(message_tag::kOptions).flag(option_tag::kMessageSet);
  for (const std::string_view name : message.texts(message_tag::kReservedName))
    type.reserved_names.emplace_back(name);
  const std::vector<Descriptor> oneofs = message.children(message_tag::kOneof);
  for (const Descriptor oneof : oneofs) type.oneofs.emplace_back(oneof.name());

  const std::vector<Descriptor> fields = message.children(message_tag::kField);
  type.fields.reserve(fields.size());
  for (const Descriptor descriptor : fields) {
    Features features = declaration.features;
    const bool in_oneof = descriptor.has(field_tag::kOneof);
    const auto oneof = static_cast<size_t>(descriptor.number(field_tag::kOneof));
    if (in_oneof) {
      require(oneof < oneofs.size(), declaration, "has a field in a oneof that does not exist");
      features = features.within(Site::kOneof, oneofs[oneof]);
    }
    features = features.within(Site::kField, descriptor);
    if (type.is_map_entry) features.delimited = false;
    Field& field = type.fields.emplace_back(make_field(descriptor, declaration, features));
    require(!in_oneof || !field.repeated, declaration, "has a repeated field in a oneof");
    if (in_oneof && !descriptor.flag(field_tag::kProto3Optional)) field.oneof = static_cast<uint32_t>(oneof);
    field.implicit = features.implicit_presence && !field.repeated && field.message == nullptr && !in_oneof &&
                     !type.is_map_entry;
    // An entry's unlisted value makes the whole entry unknown, so the map field is what tests for it.
    if (type.is_map_entry) field.closed_enum = false;
  }

  if (message.has(message_tag::kExtensionRange)) {
    for (const Declaration* extension : names_.extensions_of(type.full_name)) {
      const int64_t number = extension->descriptor.number(field_tag::kNumber);
      const auto taken = [number](const Field& field) { return field.number == number; };
      if (std::any_of(type.fields.begin(), type.fields.end(), taken)) continue;
      // One whose own type is lacking stays an unknown field, and does not spoil the message.
      const std::string_view reference = extension->descriptor.text(field_tag::kTypeName);
      if (extension->file->gap && !reference.empty() && !reference.starts_with('.')) continue;
      Field& field =
          type.fields.emplace_back(make_field(extension->descriptor, *extension, extension->features));
      field.is_extension = true;
      field.name = field.json_name = format("[{}]", extension->full_name);
      const bool named_by_type = type.is_message_set && field.message != nullptr &&
                                 field.message->full_name == scope_of(extension->full_name);
      field.text_name = Name(named_by_type ? format("[{}]", field.message->full_name) : field.name);
    }
  }

  type.index();
  const auto same_number = [](const Field& a, const Field& b) { return a.number == b.number; };
  require(std::adjacent_find(type.fields.begin(), type.fields.end(), same_number) == type.fields.end(),
          declaration, "has two fields with one number");
  require(!type.is_map_entry || is_valid_map_entry(type), declaration, "is not a valid map entry");
  const auto is_item = [](const Field& field) { return field.kind == Kind::kMessage && !field.repeated; };
  require(!type.is_message_set || std::all_of(type.fields.begin(), type.fields.end(), is_item), declaration,
          "is a MessageSet with a member that is not a single message");
}

// `scope` is the message that declares the field or, for an extension, the extension itself.
Field Tables::make_field(Descriptor descriptor, const Declaration& scope, Features features) {
  const int64_t number = descriptor.number(field_tag::kNumber);
  const int64_t declared_type = descriptor.number(field_tag::kType);
  // A MessageSet's type ids may pass the largest field number.
  const int64_t largest = scope.site == Site::kField ? INT32_MAX : kLargestFieldNumber;
  require(number >= 1 && number <= largest, scope, "has a field number out of range");
  require(is_dotted_name(descriptor.name()), scope, "has a field whose name is not an identifier");

  Field field;
  field.number = static_cast<uint32_t>(number);
  field.name = descriptor.name();
  field.json_name =
      descriptor.has(field_tag::kJsonName) ? descriptor.text(field_tag::kJsonName) : to_json_name(field.name);
  field.text_name = Name(field.name);
  field.repeated = descriptor.number(field_tag::kLabel) == field_tag::kLabelRepeated;
  field.required = features.required && !field.repeated;

  const Declaration* type =
      descriptor.text(field_tag::kTypeName).empty() ? nullptr : &referenced_type(descriptor, scope);
  if (type == nullptr) {
    require(declared_type >= 1 && declared_type <= field_tag::kLastType, scope,
            "has a field of no known type");
    field.kind = static_cast<Kind>(declared_type);
    const Domain domain = facts_of(field.kind).domain;
    require(domain != Domain::kMessage && domain != Domain::kEnum, scope,
            "has a field whose type is not named");
  } else if (type->site == Site::kEnum) {
    field.kind = Kind::kEnum;
    field.enumeration = &enumeration(*type);
    field.closed_enum = field.enumeration->closed;
  } else {
    field.message = &enlist(*type);
    field.is_map = field.message->is_map_entry;
    require(!field.is_map || field.repeated, scope, "has a map entry outside a map");
  }
  field.domain = facts_of(field.kind).domain;
  field.wire_type = facts_of(field.kind).wire_type;
  if (type != nullptr && field.message != nullptr && features.delimited && !field.is_map) {
    field.wire_type = WireType::kGroup;
    if (is_group_like(field.name, scope, *type)) field.text_name = Name(last_part(type->full_name));
  }
  field.packed = features.packed && field.packable();
  field.is_redacted = descriptor.child(field_tag::kOptions).flag(option_tag::kDebugRedact);
  field.must_be_utf8 = features.verify_utf8 && field.kind == Kind::kString;
  return field;
}

const Declaration& Tables::referenced_type(Descriptor field, const Declaration& scope) const {
  const std::string_view reference = field.text(field_tag::kTypeName);
  if (const Declaration* type = names_.find_reference(reference, scope.full_name, *scope.file)) return *type;
  names_.fail_reference(
      qualified(scope.site == Site::kField ? scope_of(scope.full_name) : scope.full_name, field.name()),
      reference, *scope.file);
}

}  // namespace pbtool
