// Opening a whole message to check it, and with that, whether bytes hold one.
#include "message/findings.h"
#include "message/quick_check.h"
#include "message/unknown.h"
#include "message/view.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

void open_views(Reader& reader, const MessageType& type, const Value& message) {
  const MessageView view(reader, type, message, MessageView::kInPassing);
  for (const FieldView present : view) {
    const Field& field = present.field();
    present.check_packed();
    if (field.message != nullptr)
      present.for_each([&](const Value& element) { open_views(reader, *field.message, element); });
  }
}

}  // namespace

void open_all(Reader& reader, const MessageType& type, const Value& message) {
  QuickCheck check(reader, [](const Field&, const WireField&) { return false; });
  if (message.next == nullptr && check.clears(type, message.bytes(), reader.depth_left())) {
    reader.tally().known += check.field_count();
  } else {
    open_views(reader, type, message);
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

const MessageType* claimed_type(const EmbeddedTypes& embedded_types, const Field& field, const Value& value) {
  const MessageType* type = embedded_types.type_at(value.data);
  for (const EmbeddedTypes::Rule& rule : embedded_types.rules) {
    if (type == nullptr && rule.is_everywhere && rule.field == &field) type = rule.type;
  }
  return type;
}

const MessageType* find_embedded_type(Reader& reader, const Field& field, const Value& value) {
  const MessageType* type = claimed_type(*reader.embedded_types(), field, value);
  if (type == nullptr || is_valid(reader, *type, value)) return type;
  warn_not_nested(reader, field, value, *type);
  return nullptr;
}

const MessageType* embedded_type(Reader& reader, const WireField& unknown) {
  if (!unknown.has_bytes()) return nullptr;
  return embedded_type(reader, stand_in(Kind::kBytes), {unknown.payload, unknown.value});
}

}  // namespace pbtool
