#include "message/canonical.h"

#include "schema/well_known.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

class CanonicalWriter {
 public:
  CanonicalWriter(Buffer& out, Reader& reader, Reach reach, FieldExpander expand = nullptr,
                  const CopyTest* can_be_copied = nullptr)
      : out_(out), reader_(reader), reach_(reach), expand_(expand), can_be_copied_(can_be_copied) {}

  void write_fields(const MessageView& view) {
    const bool open_any = view.type().well_known == WellKnown::kAny && reach_ == Reach::kDeep;
    const MessageType* packed_type = open_any ? readable_packed_type(reader_, view) : nullptr;
    const Field* replaced = expand_ != nullptr ? expand_(out_, reader_, view) : nullptr;
    for (const FieldView present : view) {
      const Field& field = present.field();
      if (&field == replaced) continue;
      if (field.is_map) {
        write_map(present);
      } else if (field.packed) {
        write_packed(present);
      } else if (view.type().is_message_set) {
        write_item(field, present.value());
      } else if (packed_type != nullptr && field.index == kAnyValue) {
        write_packed_message(field, *packed_type, present.value());
      } else {
        present.for_each([&](const Value& value) { write_value(field, value); });
      }
    }
    view.for_each_unknown([this](std::string_view fields) { out_.append(fields); });
  }

  void write_value(const Field& field, const Value& value) {
    const MessageType* nested = expand_ != nullptr ? embedded_type(reader_, field, value) : nullptr;
    if (nested != nullptr) {
      write_inside_bytes(field, *nested, value);
    } else if (field.message != nullptr) {
      write_message(field.number, field.wire_type, *field.message, value);
    } else if (field.wire_type == WireType::kLen) {
      append_bytes_field(out_, field.number, value.bytes());
    } else {
      append_scalar_field(out_, field.number, field.wire_type, to_wire(field.kind, value.bits));
    }
  }

 private:
  void write_message(uint32_t number, WireType wire_type, const MessageType& type, const Value& message) {
    const bool copy =
        message.next == nullptr &&
        (can_be_copied_ != nullptr ? (*can_be_copied_)(type, message.bytes()) : reach_ == Reach::kOneLevel);
    if (copy && wire_type == WireType::kLen) return append_bytes_field(out_, number, message.bytes());
    const size_t start = open_field(out_, number, wire_type);
    if (copy) {
      out_.append(message.bytes());
    } else {
      write_fields(MessageView(reader_, type, message));
    }
    close_field(out_, number, wire_type, start);
  }

  // Its bytes may be shown as they are, so nothing in it is copied.
  void write_inside_bytes(const Field& field, const MessageType& type, const Value& message) {
    CanonicalWriter(out_, reader_, reach_, expand_)
        .write_message(field.number, WireType::kLen, type, message);
  }

  // A message that comes to nothing leaves the bytes field that holds it empty, and so absent.
  void write_packed_message(const Field& field, const MessageType& type, const Value& message) {
    const size_t before = out_.size();
    write_inside_bytes(field, type, message);
    if (field.implicit && out_.size() == before + 2) out_.truncate(before);
  }

  void write_packed(const FieldView& list) {
    const Field& field = list.field();
    const size_t start = open_field(out_, field.number, WireType::kLen);
    list.for_each(
        [&](const Value& value) { append_scalar(out_, field.wire_type, to_wire(field.kind, value.bits)); });
    close_field(out_, field.number, WireType::kLen, start);
  }

  void write_map(const FieldView& map) {
    const Field& field = map.field();
    map.for_each_entry([&](const Value& key, const Value& value) {
      const size_t start = open_field(out_, field.number, WireType::kLen);
      write_value(field.map_key(), key);
      write_value(field.map_value(), value);
      close_field(out_, field.number, WireType::kLen, start);
    });
  }

  void write_item(const Field& extension, const Value& message) {
    const size_t start = open_field(out_, kItemNumber, WireType::kGroup);
    append_scalar_field(out_, kItemTypeId, WireType::kVarint, extension.number);
    write_message(kItemPayload, WireType::kLen, *extension.message, message);
    close_field(out_, kItemNumber, WireType::kGroup, start);
  }

  Buffer& out_;
  Reader& reader_;
  Reach reach_;
  FieldExpander expand_;
  const CopyTest* can_be_copied_;
};

}  // namespace

void write_canonical(Buffer& out, Reader& reader, const MessageView& view, Reach reach) {
  CanonicalWriter(out, reader, reach).write_fields(view);
}

void write_expanded(Buffer& out, Reader& reader, const MessageView& view, FieldExpander expand,
                    const CopyTest& can_be_copied) {
  CanonicalWriter(out, reader, Reach::kDeep, expand, &can_be_copied).write_fields(view);
}

void write_element(Buffer& out, Reader& reader, const Field& field, const Value& value) {
  CanonicalWriter(out, reader, Reach::kDeep).write_value(field, value);
}

}  // namespace pbtool
