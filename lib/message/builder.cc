#include "message/builder.h"

#include "base/format.h"
#include "message/findings.h"
#include "message/path_text.h"
#include "schema/well_known.h"

namespace pbtool {

MessageBuilder::MessageBuilder(const Schema& schema, Limits limits, RepeatedKeys repeated_keys,
                               Warnings& warnings, std::function<void(Diagnostic&)> place)
    : repeated_keys_(repeated_keys),
      warnings_(warnings),
      place_(std::move(place)),
      reader_(schema, limits, UnknownFields::kKeep, warnings) {}

void MessageBuilder::start(const MessageType& type) {
  out_.clear();
  frames_.clear();
  marks_.clear();
  has_unchecked_bytes_ = false;
  push(type, 0);
}

std::string_view MessageBuilder::finish() {
  complete(frames_.back());
  if (has_unchecked_bytes_) rewrite(frames_.back(), Reach::kDeep);
  return out_.view();
}

void MessageBuilder::push(const MessageType& type, size_t tag_at) {
  Frame& frame = frames_.push();
  frame.type = &type;
  frame.tag_at = tag_at;
  frame.start = out_.size();
  frame.room = 1;
  frame.marks = marks_.size();
  frame.field = frame.packed = frame.keyed = nullptr;
  frame.last_number = 0;
  frame.disordered = frame.spoiled = frame.holds_message = false;
  for (size_t bits = 0; bits < type.member_count(); bits += 64) marks_.push() = 0;
}

void MessageBuilder::pop() {
  marks_.truncate(frames_.back().marks);
  frames_.pop();
}

void MessageBuilder::open(const MessageType& type) {
  if (depth_left() == 0) throw limits().too_deep();
  Frame& parent = frames_.back();
  parent.holds_message = true;
  const size_t tag_at = out_.size();
  if (parent.type->is_message_set) {
    append_tag(out_, kItemNumber, WireType::kGroup);
    append_scalar_field(out_, kItemTypeId, WireType::kVarint, parent.field->number);
    open_field(out_, kItemPayload, WireType::kLen);
  } else {
    open_field(out_, parent.field->number, parent.field->wire_type);
  }
  push(type, tag_at);
}

// Makes room for the lengths of all the open levels in one move, which would otherwise take one move for
// each.
void MessageBuilder::widen_lengths() {
  const size_t size = out_.size();
  const auto wanted = [&](const Frame& frame) {
    const bool has_length = (&frame - 1)->field->wire_type == WireType::kLen;
    return has_length ? std::max(varint_size(size - frame.start), frame.room) - frame.room : 0;
  };
  if (wanted(frames_.back()) == 0) return;
  size_t shift = 0;
  for (size_t depth = 1; depth < frames_.size(); ++depth) shift += wanted(frames_[depth]);
  out_.commit(out_.reserve(shift) + shift);
  size_t end = size;
  for (Frame* frame = &frames_.back(); shift != 0; --frame) {
    const size_t extra = wanted(*frame);
    std::memmove(out_.data() + frame->start + shift, out_.data() + frame->start, end - frame->start);
    end = frame->start;
    for (size_t* offset : {&frame->start, &frame->packed_tag_at, &frame->packed_start, &frame->key_at})
      *offset += shift;
    frame->room += extra;
    shift -= extra;
    frame->tag_at += shift;
  }
}

void MessageBuilder::close() {
  constexpr size_t kLargePayload = size_t{16} << 10;
  Frame& frame = frames_.back();
  complete(frame);
  if (out_.size() - frame.start >= kLargePayload) [[unlikely]] {
    widen_lengths();
  }
  const size_t start = frame.start;
  Frame& parent = *(&frame - 1);
  const Field& field = *parent.field;
  const size_t size = out_.size() - start;
  if (frame.spoiled || (field.implicit && size == 0)) {
    out_.truncate(frame.tag_at);
    return pop();
  }
  pop();
  close_field(out_, field.number, field.wire_type, start, frame.room);
  if (field.is_map) note_entry(parent, out_.view().substr(out_.size() - size));
  if (parent.type->is_message_set) append_tag(out_, kItemNumber, WireType::kEndGroup);
}

void MessageBuilder::add_wire_fields(std::string_view fields) {
  Frame& frame = frames_.back();
  if (frame.type->is_map_entry) fail("a map entry holds only `key` and `value`");
  if (frame.packed != nullptr) close_packed(frame);
  out_.append(fields);
  has_unchecked_bytes_ = true;
}

void MessageBuilder::complete(Frame& frame) {
  if (frame.packed != nullptr) close_packed(frame);
  frame.field = nullptr;
  if (frame.type->has_required) {
    for (const Field& field : frame.type->fields) {
      if (!field.required || is_marked(frame, field.index)) continue;
      frame.field = &field;
      warn(missing_subject(field), missing_cause(field));
      frame.field = nullptr;
    }
  }
  if (frame.type->well_known == WellKnown::kAny && !frame.holds_message && is_marked(frame, kAnyValue)) {
    has_unchecked_bytes_ = true;
  }
  if (frame.disordered) rewrite(frame, Reach::kOneLevel);
  for (const MessageCheck& check : checks_) {
    if (frame.type->full_name == check.type) run_check(frame, check);
  }
}

void MessageBuilder::run_check(const Frame& frame, const MessageCheck& check) {
  const Reader::Quiet quiet(reader_);
  check.check(reader_, MessageView(reader_, *frame.type, reader_.start(out_.view().substr(frame.start))));
}

void MessageBuilder::open_packed(Frame& frame) {
  frame.packed = frame.field;
  frame.packed_tag_at = out_.size();
  frame.packed_start = open_field(out_, frame.field->number, WireType::kLen);
}

void MessageBuilder::close_packed(Frame& frame) {
  close_field(out_, frame.packed->number, WireType::kLen, frame.packed_start);
  frame.packed = nullptr;
}

void MessageBuilder::note_entry(Frame& parent, std::string_view entry) {
  const Field& map = *parent.field;
  Value key;
  Value value;
  if (!read_plain_entry(map, entry, key, value)) {
    parent.disordered = true;
    return;
  }
  if (parent.keyed == &map &&
      !key_less(map.map_key().domain, {out_.data() + parent.key_at, parent.key_bits}, key)) {
    parent.disordered = true;
  }
  parent.keyed = &map;
  parent.key_at = static_cast<size_t>(key.data - out_.data());
  parent.key_bits = key.bits;
}

void MessageBuilder::rewrite(const Frame& frame, Reach reach) {
  scratch_.clear();
  const uint64_t dropped = reader_.dropped();
  try {
    const Reader::Quiet quiet(reader_);
    const MessageView view(reader_, *frame.type, reader_.start(out_.view().substr(frame.start)));
    report_repeated_keys(view);
    write_canonical(scratch_, reader_, view, reach);
  } catch (Error& error) {
    if (error.diagnostic().offset) error.diagnostic().cause.insert(0, "in a field given by number: ");
    error.diagnostic().offset.reset();
    throw;
  }
  // Fields that were given by number may hold more than the canonical form does. Then they stay as they are.
  if (as_given_ || reader_.dropped() != dropped) return;
  if (frame.start == 0) return out_.swap(scratch_);
  out_.truncate(frame.start);
  out_.append(scratch_.view());
}

void MessageBuilder::report_repeated_keys(const MessageView& view) {
  for (const FieldView present : view) {
    const Field& field = present.field();
    const std::optional<Value> key = field.is_map ? present.repeated_key() : std::nullopt;
    if (!key) continue;
    const std::string cause =
        format("the map {} has the key {} twice", field.name, key_text(field.map_key(), *key));
    if (repeated_keys_ == RepeatedKeys::kRefuse) fail(cause);
    warn({Subject::kRepeatedKey, field.owner, field.number}, cause + "; the last value is kept");
  }
}

void MessageBuilder::warn(const Subject& subject, std::string cause) {
  if (!warnings_.is_new(subject)) return;
  Diagnostic warning = {.cause = std::move(cause), .path = path()};
  place_(warning);
  warnings_.add(subject, std::move(warning));
}

size_t MessageBuilder::element_index(size_t depth) const {
  const Frame& frame = frames_[depth];
  size_t closed_end = depth + 1 < frames_.size() ? frames_[depth + 1].tag_at : out_.size();
  size_t index = 0;
  if (frame.packed != nullptr) {
    closed_end = frame.packed_tag_at;
    for_each_packed(*frame.packed, out_.view().substr(frame.packed_start),
                    [&index](const Value&) { ++index; });
  }
  return index + count_elements(*frame.field, out_.view().substr(frame.start, closed_end - frame.start));
}

std::string MessageBuilder::path() const {
  std::string path;
  for (size_t depth = 0; depth < frames_.size(); ++depth) {
    const Frame& frame = frames_[depth];
    const Frame* inner = depth + 1 < frames_.size() ? &frames_[depth + 1] : nullptr;
    if (frame.field == nullptr || frame.type->is_map_entry) continue;
    if (inner != nullptr && frame.type->well_known == WellKnown::kAny) {
      append_packed_type(path, *inner->type);
      continue;
    }
    append_field(path, *frame.field);
    if (frame.field->is_map) {
      const size_t end = depth + 2 < frames_.size() ? frames_[depth + 2].tag_at : out_.size();
      const bool has_key =
          inner != nullptr && is_marked(*inner, 0) && inner->field != &frame.field->map_key();
      if (has_key) append_entry_key(path, *frame.field, out_.view().substr(inner->start, end - inner->start));
    } else if (frame.field->repeated) {
      append_index(path, element_index(depth));
    }
  }
  return abridged(std::move(path));
}

void MessageBuilder::fail_given_twice() const {
  fail("the field is given twice", "it is not a repeated field, so it takes one value");
}

void MessageBuilder::fail_oneof() const {
  const Frame& frame = frames_.back();
  std::string_view other;
  for (const Field& member : frame.type->fields) {
    if (member.oneof == frame.field->oneof && &member != frame.field && is_marked(frame, member.index))
      other = member.name;
  }
  fail(format("{} is already given, and both belong to the oneof {}", other,
              frame.type->oneofs[frame.field->oneof]),
       "keep only one of them");
}

}  // namespace pbtool
