// Random edits of random messages, in binary and in untidy text, against the same change by libprotobuf's
// reflection.
#include <google/protobuf/text_format.h>

#include "base/format.h"
#include "diff/text_patch.h"
#include "edit/editor.h"
#include "format/text/formatter.h"
#include "oracle/oracle.h"
#include "support/codec.h"

namespace pbtool::test {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::TextFormat;

std::vector<const FieldDescriptor*> present_fields(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  return fields;
}

// The members of a oneof count as one field, since setting one changes the others.
uint32_t slot_of(uint32_t number) { return number == 42 || number == 43 ? 41 : number; }

std::string name_in_text(const FieldDescriptor& field) {
  if (field.is_extension()) return format("[{}]", std::string(field.full_name()));
  return std::string(field.type() == FieldDescriptor::TYPE_GROUP ? field.message_type()->name()
                                                                 : field.name());
}

// On one line. `index` is -1 for a singular field.
std::string value_text(const Message& message, const FieldDescriptor* field, int index) {
  TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  printer.SetExpandAny(true);
  std::string text;
  printer.PrintFieldValueToString(message, field, index, &text);
  return field->message_type() != nullptr ? "{ " + text + "}" : text;
}

std::vector<std::string> value_texts(const Message& message, const FieldDescriptor* field) {
  if (!field->is_repeated()) return {value_text(message, field, -1)};
  std::vector<std::string> texts(message.GetReflection()->FieldSize(message, field));
  for (size_t index = 0; index < texts.size(); ++index)
    texts[index] = value_text(message, field, static_cast<int>(index));
  return texts;
}

// Text in many layouts. The comment on each line has the field numbers that lead to it, as in: # 24.5.
std::string untidy_text(const Message& message, Random& random, const std::string& outer = "",
                        const std::string& indent = "") {
  std::string text;
  for (const FieldDescriptor* field : present_fields(message)) {
    const std::string tag = format("{}{}.", outer, slot_of(static_cast<uint32_t>(field->number())));
    const std::string head = indent + name_in_text(*field);
    const auto line = [&](const std::string& content) { text += format("{}  # {}\n", content, tag); };
    const int count = field->is_repeated() ? message.GetReflection()->FieldSize(message, field) : 1;
    const std::vector<std::string> values = value_texts(message, field);
    if (random.one_in(6)) text += format("\n{}# about {}\n", indent, tag);
    const size_t style = random.below(6);
    if (style == 0 && field->is_repeated()) {
      line(format("{}: [ {} ]", head, join(values, ", ")));
    } else if (style == 1 && field->is_repeated()) {
      line(head + ": [");
      for (const std::string& value : values)
        line(format("{}\t{}{}", indent, value, &value == &values.back() ? "" : ","));
      line(indent + "];");
    } else if (style == 2) {
      line(format("{}:{}", head, join(values, format(",{}:", name_in_text(*field)))));
    } else if (style == 3 || field->message_type() == nullptr || field->message_type()->name() == "Any") {
      for (const std::string& value : values) line(format("{} : {}", head, value));
    } else {
      for (int index = 0; index < count; ++index) {
        line(head + (style == 4 ? " <" : ": {"));
        text += untidy_text(field->is_repeated()
                                ? message.GetReflection()->GetRepeatedMessage(message, field, index)
                                : message.GetReflection()->GetMessage(message, field),
                            random, tag, indent + "\t");
        line(indent + (style == 4 ? ">" : "}"));
      }
    }
  }
  return text;
}

// Chooses an edit, and makes the same change to a message.
class RandomEdit {
 public:
  RandomEdit(Message& message, Random& random) : random_(random) {
    edit.kind = static_cast<Edit::Kind>(random.below(Edit::kRedact));
    is_made = change(message);
  }

  Edit edit = {};
  std::vector<uint32_t> slots;  // that lead to what has changed
  bool is_made = false;

 private:
  bool is(Edit::Kind kind) const { return edit.kind == kind; }
  bool creates() const { return is(Edit::kSet) || is(Edit::kAppend); }

  static bool may_enter(const FieldDescriptor* field) {
    return field->message_type() != nullptr && !field->is_map() && field->name() != "known";
  }

  static void erase(Message& message, const FieldDescriptor* field, int index) {
    const google::protobuf::Reflection& access = *message.GetReflection();
    for (; index + 1 < access.FieldSize(message, field); ++index)
      access.SwapElements(&message, field, index, index + 1);
    access.RemoveLast(&message, field);
  }

  void keep_only(Message& message, const FieldDescriptor* field, int index) const {
    if (!is(Edit::kKeep)) return;
    for (const FieldDescriptor* other : present_fields(message)) {
      if (other != field) message.GetReflection()->ClearField(&message, other);
    }
    for (int other = index < 0 ? 0 : message.GetReflection()->FieldSize(message, field); other-- > 0;) {
      if (other != index) erase(message, field, other);
    }
  }

  static void add(Message& message, const FieldDescriptor* field, const std::string& value) {
    REQUIRE(TextFormat::MergeFromString(format("{}: {}", name_in_text(*field), value), &message));
  }

  static int find_key(const Message& message, const FieldDescriptor* map, const std::string& key) {
    for (int index = 0; index < message.GetReflection()->FieldSize(message, map); ++index) {
      if (value_text(message.GetReflection()->GetRepeatedMessage(message, map, index),
                     map->message_type()->map_key(), -1) == key)
        return index;
    }
    return -1;
  }

  bool change(Message& message) {
    const google::protobuf::Reflection& access = *message.GetReflection();
    const std::unique_ptr<Message> donor =
        random_message(std::string(message.GetDescriptor()->full_name()), random_);
    std::vector<const FieldDescriptor*> fields =
        present_fields(creates() && random_.one_in(2) ? *donor : message);
    if (random_.one_in(2))
      std::erase_if(fields,
                    [](const FieldDescriptor* field) { return !field->is_repeated() && !may_enter(field); });
    if (fields.empty()) return false;
    const FieldDescriptor* field = fields[random_.below(fields.size())];
    edit.argument += (edit.argument.empty() ? "" : ".") +
                     (field->is_extension() ? name_in_text(*field) : std::string(field->name()));
    slots.push_back(slot_of(static_cast<uint32_t>(field->number())));
    const int size = field->is_repeated() ? access.FieldSize(message, field) : 0;
    const int index =
        size != 0 && !random_.one_in(3) ? static_cast<int>(random_.below(static_cast<size_t>(size))) : -1;
    if (field->is_map() && (index >= 0 || is(Edit::kSet))) return change_entry(message, *donor, field, index);
    if (index >= 0) edit.argument += format("[{}]", index);
    keep_only(message, field, index);
    if (may_enter(field) && (index >= 0 || !field->is_repeated()) && !random_.one_in(3))
      return change(index >= 0 ? *access.MutableRepeatedMessage(&message, field, is(Edit::kKeep) ? 0 : index)
                               : *access.MutableMessage(&message, field));
    if (is(Edit::kDelete)) index >= 0 ? erase(message, field, index) : access.ClearField(&message, field);
    if (!creates()) return !is(Edit::kRename);
    const std::vector<std::string> values = value_texts(*donor, field);
    if (values.empty() || (is(Edit::kAppend) && (index >= 0 || !field->is_repeated() || field->is_map())))
      return false;
    const bool is_whole = is(Edit::kSet) && index < 0;
    const std::string value =
        is_whole && field->is_repeated() ? format("[{}]", join(values, ", ")) : values[0];
    edit.argument += "=" + value;
    if (is_whole) access.ClearField(&message, field);
    if (field->real_containing_oneof() != nullptr)
      access.ClearOneof(&message, field->real_containing_oneof());
    add(message, field, value);
    if (index < 0) return true;
    access.SwapElements(&message, field, index, size);
    access.RemoveLast(&message, field);
    return true;
  }

  bool change_entry(Message& message, const Message& donor, const FieldDescriptor* map, int index) {
    const google::protobuf::Reflection& access = *message.GetReflection();
    if (access.FieldSize(donor, map) == 0 || is(Edit::kAppend)) return false;
    const auto part = [&](const Message& of, int at, int which) {
      return value_text(access.GetRepeatedMessage(of, map, at), map->message_type()->field(which), -1);
    };
    const std::string key = index >= 0 ? part(message, index, 0) : part(donor, 0, 0);
    const std::string new_key = is(Edit::kRename) ? part(donor, 0, 0) : key;
    const std::string value = is(Edit::kRename) ? part(message, index, 1) : part(donor, 0, 1);
    if (new_key != key && find_key(message, map, new_key) >= 0) return false;
    edit.argument += format("[{}]{}", key,
                            is(Edit::kRename) ? "=" + new_key
                            : is(Edit::kSet)  ? "=" + value
                                              : "");
    keep_only(message, map, index);
    if (is(Edit::kKeep)) return true;
    if (const int old = find_key(message, map, key); old >= 0) erase(message, map, old);
    if (!is(Edit::kDelete)) add(message, map, format("{{ key: {} value: {} }}", new_key, value));
    return true;
  }

  Random& random_;
};

// The fields that are not on the way to `slots`, in their order.
std::string other_bytes(std::string_view message, std::span<const uint32_t> slots) {
  std::string others;
  Cursor cursor(message);
  for (WireField field; cursor.read(field);) {
    if (slot_of(field.number) != slots[0]) others += field.whole();
    if (slot_of(field.number) == slots[0] && slots.size() > 1 && slots[0] != 41)
      others += other_bytes(field.bytes(), slots.subspan(1));
  }
  return others;
}

void check_other_lines(const std::string& before, const std::string& after, std::vector<uint32_t> slots) {
  slots.erase(std::min(std::find(slots.begin(), slots.end(), 41), slots.end() - 1) + 1, slots.end());
  std::string path;
  for (const uint32_t slot : slots) path += format("{}.", slot);
  size_t at = 0;
  for (const std::string_view line : split(before, '\n')) {
    const std::string_view tag = line.substr(line.rfind(' ') + 1);
    if (line.empty() || path.starts_with(tag) || tag.starts_with(path)) continue;
    at = after.find(format("{}\n", line), at);
    REQUIRE_MESSAGE(at != std::string::npos, line);
  }
}

template <typename Check>
void for_each_random_edit(uint64_t seed, int count, Check check) {
  Random random(seed);
  std::set<Edit::Kind> kinds;
  while (count > 0) {
    const std::string type = random.one_in(2) ? "kinds2.All" : "kinds3.All";
    const std::string bytes = scrambled(*new_message(type)->GetDescriptor(),
                                        deterministic_bytes(*random_message(type, random)), random);
    const std::unique_ptr<Message> message = parse_message(type, bytes);
    const std::string text = untidy_text(*message, random);
    const RandomEdit made(*message, random);
    if (!made.is_made) continue;
    --count;
    kinds.insert(made.edit.kind);
    const std::string option = option_text({made.edit.kind}) + ' ' + made.edit.argument;
    INFO(option);
    Codec codec(type);
    const RecordType record_type = {{&schema(), [](const Schema*) {}}, &codec.type};
    check(made, codec, record_type, bytes, text, codec.canonical(deterministic_bytes(*message)));
  }
  CHECK(kinds.size() == Edit::kRedact);
}

TEST_CASE("an edit of bytes in any encoding agrees with reflection, and leaves the other bytes") {
  for_each_random_edit(
      1, 1000,
      [](const RandomEdit& made, Codec& codec, const RecordType& type, const std::string& bytes,
         const std::string&, const std::string& wanted) {
        Editor editor({made.edit}, {}, type, {});
        const std::string edited(editor.edit_wire(bytes).value_or(bytes));
        REQUIRE(codec.text(deterministic_bytes(*parse_message(type.name(), edited))) == codec.text(wanted));
        if (made.edit.kind != Edit::kKeep)
          REQUIRE(other_bytes(edited, made.slots) == other_bytes(bytes, made.slots));
      });
}

TEST_CASE("an edit of text agrees with reflection, and leaves the other lines") {
  for_each_random_edit(2, 700,
                       [](const RandomEdit& made, Codec& codec, const RecordType& type, const std::string&,
                          const std::string& text, const std::string& wanted) {
                         INFO(text);
                         Editor editor({made.edit}, {}, type, {});
                         const std::string edited(editor.edit_text(text).value_or(text));
                         INFO(edited);
                         const std::unique_ptr<Message> theirs = new_message(type.name());
                         REQUIRE(TextFormat::ParseFromString(edited, theirs.get()));
                         REQUIRE(codec.text(deterministic_bytes(*theirs)) == codec.text(wanted));
                         if (made.edit.kind != Edit::kKeep) check_other_lines(text, edited, made.slots);
                       });
}

TEST_CASE("updating a golden gives the new meaning, and leaves the other lines") {
  for_each_random_edit(3, 400,
                       [](const RandomEdit& made, Codec& codec, const RecordType& type, const std::string&,
                          const std::string& text, const std::string& wanted) {
                         INFO(text);
                         const std::array<std::string_view, 1> messages = {wanted};
                         if (text.empty() || wanted.empty()) return;
                         const std::string patched =
                             patched_text(text, messages, type, Rules({}, codec.type, schema()), {{}, {}})
                                 .value_or("written anew");
                         INFO(patched);
                         REQUIRE(codec.text(codec.from_text(patched)) == codec.text(wanted));
                         // Where a list's element changes, it may be paired with another.
                         if (made.edit.kind != Edit::kKeep) check_other_lines(text, patched, {made.slots[0]});
                       });
}

TEST_CASE("fmt keeps the meaning and every comment, and a second run changes nothing") {
  const auto formatted = [](std::string_view text) {
    Buffer out;
    append_formatted_text(out, text, {});
    return std::string(out.view());
  };
  const auto comments = [](const std::string& text) {
    std::vector<std::string> found;
    for (const std::string_view line : split(text, '\n')) {
      if (line.ends_with('.')) found.emplace_back(line.substr(line.rfind('#')));
    }
    return found;
  };
  Random random(4);
  for (int round = 0; round < 300; ++round) {
    Codec codec(round % 2 == 0 ? "kinds2.All" : "kinds3.All");
    const std::string text = untidy_text(*random_message(codec.type.full_name, random), random);
    INFO(text);
    const std::string tidy = formatted(text);
    const std::string bytes = codec.from_text(text);
    REQUIRE(codec.from_text(tidy) == bytes);
    REQUIRE(comments(tidy) == comments(text));
    REQUIRE(formatted(tidy) == tidy);
    const std::string printed = codec.print(kTextFormat, bytes);
    REQUIRE(formatted(printed) == printed);
  }
}

}  // namespace
}  // namespace pbtool::test
