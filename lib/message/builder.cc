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
  open_.clear();
  marks_.clear();
  has_unchecked_bytes_ = false;
  push(type, 0);
}

std::string_view MessageBuilder::finish() {
  complete(open_.back());
  if (has_unchecked_bytes_) rewrite(open_.back(), Reach::kDeep);
  return out_.view();
}

void MessageBuilder::push(const MessageType& type, size_t tag_at) {
  OpenMessage& message = open_.push();
  message.type = &type;
  message.tag_at = tag_at;
  message.start = out_.size();
  message.room = 1;
  message.marks = marks_.size();
  message.field = message.packed = message.keyed = nullptr;
  message.last_number = 0;
  message.disordered = message.needs_rewrite = message.spoiled = message.holds_message = false;
  for (size_t bits = 0; bits < type.member_count(); bits += 64) marks_.push() = 0;
}

void MessageBuilder::pop() {
  marks_.truncate(open_.back().marks);
  open_.pop();
}

void MessageBuilder::open(const MessageType& type) {
  if (depth_left() == 0) throw too_deep(limits());
  OpenMessage& parent = open_.back();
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
  const auto wanted = [&](const OpenMessage& message) {
    const bool has_length = (&message - 1)->field->wire_type == WireType::kLen;
    return has_length ? std::max(varint_size(size - message.start), message.room) - message.room : 0;
  };
  if (wanted(open_.back()) == 0) return;
  size_t shift = 0;
  for (size_t depth = 1; depth < open_.size(); ++depth) shift += wanted(open_[depth]);
  out_.commit(out_.reserve(shift) + shift);
  size_t end = size;
  for (OpenMessage* message = &open_.back(); shift != 0; --message) {
    const size_t extra = wanted(*message);
    std::memmove(out_.data() + message->start + shift, out_.data() + message->start, end - message->start);
    end = message->start;
    for (size_t* offset :
         {&message->start, &message->packed_tag_at, &message->packed_start, &message->key_at})
      *offset += shift;
    message->room += extra;
    shift -= extra;
    message->tag_at += shift;
  }
}

void MessageBuilder::close() {
  constexpr size_t kLargePayload = size_t{16} << 10;
  OpenMessage& message = open_.back();
  complete(message);
  if (out_.size() - message.start >= kLargePayload) [[unlikely]] {
    widen_lengths();
  }
  const size_t start = message.start;
  OpenMessage& parent = *(&message - 1);
  const Field& field = *parent.field;
  const size_t size = out_.size() - start;
  if (message.spoiled || (field.implicit && size == 0)) {
    out_.truncate(message.tag_at);
    return pop();
  }
  pop();
  close_field(out_, field.number, field.wire_type, start, message.room);
  if (field.is_map) note_entry(parent, out_.view().substr(out_.size() - size));
  if (parent.type->is_message_set) append_tag(out_, kItemNumber, WireType::kEndGroup);
}

void MessageBuilder::add_wire_fields(std::string_view fields) {
  OpenMessage& message = open_.back();
  if (message.type->is_map_entry) fail("a map entry holds only `key` and `value`");
  if (message.packed != nullptr) close_packed(message);
  out_.append(fields);
  has_unchecked_bytes_ = true;
}

void MessageBuilder::add_elements(std::string_view elements) {
  OpenMessage& message = open_.back();
  if (message.field->packed && message.packed == nullptr && !elements.empty()) open_packed(message);
  out_.append(elements);
  if (!message.field->is_map) return;
  Cursor cursor(out_.view().substr(out_.size() - elements.size()), Limits::kDeepest);
  for (WireField entry; !message.needs_rewrite && cursor.read(entry);) note_entry(message, entry.bytes());
}

void MessageBuilder::complete(OpenMessage& message) {
  if (message.packed != nullptr) close_packed(message);
  message.field = nullptr;
  if (message.type->has_required) {
    for (const Field& field : message.type->fields) {
      if (!field.required || is_marked(message, field.index)) continue;
      message.field = &field;
      warn(missing_subject(field), missing_cause(field));
      message.field = nullptr;
    }
  }
  if (message.type->well_known == WellKnown::kAny && !message.holds_message &&
      is_marked(message, kAnyValue)) {
    has_unchecked_bytes_ = true;
  }
  if (message.needs_rewrite ||
      (message.disordered && (has_unchecked_bytes_ || message.type->is_message_set))) {
    rewrite(message, Reach::kOneLevel);
  } else if (message.disordered && !as_given_) {
    sorter_.sort_fields(out_.data() + message.start, out_.data() + out_.size());
  }
  check(*message.type, out_.view().substr(message.start));
}

void MessageBuilder::run_check(const MessageCheck& check, const MessageType& type, std::string_view message) {
  if (type.full_name != check.type) return;
  const Reader::Quiet quiet(reader_);
  check.check(reader_, MessageView(reader_, type, reader_.start(message)));
}

void MessageBuilder::open_packed(OpenMessage& message) {
  message.packed = message.field;
  message.packed_tag_at = out_.size();
  message.packed_start = open_field(out_, message.field->number, WireType::kLen);
}

void MessageBuilder::close_packed(OpenMessage& message) {
  close_field(out_, message.packed->number, WireType::kLen, message.packed_start);
  message.packed = nullptr;
}

void MessageBuilder::note_entry(OpenMessage& parent, std::string_view entry) {
  const Field& map = *parent.field;
  Value key;
  Value value;
  if (!read_plain_entry(map, entry, key, value)) {
    parent.needs_rewrite = true;
    return;
  }
  if (parent.keyed == &map &&
      !key_less(map.map_key().domain, {out_.data() + parent.key_at, parent.key_bits}, key)) {
    parent.needs_rewrite = true;
  }
  parent.keyed = &map;
  parent.key_at = static_cast<size_t>(key.data - out_.data());
  parent.key_bits = key.bits;
}

void MessageBuilder::rewrite(const OpenMessage& message, Reach reach) {
  scratch_.clear();
  const uint64_t dropped = reader_.dropped();
  try {
    const Reader::Quiet quiet(reader_);
    const MessageView view(reader_, *message.type, reader_.start(out_.view().substr(message.start)));
    report_repeated_keys(view);
    write_canonical(scratch_, reader_, view, reach);
  } catch (Error& error) {
    if (error.diagnostic().offset) error.diagnostic().cause.insert(0, "in a field given by number: ");
    error.diagnostic().offset.reset();
    throw;
  }
  // Fields that were given by number may hold more than the canonical form does. Then they stay as they are.
  if (as_given_ || reader_.dropped() != dropped) return;
  if (message.start == 0) return out_.swap(scratch_);
  out_.truncate(message.start);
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
  const OpenMessage& message = open_[depth];
  size_t closed_end = depth + 1 < open_.size() ? open_[depth + 1].tag_at : out_.size();
  size_t index = 0;
  if (message.packed != nullptr) {
    closed_end = message.packed_tag_at;
    for_each_packed(*message.packed, out_.view().substr(message.packed_start),
                    [&index](const Value&) { ++index; });
  }
  return index +
         count_elements(*message.field, out_.view().substr(message.start, closed_end - message.start));
}

std::string MessageBuilder::path() const {
  std::string path;
  for (size_t depth = 0; depth < open_.size(); ++depth) {
    const OpenMessage& message = open_[depth];
    const OpenMessage* inner = depth + 1 < open_.size() ? &open_[depth + 1] : nullptr;
    if (message.field == nullptr || message.type->is_map_entry) continue;
    if (inner != nullptr && message.type->well_known == WellKnown::kAny) {
      append_packed_type(path, *inner->type);
      continue;
    }
    append_field(path, *message.field);
    if (message.field->is_map) {
      const size_t end = depth + 2 < open_.size() ? open_[depth + 2].tag_at : out_.size();
      const bool has_key =
          inner != nullptr && is_marked(*inner, 0) && inner->field != &message.field->map_key();
      if (has_key)
        append_entry_key(path, *message.field, out_.view().substr(inner->start, end - inner->start));
    } else if (message.field->repeated) {
      append_index(path, element_index(depth));
    }
  }
  return abridged(std::move(path));
}

void MessageBuilder::fail_given_twice() const {
  fail("the field is given twice", "it is not a repeated field, so it takes one value");
}

void MessageBuilder::fail_oneof() const {
  const OpenMessage& message = open_.back();
  std::string_view other;
  for (const Field& member : message.type->fields) {
    if (member.oneof == message.field->oneof && &member != message.field && is_marked(message, member.index))
      other = member.name;
  }
  fail(format("{} is already given, and both belong to the oneof {}", other,
              message.type->oneofs[message.field->oneof]),
       "keep only one of them");
}

}  // namespace pbtool
