#include "ecosystem/tensorflow/examples.h"

#include "base/format.h"
#include "ecosystem/tensorflow/flat.h"

namespace pbtool {
namespace {

// The one field of a message, if it is a list or a map.
const Field* only_list(const MessageType* type) {
  return type != nullptr && type->fields.size() == 1 && type->fields[0].repeated ? type->fields.data()
                                                                                 : nullptr;
}

bool is_feature(const MessageType* type) {
  constexpr std::array kKinds = {Kind::kBytes, Kind::kFloat, Kind::kInt64};
  return type != nullptr && std::equal(type->fields.begin(), type->fields.end(), kKinds.begin(), kKinds.end(),
                                       [](const Field& field, Kind kind) {
                                         const Field* values = only_list(field.message);
                                         return values != nullptr && values->kind == kind && field.oneof == 0;
                                       });
}

struct Findings {
  bool fits = true;
  bool has_features = false;
  bool has_lists = false;
};

// Each Example is also a SequenceExample, so one reading tells of both.
Findings look_at_first_records(const InputClues& clues) {
  constexpr size_t kRecords = 100;
  Findings found;
  const RecordType type = {clues.owned_schema, &clues.schema.message(kSequenceExample)};
  Warnings unread;
  Reader reader(clues.schema, clues.limits, UnknownFields::kKeep, unread);
  clues.for_each_message(
      {type, kRecords, false, [&](std::string_view wire) {
         const bool did_fit = std::exchange(found.fits, false);  // as it stays if this throws
         open_all(reader, *type.message, reader.start(wire));
         if (reader.tally().unknown != 0) return;
         found.fits = did_fit;
         for (const FieldView present : MessageView(reader, *type.message, reader.start(wire))) {
           found.has_features = found.has_features || present.value().bits != 0;
           found.has_lists = found.has_lists || present.field().number == 2;
         }
       }});
  return found;
}

// Nothing if the content adds nothing to what is known.
std::optional<RecordType> type_by_content(const InputClues& clues) {
  const bool is_open = clues.type == nullptr || (!clues.is_type_given && clues.type->full_name == kExample);
  if (!is_open || !clues.format.is_binary || (&clues.framing != &kTfRecordFraming && !clues.is_forced))
    return std::nullopt;
  const Findings found = look_at_first_records(clues);
  if (clues.type != nullptr ? !found.has_lists : !found.fits || !found.has_features) return std::nullopt;
  RecordType type = {nullptr, &clues.schema.message(found.has_lists ? kSequenceExample : kExample)};
  if (found.has_lists) {
    type.note = format("the records have feature_lists, so they are read as {}", kSequenceExample);
  } else {
    type.other_type = kSequenceExample;
    if (!clues.is_forced)
      type.note = format("no type is given; the first records fit {}, so they are read as that", kExample);
  }
  return type;
}

}  // namespace

std::vector<FeatureSection> sections_of(const MessageType& type) {
  if (type.full_name != kExample && type.full_name != kSequenceExample)
    fail(format("--flat is for {} and {}, and this is {}", kExample, kSequenceExample,
                type.full_name.empty() ? "read without a type" : type.full_name));
  std::vector<FeatureSection> sections;
  for (const Field& holder : type.fields) {
    const Field* map = holder.repeated ? nullptr : only_list(holder.message);
    if (map == nullptr || !map->is_map || map->map_key().domain != Domain::kString) break;
    const Field* steps = only_list(map->map_value().message);
    if ((steps != nullptr) != (holder.index == 1) ||
        !is_feature((steps != nullptr ? *steps : map->map_value()).message))
      break;
    sections.push_back({&holder, map, steps != nullptr});
  }
  if (sections.size() != type.fields.size() || sections.size() != (type.full_name == kExample ? 1 : 2))
    fail(
        format("--flat needs TensorFlow's own {}, and the schema that is given has another", type.full_name));
  return sections;
}

std::optional<Identity> identify_examples(const InputClues& clues) {
  std::optional<RecordType> type = type_by_content(clues);
  const MessageType* message = type ? type->message : clues.type;
  const bool takes_shape =
      clues.is_forced ||
      (clues.request.is_for_paths && clues.format.holds_unknown_fields && message != nullptr &&
       (message->full_name == kExample || message->full_name == kSequenceExample));
  if (takes_shape) {
    if (!type) type = {nullptr, message != nullptr ? message : &clues.schema.message(kExample)};
    give_flat_shape(*type, clues);
  }
  if (!type) return std::nullopt;
  return Identity{.type = std::move(*type), .framing = &clues.framing, .names_own_type = false};
}

}  // namespace pbtool
