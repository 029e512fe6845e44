#include "query/rewriter.h"

#include <set>

#include "message/canonical.h"
#include "schema/well_known.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

class Projection {
 public:
  Projection(Buffer& out, Reader& reader) : out_(out), reader_(reader) {}

  void keep(const Match& match) {
    if (match.map == nullptr) {
      anchors_.insert(match.anchor);
    } else {
      match.map->for_each_entry([this](const Value& key, const Value&) { anchors_.insert(key.data); });
    }
  }

  void write(const MessageType& type, const Value& message) {
    const MessageView view(reader_, type, message, MessageView::kInPassing);
    if (type.well_known == WellKnown::kAny) return write_any(view);
    for (const FieldView present : view) {
      const Field& field = present.field();
      if (!field.is_map) {
        present.for_each([&](const Value& element) { write_if_kept(field, element, element.data); });
        continue;
      }
      present.for_each_entry([&](const Value& key, const Value& value) {
        if (!anchors_.contains(key.data) && !leads_to_anchor(field.map_value(), value)) return;
        const size_t start = open_field(out_, field.number, WireType::kLen);
        write_element(out_, reader_, field.map_key(), key);
        write_if_kept(field.map_value(), value, key.data);
        close_field(out_, field.number, WireType::kLen, start);
      });
    }
    view.for_each_unknown([&](std::string_view fields) {
      Cursor cursor(fields, Limits::kDeepest);
      for (WireField wire; cursor.read(wire);) {
        if (holds_anchor(Value::of(wire.whole()))) out_.append(wire.whole());
      }
    });
  }

 private:
  bool holds_anchor(const Value& message) const {
    for (const Value* part = &message; part != nullptr; part = part->next) {
      const auto first_inside = anchors_.upper_bound(part->data);
      if (first_inside != anchors_.end() && std::less_equal()(*first_inside, part->data + part->bits))
        return true;
    }
    return false;
  }

  bool leads_to_anchor(const Field& field, const Value& value) const {
    return (field.message != nullptr || field.domain == Domain::kBytes) && holds_anchor(value);
  }

  void write_if_kept(const Field& field, const Value& value, const char* anchor) {
    if (anchors_.contains(anchor)) return write_element(out_, reader_, field, value);
    if (!leads_to_anchor(field, value)) return;
    if (field.message == nullptr) {
      const MessageType* nested = embedded_type(reader_, field, value);
      return nested != nullptr ? write_nested(field, *nested, value)
                               : write_element(out_, reader_, field, value);
    }
    // Part of a time would be printed as another time.
    const WellKnown kind = field.message->well_known;
    if (kind == WellKnown::kTimestamp || kind == WellKnown::kDuration)
      return write_element(out_, reader_, field, value);
    write_nested(field, *field.message, value);
  }

  void write_nested(const Field& field, const MessageType& type, const Value& message) {
    const size_t start = open_field(out_, field.number, field.wire_type);
    write(type, message);
    close_field(out_, field.number, field.wire_type, start);
  }

  // The URL always stays, since the rest means nothing without it.
  void write_any(const MessageView& any) {
    const Value url = any.value_at(kAnyUrl);
    const Value payload = any.value_at(kAnyValue);
    const Field& value_field = any.type().fields[kAnyValue];
    write_element(out_, reader_, any.type().fields[kAnyUrl], url);
    if (anchors_.contains(payload.data)) return write_element(out_, reader_, value_field, payload);
    if (holds_anchor(payload)) write_nested(value_field, *reader_.packed_type(url.bytes()), payload);
  }

  Buffer& out_;
  Reader& reader_;
  std::set<const char*> anchors_;
};

}  // namespace

void project(Buffer& out, Reader& reader, const Record& record, const Value& message,
             std::span<const CompiledPath> paths) {
  Projection projection(out, reader);
  for (const CompiledPath& path : paths) {
    if (path.origin() == nullptr)
      path.find(reader, record, message, [&](const Match& match) { projection.keep(match); });
  }
  projection.write(*record.type->message, message);
}

}  // namespace pbtool
