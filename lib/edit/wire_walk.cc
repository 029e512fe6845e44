// The half of the WireWalk that finds where the paths lead.
#include "edit/wire_walk.h"

#include "base/format.h"
#include "base/quote.h"
#include "edit/json_walk.h"
#include "format/lookup_errors.h"
#include "message/unknown.h"
#include "schema/well_known.h"

namespace pbtool {

Splices WireWalk::run(const MessageType& type, const Value& message) {
  enter(type, message, operation_.start());
  return std::move(splices_);
}

void WireWalk::warn(const Subject& subject, const Value& at, std::string cause, std::string remedy) {
  if (warnings_.is_new(subject))
    warnings_.add(subject,
                  {.cause = std::move(cause), .remedy = std::move(remedy), .path = reader_.locate(at).path});
}

// Under --keep, a message that a path names on its way stays, even if nothing in it does.
bool WireWalk::enter(const MessageType& type, const Value& message, const EditPlace& place) {
  const Level level(reader_, type, message);
  if (type.well_known == WellKnown::kAny) return visit_any(level, place);
  const auto names_own_field = [&](const PathAtom& atom) {
    return !atom.skips_carriers && atom.field_in(type) != nullptr;
  };
  const bool has_kept = is_document(type) && !operation_.has_next(place.state, names_own_field)
                            ? visit_document(level, place)
                            : visit_level(level, place);
  return has_kept || operation_.is_exact(place.state);
}

bool WireWalk::visit_level(const Level& level, const EditPlace& place) {
  const MessageType& type = level.view.type();
  bool has_kept = false;
  for (Occurrences rest = level.wire.all(); !rest.empty();) {
    const Occurrences own = first_run(rest);
    rest = rest.subspan(own.size());
    has_kept = visit_number({level, own[0].number, type.find(own[0].number), own}, place) || has_kept;
  }
  if (place.creation == Creation::kNothing) return has_kept;
  const PathAtom& atom = operation_.next_atom(place);
  const Field* field = atom.field_in(type);
  const uint32_t number = field != nullptr ? field->number : atom.number;
  if (number != 0 && level.wire.find(number).empty()) visit_number({level, number, field, {}}, place);
  return has_kept;
}

bool WireWalk::visit_any(const Level& level, const EditPlace& place) {
  const MessageType& any = level.view.type();
  const auto slot_for = [&](size_t index, const MessageType* packed) {
    const Field& field = any.fields[index];
    return Slot{level, field.number, &field, level.wire.find(field.number), packed};
  };
  const auto is_packed_type = [&](const PathAtom& atom) { return atom.is_packed_type_in(any); };
  const Value url = level.view.value_at(kAnyUrl);
  const MessageType* packed = readable_packed_type(reader_, level.view);
  const size_t earlier_splices = splices_.size();
  const uint64_t earlier_matches = operation_.match_count();
  if (level.view.empty() && place.creation == Creation::kAll && is_packed_type(operation_.next_atom(place))) {
    packed = &reader_.schema().message(operation_.next_atom(place).packed_type());
    put(slot_for(kAnyUrl, nullptr), wrapped_in_field(any.fields[kAnyUrl].number, WireType::kLen,
                                                     "type.googleapis.com/" + packed->full_name));
    visit_number(slot_for(kAnyValue, packed), place);
    if (operation_.match_count() == earlier_matches) splices_.resize(earlier_splices);
    return false;
  }
  if (packed == nullptr) {
    if (level.view.value_at(kAnyValue).bits != 0 && !is(Edit::kKeep) && !operation_.is_exact(place.state))
      warn({Subject::kOther, &operation_, std::hash<std::string_view>()(url.bytes())}, url,
           format("{} cannot see into this Any, which holds {}", operation_.text(), quote(url.bytes())),
           std::string(kLoadPackedType));
    return visit_level(level, place);
  }
  // The URL goes only with the message, which means nothing without it.
  const bool has_kept = visit_number(slot_for(kAnyValue, packed), place);
  const Slot url_slot = slot_for(kAnyUrl, nullptr);
  const PathState at_url =
      paths_.enter_field(place.state, Branch{.number = url_slot.number, .field = url_slot.field});
  return (operation_.has_arrived(at_url, nullptr) && act_on_field(url_slot, {at_url, place.creation})) ||
         has_kept;
}

bool WireWalk::visit_document(const Level& level, const EditPlace& place) {
  const MessageType& type = level.view.type();
  const Field& field = type.fields[0];
  const Slot slot = {level, field.number, &field, level.wire.find(field.number)};
  const std::string_view bytes = level.view.value_at(0).bytes();
  const Item content = bytes.empty() ? Item{&Item::json_text(), "{}", 2}
                                     : tree_.look_inside(Item::root(type, slot.occurrences.back().whole()));
  EditedJson edited;
  if (content.is_json() && !is(Edit::kRedact)) {
    edited = edit_json(operation_, tree_, content.bytes(), place);
  } else if (content.message != nullptr && content.message != &type) {
    // An empty object is given without its place, so it is looked for again.
    const std::string_view object = ask_ecosystems(&Ecosystem::find_embedded, reader_.schema(), bytes)->bytes;
    const std::string_view fields = find_wrapped_fields(bytes).fields;
    Splices outer = std::exchange(splices_, {});
    edited.has_kept = enter(*content.message, {object.data(), object.size()}, place);
    Splices inner = std::exchange(splices_, std::move(outer));
    Buffer whole;
    whole.append({bytes.data(), fields.data()});
    apply_splices(whole, fields, inner);
    if (!inner.empty()) edited.text = whole.view();
  }
  if (edited.text) put(slot, wrapped_in_field(field.number, WireType::kLen, *edited.text));
  return edited.has_kept;
}

bool WireWalk::visit_number(const Slot& slot, const EditPlace& outer) {
  const EditPlace place = {
      paths_.enter_field(outer.state,
                         Branch{.number = slot.number, .field = slot.field, .packed = slot.packed}),
      outer.creation};
  const bool stays = !place.state.empty() && visit_field(slot, place);
  if (is(Edit::kKeep) && !stays) {
    has_touched_required_ = has_touched_required_ || (slot.field != nullptr && slot.field->required);
    remove(slot.occurrences);
  }
  return stays;
}

bool WireWalk::visit_field(const Slot& slot, const EditPlace& place) {
  const Field* field = slot.field;
  if (field != nullptr && place.creation != Creation::kNothing) {
    const TypeTraits& traits = tree_.traits_of(*field->owner);
    if (traits.packed_values != nullptr && traits.is_unpacked_into(*field) &&
        slot.level.view.value_at(traits.packed_values->index).bits != 0)
      operation_.refuse(
          format("the values are in {}, which would hide {}", traits.packed_values->name, field->name),
          format("--delete {} first, or edit what decode --expand prints", traits.packed_values->name));
  }
  if (operation_.has_arrived(place.state, field) && act_on_field(slot, place)) return true;
  if (field != nullptr && field->is_map) return visit_map(slot, place);
  return field == nullptr || field->repeated ? visit_list(slot, place) : visit_single(slot, place);
}

bool WireWalk::visit_single(const Slot& slot, const EditPlace& place) {
  const Field& field = *slot.field;
  if (field.message == nullptr && field.domain != Domain::kBytes) return false;
  const std::optional<FieldView> present = slot.level.view.find(field);
  const MessageType* type = slot.packed != nullptr     ? slot.packed
                            : field.message != nullptr ? field.message
                            : present                  ? embedded_type(reader_, field, present->value())
                                                       : only_embedded_type(*reader_.embedded_types(), field);
  if (type == nullptr) return false;
  const size_t earlier = splices_.size();
  const bool stays = present && enter(*type, present->value(), place);
  // The message of an Any or of a map's entry is there even if its field is not.
  const bool is_implied = slot.packed != nullptr || field.owner->is_map_entry;
  if (!present && place.creation >= (is_implied ? Creation::kLastStep : Creation::kAll)) {
    create_message(slot, *type, place);
    if (splices_.size() != earlier) return true;
  }
  const bool has_changed = splices_.size() != earlier;
  for (const Occurrence& each : slot.occurrences) {
    if (each.type != field.wire_type || (present && each.payload >= present->value().data)) {
      if (is(Edit::kKeep) && each.type != field.wire_type) remove({&each, 1});
    } else if (field.message != nullptr && !is(Edit::kKeep)) {
      enter(*type, value_of(field, each), {place.state});
    } else if (has_changed || is(Edit::kKeep) || (is(Edit::kRedact) && each.value != 0)) {
      remove({&each, 1});
    }
  }
  return stays;
}

bool WireWalk::visit_list(const Slot& slot, const EditPlace& place) {
  const Field* field = slot.field;
  const bool has_subscript =
      operation_.has_next(place.state, [](const PathAtom& atom) { return atom.is_subscript(); });
  if (!has_subscript && field != nullptr && field->message == nullptr && field->domain != Domain::kBytes)
    return false;
  const std::vector<Element> elements = elements_in(slot.occurrences, field);
  // An unknown field that occurs at most once is taken to be singular.
  const bool is_lone = field == nullptr && elements.size() <= 1 && !has_subscript;
  if (is_lone && elements.empty() && place.creation == Creation::kAll)
    create_message(slot, MessageType::schemaless(), place);
  const bool is_named = is_lone || (place.creation != Creation::kNothing &&
                                    operation_.next_atom(place).kind == PathAtom::kLiteral);
  bool has_kept = false;
  for (const Element& element : elements) {
    const Field& own = field != nullptr ? *field : stand_in(*element.occurrence, reader_.depth_left());
    const Item item = {&own, element.value.data, element.value.bits, own.message};
    const PathState state = paths_.enter_element(place.state, tree_, &element - elements.data(), &item);
    const bool stays =
        !state.empty() && visit_element(slot, element, Operation::inside(place, state, is_named));
    if (is(Edit::kKeep) && !stays) splices_.push_back(element.replaced_by(""));
    has_kept = has_kept || stays;
  }
  return has_kept;
}

bool WireWalk::visit_element(const Slot& slot, const Element& element, const EditPlace& place) {
  const Occurrence& occurrence = *element.occurrence;
  if (operation_.has_arrived(place.state, nullptr) && !is(Edit::kAppend) && !is(Edit::kRename)) {
    operation_.note_match(place.state);
    if (is(Edit::kKeep)) return true;
    Splice splice = element.replaced_by(is(Edit::kSet) ? value_for(slot, false) : "");
    if (splice.bytes != std::string_view(splice.begin, splice.end)) splices_.push_back(std::move(splice));
    return true;
  }
  if (slot.field != nullptr) {
    const MessageType* type = slot.field->message != nullptr
                                  ? slot.field->message
                                  : embedded_type(reader_, *slot.field, element.value);
    return type != nullptr && enter(*type, element.value, place);
  }
  if (const MessageType* type = embedded_type(reader_, occurrence)) return enter(*type, element.value, place);
  // Below `**`, words that happen to parse are not taken for a message.
  const bool is_message =
      occurrence.has_bytes() &&
      operation_.has_next(
          place.state,
          [](const PathAtom& atom) { return atom.number != 0 && atom.kind == PathAtom::kName; }) &&
      (operation_.is_exact(place.state) ? is_well_formed(occurrence.bytes())
                                        : stand_in(occurrence, reader_.depth_left()).message != nullptr);
  return is_message && enter(MessageType::schemaless(), element.value, place);
}

// A lone path that names a string key leads to no other entry.
std::span<const KeyedEntries> WireWalk::entries_in_reach(const Field& field, const WireMap& map,
                                                         const EditPlace& place) const {
  const PathAtom& atom = operation_.next_atom(place);
  if (is(Edit::kKeep) || place.state.size() != 1 || atom.kind != PathAtom::kLiteral ||
      field.map_key().domain != Domain::kString)
    return map.entries();
  const KeyedEntries* found = map.find(Value::of(atom.operand.literal().text));
  return {found, found != nullptr ? 1U : 0U};
}

bool WireWalk::visit_map(const Slot& slot, const EditPlace& place) {
  const Field& field = *slot.field;
  const WireMap map(reader_, field, slot.occurrences);
  const bool is_named =
      place.creation != Creation::kNothing && operation_.next_atom(place).kind == PathAtom::kLiteral;
  const bool has_filter =
      operation_.has_next(place.state, [](const PathAtom& atom) { return atom.kind == PathAtom::kMatching; });
  const bool had_renamed = std::exchange(has_renamed_, false);
  bool has_entered = false;
  bool has_kept = false;
  Buffer merged;
  for (const KeyedEntries& entries : entries_in_reach(field, map, place)) {
    Item item = {&field.map_value(), "", 0, field.map_value().message};
    if (has_filter) {
      const MessageView entry(reader_, *field.message, value_of(field, entries.all.back()),
                              MessageView::kInPassing);
      merged.clear();
      const Value value =
          entry.value_at(1).next != nullptr ? concatenated(merged, entry.value_at(1)) : entry.value_at(1);
      item.data = value.data;
      item.bits = value.bits;
    }
    PathState state = paths_.enter_entry(place.state, tree_, {.field = &field}, &entries.key, &item);
    has_entered = has_entered || !state.empty();
    const bool stays = !state.empty() && visit_entries(slot, map, entries,
                                                       Operation::inside(place, std::move(state), is_named));
    if (is(Edit::kKeep) && !stays) remove(entries.all);
    has_kept = has_kept || stays;
  }
  has_renamed_ = had_renamed;
  if (is_named && !has_entered) create_entry(slot, map, place);
  return has_kept;
}

bool WireWalk::visit_entries(const Slot& slot, const WireMap& map, const KeyedEntries& entries,
                             const EditPlace& place) {
  const Field& field = *slot.field;
  const Occurrences overwritten = entries.all.first(entries.all.size() - 1);
  const bool has_arrived = operation_.has_arrived(place.state, nullptr) && !is(Edit::kAppend);
  if (has_arrived && !is(Edit::kSet)) {
    operation_.note_match(place.state);
    if (is(Edit::kDelete)) remove(entries.all);
    if (is(Edit::kRename)) rename(field, map, entries);
    return true;
  }
  const bool stays = visit_entry(field, value_of(field, entries.all.back()), place);
  if (has_arrived || is(Edit::kKeep)) {
    remove(overwritten);
  } else {
    for (const Occurrence& each : overwritten) visit_entry(field, value_of(field, each), {place.state});
  }
  return stays;
}

bool WireWalk::visit_entry(const Field& map, const Value& entry, const EditPlace& place) {
  const Level level(reader_, *map.message, entry);
  const Field& value = map.map_value();
  return visit_field({level, value.number, &value, level.wire.find(value.number)}, place);
}

}  // namespace pbtool
