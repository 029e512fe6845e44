#include "message/findings.h"

#include "base/format.h"
#include "base/quote.h"
#include "base/utf8.h"
#include "message/path_text.h"

namespace pbtool {
namespace {

std::string value_text(const WireField& wire) {
  switch (wire.type) {
    case WireType::kVarint: return format("varint {}", wire.value);
    case WireType::kFixed32: return format("fixed32 {:#010x}", wire.value);
    case WireType::kFixed64: return format("fixed64 {:#018x}", wire.value);
    case WireType::kGroup: return format("a group of {}", count_of(wire.value, "byte"));
    default: return is_plain_text(wire.bytes()) ? excerpt(wire.bytes()) : count_of(wire.value, "byte");
  }
}

}  // namespace

void warn_unknown(Reader& reader, const MessageType& type, const WireField& wire, bool kept) {
  const Field* field = type.find(wire.number);
  const Subject subject = {Subject::kUnknownField, &type, wire.number};
  if (!reader.should_warn(subject)) return;
  Diagnostic warning = reader.locate(wire.begin);
  const std::string_view fate = kept ? "kept as an unknown field" : "left out";
  if (field == nullptr) {
    warning.cause =
        format("unknown field {} of {} ({}) is left out", wire.number, type.full_name, value_text(wire));
    if (!type.is_map_entry)
      warning.remedy = "--to text shows unknown fields; --ignore-unknown drops them quietly";
  } else if (wire.type != field->wire_type) {
    warning.cause = format("field {} is declared as {} but has wire type {} ({}), so it is {}", wire.number,
                           field->type_text(), wire_type_name(wire.type), value_text(wire), fate);
  } else if (field->is_map) {
    Cursor entry(wire.bytes());
    int32_t number = 0;
    for (WireField part; entry.read(part);) {
      if (part.number == 2 && part.type == WireType::kVarint) number = static_cast<int32_t>(part.value);
    }
    warning.cause =
        format("field {} has an entry with the number {}, which the closed enum {} lacks, so it is {}",
               wire.number, number, field->map_value().enumeration->full_name, fate);
  } else {
    warning.cause =
        format("field {} has the number {}, which the closed enum {} lacks, so it is {}", wire.number,
               static_cast<int32_t>(wire.value), field->enumeration->full_name, fate);
  }
  reader.warn(subject, std::move(warning));
}

Subject too_wide_subject(const Field& field) { return {Subject::kTooWide, field.owner, field.number}; }

std::string too_wide_cause(const Field& field, uint64_t raw) {
  return format("field {} holds {}, which is too wide for {}, so it is read as {}", field.number,
                uncut_value(field.kind, raw),
                field.kind == Kind::kEnum ? "an enum" : facts_of(field.kind).name,
                static_cast<int64_t>(from_wire(field.kind, raw)));
}

void warn_too_wide(Reader& reader, const Field& field, const char* at, uint64_t raw) {
  ++reader.dropped();
  if (!reader.should_warn(too_wide_subject(field))) return;
  Diagnostic warning = reader.locate(at);
  warning.cause = too_wide_cause(field, raw);
  warning.remedy = "the writer's schema may give this field 64 bits";
  reader.warn(too_wide_subject(field), std::move(warning));
}
Diagnostic wrong_type_warning(const MessageType& type, Reader::Tally tally) {
  return {.cause = format("most fields ({} of {}) are unknown to {}, so that may be the wrong --type",
                          tally.unknown, tally.unknown + tally.known, type.full_name),
          .remedy = "pbtool guess finds the types that fit"};
}

Subject missing_subject(const Field& field) { return {Subject::kMissingField, field.owner, field.number}; }

std::string missing_cause(const Field& field) {
  return format("required field {} of {} is missing", field.number, field.owner->full_name);
}

void warn_missing(Reader& reader, const Field& field, const Value& message) {
  if (!reader.should_warn(missing_subject(field))) return;
  Diagnostic warning = reader.locate(message);
  append_field(warning.path, field);
  warning.cause = missing_cause(field);
  reader.warn(missing_subject(field), std::move(warning));
}

void warn_not_nested(Reader& reader, const Field& field, const Value& bytes, const MessageType& type) {
  const Subject subject = {Subject::kOther, &field};
  if (!reader.should_warn(subject)) return;
  Diagnostic warning = reader.locate(bytes);
  warning.cause = format("this is not a valid {}, so it stays as bytes", type.full_name);
  reader.warn(subject, std::move(warning));
}

void fail_packed_run(const Reader& reader, const Field& field, const WireField& wire) {
  reader.fail({wire.payload, wire.value},
              format("a packed run of {} does not hold a whole number of {} values",
                     count_of(wire.value, "byte"), facts_of(field.kind).name),
              {}, Fault::kMalformed);
}

std::string not_utf8(std::string_view text) {
  const size_t bad = find_invalid_utf8(text);
  return format("the string is not valid UTF-8 (byte {:#04x} at position {} of {})",
                static_cast<uint8_t>(text[bad]), bad, excerpt(text));
}

}  // namespace pbtool
