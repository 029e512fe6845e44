// Opening a whole message to check it, and with that, whether bytes hold one.
#include "message/findings.h"
#include "message/unknown.h"
#include "message/view.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

// As open_all() on the entry, which needs no view if it is plain.
void open_entry(Reader& reader, const Field& map, const Value& entry) {
  Value key;
  Value value;
  if (!read_plain_entry(map, entry.bytes(), key, value)) return open_all(reader, *map.message, entry);
  const Reader::Scope scope(reader, *map.message, entry);
  check_utf8(reader, map.map_key(), key);
  check_utf8(reader, map.map_value(), value);
  reader.tally().known += 2;
  if (map.map_value().message != nullptr) open_all(reader, *map.map_value().message, value);
}

}  // namespace

void open_all(Reader& reader, const MessageType& type, const Value& message) {
  const MessageView view(reader, type, message, MessageView::kInPassing);
  for (const FieldView present : view) {
    const Field& field = present.field();
    if (field.is_map) {
      present.for_each([&](const Value& entry) { open_entry(reader, field, entry); });
    } else if (field.message != nullptr) {
      present.for_each([&](const Value& element) { open_all(reader, *field.message, element); });
    } else {
      present.check_packed();
    }
  }
}

void validate(Reader& reader, const MessageType& type, const Value& message) {
  const Reader::Quiet quiet(reader);
  open_all(reader, type, message);
}

bool is_valid(Reader& reader, const MessageType& type, const Value& message) {
  try {
    validate(reader, type, message);
    return true;
  } catch (const Error& error) {
    if (error.fault() == Fault::kLimit) throw;
    return false;
  }
}

const MessageType* readable_packed_type(Reader& reader, const MessageView& any) {
  const MessageType* type = reader.packed_type(any.value_at(kAnyUrl).bytes());
  return type != nullptr && is_valid(reader, *type, any.value_at(kAnyValue)) ? type : nullptr;
}

const MessageType* find_embedded_type(Reader& reader, const Field& field, const Value& value) {
  const EmbeddedTypes& embedded_types = *reader.embedded_types();
  const MessageType* type = embedded_types.type_at(value.data);
  for (const EmbeddedTypes::Rule& rule : embedded_types.rules) {
    if (type == nullptr && rule.is_everywhere && rule.field == &field) type = rule.type;
  }
  if (type == nullptr || is_valid(reader, *type, value)) return type;
  warn_not_nested(reader, field, value, *type);
  return nullptr;
}

const MessageType* embedded_type(Reader& reader, const WireField& unknown) {
  if (!unknown.has_bytes()) return nullptr;
  return embedded_type(reader, stand_in(Kind::kBytes), {unknown.payload, unknown.value});
}

}  // namespace pbtool
