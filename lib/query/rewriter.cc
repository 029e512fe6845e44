#include "query/rewriter.h"

#include <algorithm>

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
      anchors_.push_back(match.anchor);
    } else {
      match.map->for_each_entry([this](const Value& key, const Value&) { anchors_.push_back(key.data); });
    }
  }

  // Call this after each path. Its anchors are nearly always in order already.
  void sort_anchors() {
    const auto fresh = anchors_.begin() + static_cast<ptrdiff_t>(std::exchange(sorted_, anchors_.size()));
    if (!std::is_sorted(fresh, anchors_.end(), std::less())) std::sort(fresh, anchors_.end(), std::less());
    std::inplace_merge(anchors_.begin(), fresh, anchors_.end(), std::less());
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
        if (!is_anchor(key.data) && !leads_to_anchor(field.map_value(), value)) return;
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
  // The first anchor at or after this place. Places are mostly asked for in order, so it tries the last
  // answer and its neighbours first.
  const char* next_anchor(const char* place) {
    const auto is_before = [place](const char* anchor) { return std::less()(anchor, place); };
    for (int steps = 0; steps < 4 && near_ < anchors_.size() && is_before(anchors_[near_]); ++steps) ++near_;
    if ((near_ < anchors_.size() && is_before(anchors_[near_])) ||
        (near_ != 0 && !is_before(anchors_[near_ - 1])))
      near_ = static_cast<size_t>(std::partition_point(anchors_.begin(), anchors_.end(), is_before) -
                                  anchors_.begin());
    return near_ < anchors_.size() ? anchors_[near_] : nullptr;
  }

  bool is_anchor(const char* place) { return next_anchor(place) == place; }

  bool holds_anchor(const Value& message) {
    for (const Value* part = &message; part != nullptr; part = part->next) {
      const char* first_inside = next_anchor(part->data + 1);
      if (first_inside != nullptr && std::less_equal()(first_inside, part->data + part->bits)) return true;
    }
    return false;
  }

  bool leads_to_anchor(const Field& field, const Value& value) {
    return (field.message != nullptr || field.domain == Domain::kBytes) && holds_anchor(value);
  }

  void write_if_kept(const Field& field, const Value& value, const char* anchor) {
    if (is_anchor(anchor)) return write_element(out_, reader_, field, value);
    if (!leads_to_anchor(field, value)) return;
    if (field.message == nullptr) {
      const MessageType* nested = embedded_type(reader_, field, value);
      return nested != nullptr ? write_nested(field, *nested, value)
                               : write_element(out_, reader_, field, value);
    }
    // Part of a time would be printed as another time.
    if (is_time(field.message->well_known)) return write_element(out_, reader_, field, value);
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
    if (is_anchor(payload.data)) return write_element(out_, reader_, value_field, payload);
    if (holds_anchor(payload)) write_nested(value_field, *reader_.packed_type(url.bytes()), payload);
  }

  Buffer& out_;
  Reader& reader_;
  std::vector<const char*> anchors_;
  size_t sorted_ = 0;
  size_t near_ = 0;
};

}  // namespace

std::vector<CompiledPath> with_shared_walks(std::span<const CompiledPath> paths, const MessageType& root) {
  std::vector<CompiledPath> walks;
  std::vector<CompiledPath> deep;
  // In a document, each path reports whether it has matched.
  for (const CompiledPath& path : paths)
    (path.starts_at_any_depth() && !is_document(root) ? deep : walks).push_back(path);
  if (!deep.empty()) walks.push_back(CompiledPath::any_of(deep));
  return walks;
}

void project(Buffer& out, Reader& reader, const Record& record, const Value& message,
             std::span<const CompiledPath> paths) {
  Projection projection(out, reader);
  for (const CompiledPath& path : paths) {
    if (path.origin() == nullptr)
      path.find(reader, record, message, [&](const Match& match) { projection.keep(match); });
    projection.sort_anchors();
  }
  projection.write(*record.type->message, message);
}

}  // namespace pbtool
