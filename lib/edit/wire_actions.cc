// The half of the WireWalk that makes the splices, once a path has arrived.
#include "base/format.h"
#include "edit/wire_walk.h"
#include "message/canonical.h"
#include "schema/well_known.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

// Whether the occurrences hold just the values that `fields` do.
bool hold_the_same(Occurrences occurrences, const Field* field, std::string_view fields) {
  const WireLevel wanted(MessageType::schemaless(), Value::of(fields));
  const std::vector<Element> old_values = elements_in(occurrences, field);
  const std::vector<Element> new_values = elements_in(wanted.all(), field);
  const auto is_same = [&](const Element& a, const Element& b) {
    if (field == nullptr) return a.occurrence->whole() == b.occurrence->whole();
    const bool has_bytes = field->wire_type == WireType::kLen || field->wire_type == WireType::kGroup;
    return has_bytes ? a.value.bytes() == b.value.bytes()
                     : a.value.bits == b.value.bits &&
                           (!can_be_too_wide(field->kind) || !is_too_wide(field->kind, varint_of(a.value)));
  };
  return old_values.size() >= occurrences.size() &&
         std::equal(old_values.begin(), old_values.end(), new_values.begin(), new_values.end(), is_same);
}

}  // namespace

void WireWalk::remove(Occurrences occurrences) {
  for (const Occurrence& each : occurrences) splices_.push_back(each.replaced_by(""));
}

// The occurrences in the slot's oneof that no longer count once that field has been set or removed. One that
// was cleared would otherwise come back, or merge with a later one.
std::vector<Occurrence> WireWalk::cleared_members(const Slot& slot) const {
  std::vector<Occurrence> cleared;
  if (slot.field == nullptr || slot.field->oneof == Field::kNoOneof) return cleared;
  for (const Occurrence& each : slot.level.wire.all()) {
    const Field* member = slot.field->owner->find(each.number);
    if (member != nullptr && member != slot.field && member->oneof == slot.field->oneof)
      cleared.push_back(each);
  }
  return cleared;
}

void WireWalk::remove_field(const Slot& slot) {
  has_touched_required_ = has_touched_required_ || (slot.field != nullptr && slot.field->required);
  remove(slot.occurrences);
  for (const Occurrence& each : cleared_members(slot)) {
    const std::optional<FieldView> chosen = slot.level.view.find(*slot.field->owner->find(each.number));
    if (!chosen || each.payload < chosen->value().data) remove({&each, 1});
  }
}

// The new fields take the place of a list's first element, of a single field's last value, or of another
// member of its oneof.
void WireWalk::put(const Slot& slot, std::string_view fields, bool is_zero) {
  std::vector<Occurrence> old = cleared_members(slot);
  old.insert(old.end(), slot.occurrences.begin(), slot.occurrences.end());
  if (old.empty()) {
    if (!is_zero && !fields.empty()) splices_.push_back(slot.level.wire.insertion(slot.number, fields));
    return;
  }
  const Occurrence& replaced = slot.field != nullptr && !slot.field->repeated ? old.back() : old.front();
  for (const Occurrence& each : old)
    splices_.emplace_back(each.replaced_by(&each == &replaced ? fields : "")).is_zero = is_zero;
}

const std::string& WireWalk::value_for(const Slot& slot, bool is_whole_list) {
  if (slot.field != nullptr) {
    const bool is_packed = operation_.ends_at_packed_type(*slot.field->owner);
    return operation_.value_for(
        {slot.field, is_whole_list,
         is_packed ? slot.packed : only_embedded_type(*reader_.embedded_types(), *slot.field)});
  }
  const std::string& fields = operation_.value_for_number(slot.number);
  if (const WireField given = only_field(fields);
      !slot.occurrences.empty() && !fields.empty() && slot.occurrences.back().type != given.type)
    warn({Subject::kOther, &operation_}, {slot.occurrences.back().payload},
         format("{} writes another wire type than the field has", operation_.text()),
         "150 is a varint, 1.5f and 0x0000002a are fixed32, and 1.5 is fixed64");
  return fields;
}

// Returns false if the operation is not for such a field, as below `**` it may not be.
bool WireWalk::act_on_field(const Slot& slot, const EditPlace& place) {
  const Field* field = slot.field;
  const bool is_cleared =
      field != nullptr && field->oneof != Field::kNoOneof && !slot.level.view.find(*field);
  switch (operation_.kind()) {
    case Edit::kRename: return false;
    case Edit::kAppend:
      if (field != nullptr && (!field->repeated || field->is_map)) return false;
      append_to(slot);
      break;
    case Edit::kKeep:
      if (is_cleared) return false;
      for (const Occurrence& each : slot.occurrences) {
        if (field != nullptr && field->oneof != Field::kNoOneof &&
            each.payload < slot.level.view.find(*field)->value().data)
          remove({&each, 1});
      }
      break;
    case Edit::kSet:
      is_cleared&& place.creation == Creation::kNothing ? remove_field(slot) : set_field(slot);
      break;
    default:
      remove_field(slot);
      if (field != nullptr && operation_.ends_at_packed_type(*field->owner))
        remove(slot.level.wire.find(field->owner->fields[kAnyUrl].number));
  }
  operation_.note_match(place.state);
  return true;
}

// Replaces a list's elements one for one, so that in text each keeps its place and its comment. Returns false
// unless the old ones are each a field of their own.
bool WireWalk::set_elements(const Slot& slot, std::string_view fields) {
  const Field& field = *slot.field;
  const Occurrences old = slot.occurrences;
  if (old.empty() || std::any_of(old.begin(), old.end(),
                                 [&](const Occurrence& each) { return each.type != field.wire_type; }))
    return false;
  const WireLevel wanted(MessageType::schemaless(), Value::of(fields));
  size_t index = 0;
  for (const Element& element : elements_in(wanted.all(), &field)) {
    Buffer unpacked;
    element.packed.empty() ? unpacked.append(element.occurrence->whole())
                           : write_element(unpacked, reader_, field, element.value);
    if (index >= old.size()) splices_.push_back(old.back().followed_by(unpacked.view()));
    if (index < old.size() && old[index].whole() != unpacked.view())
      splices_.push_back(old[index].replaced_by(unpacked.view()));
    ++index;
  }
  remove(old.subspan(std::min(index, old.size())));
  return true;
}

void WireWalk::set_field(const Slot& slot) {
  const Field* field = slot.field;
  const std::string& fields = value_for(slot, field != nullptr && field->repeated);
  if (cleared_members(slot).empty() && hold_the_same(slot.occurrences, field, fields)) return;
  has_touched_required_ = has_touched_required_ || (field != nullptr && field->message != nullptr);
  if (field != nullptr && field->repeated && !field->is_map && set_elements(slot, fields)) return;
  put(slot, fields, field != nullptr && field->implicit && only_field(fields).value == 0);
}

void WireWalk::append_to(const Slot& slot) {
  const std::string& element = value_for(slot, false);
  const Occurrence* last = slot.occurrences.empty() ? nullptr : &slot.occurrences.back();
  const bool is_packable = slot.field != nullptr && slot.field->packable();
  if (!is_packable || (last != nullptr ? last->type != WireType::kLen : !slot.field->packed)) {
    has_touched_required_ =
        has_touched_required_ ||
        (slot.field != nullptr && slot.field->message != nullptr && slot.field->message->has_required);
    return splices_.push_back(slot.level.wire.insertion(slot.number, element));
  }
  const std::string scalar(only_field(element).payload, element.data() + element.size());
  splices_.push_back(
      last != nullptr
          ? Splice{last->payload, last->end, last->end, scalar}
          : slot.level.wire.insertion(slot.number, wrapped_in_field(slot.number, WireType::kLen, scalar)));
}

void WireWalk::rename(const Field& field, const WireMap& map, const KeyedEntries& entries) {
  const Field& key_field = field.map_key();
  const std::string& key = operation_.value_for({&key_field});
  const Value new_key = value_of(key_field, only_field(key));
  const KeyedEntries* existing = map.find(new_key);
  if (existing == &entries) return;
  if (existing != nullptr || std::exchange(has_renamed_, true))
    operation_.refuse(format("{} has the key {} already", field.name, key_text(key_field, new_key)),
                      "to replace that entry, --delete it first");
  remove(entries.all.first(entries.all.size() - 1));
  const Level entry(reader_, *field.message, value_of(field, entries.all.back()));
  put({entry, key_field.number, &key_field, entry.wire.find(key_field.number)}, key);
}

// What `fill` makes of an empty message, unless the path finds nothing to do there.
template <typename Fill>
std::optional<std::string> WireWalk::created(Fill fill) {
  const Value empty;
  const Reader::Aside aside(reader_, empty.bytes());
  const uint64_t earlier = operation_.match_count();
  Splices outer = std::exchange(splices_, {});
  fill(empty);
  Splices inner = std::exchange(splices_, std::move(outer));
  if (operation_.match_count() == earlier) return std::nullopt;
  Buffer message;
  apply_splices(message, empty.bytes(), inner);
  return std::string(message.view());
}

void WireWalk::create_message(const Slot& slot, const MessageType& type, const EditPlace& place) {
  const std::optional<std::string> message = created([&](const Value& empty) { enter(type, empty, place); });
  if (!message) return;
  has_touched_required_ = has_touched_required_ || type.has_required;
  put(slot,
      wrapped_in_field(slot.number, slot.field != nullptr ? slot.field->wire_type : WireType::kLen, *message),
      slot.field != nullptr && slot.field->implicit && message->empty());
}

void WireWalk::create_entry(const Slot& slot, const WireMap& map, const EditPlace& place) {
  const Field& field = *slot.field;
  const EditPlace inner = {paths_.state_at(place.state[0] + 1), place.creation};
  if (place.creation != Creation::kAll && !operation_.has_arrived(inner.state, nullptr)) return;
  const std::optional<std::string> value =
      created([&](const Value& empty) { visit_entry(field, empty, inner); });
  if (!value) return;
  const std::string key = operation_.key_for(field, place);
  splices_.push_back(map.insertion(slot.level.wire, value_of(field.map_key(), only_field(key)),
                                   wrapped_in_field(field.number, WireType::kLen, key + *value)));
}

}  // namespace pbtool
