#include "query/tree.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "format/json/lexer.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

using Shape = Branch::Shape;

Value stored(TreeLevel& level, std::string_view bytes) {
  level.storage.emplace_back().append(bytes);
  return Value::of(level.storage.back().view());
}

// A varint that is too wide for its field keeps all its bits here, so that a comparison sees them.
[[gnu::always_inline]] inline std::optional<uint64_t> uncut_bits(const Field& field, const Value& value) {
  if (field.wire_type != WireType::kVarint || !can_be_too_wide(field.kind) ||
      !is_too_wide(field.kind, varint_of(value)))
    return std::nullopt;
  return uncut_value(field.kind, varint_of(value));
}

Item item_of(TreeLevel& level, const Field& field, Value value, uint32_t depth) {
  if (const std::optional<uint64_t> bits = uncut_bits(field, value))
    return {&stand_in(Kind::kInt64), value.data, *bits, nullptr, depth};
  if (value.next != nullptr) value = concatenated(level.storage.emplace_back(), value);
  return {&field, value.data, value.bits, field.message, depth};
}

bool is_numeric(const Field& field) {
  return field.packable() && field.domain != Domain::kBool && field.domain != Domain::kEnum;
}

void add_field(TreeLevel& level, const FieldView& present, uint32_t depth, bool is_implicit) {
  const Field& field = present.field();
  Branch branch = {.is_implicit = is_implicit, .number = field.number, .field = &field};
  if (is_numeric(field)) {
    branch.shape = Shape::kNumbers;
    branch.begin = level.numbers.size();
    const bool may_be_cut = can_be_too_wide(field.kind);
    present.for_each([&](const Value& element) __attribute__((always_inline)) {
      level.numbers.push() = may_be_cut ? uncut_bits(field, element).value_or(element.bits) : element.bits;
    });
    branch.end = level.numbers.size();
    return level.branches.push_back(branch);
  }
  branch.shape = field.is_map ? Shape::kMap : field.repeated ? Shape::kList : Shape::kOne;
  branch.begin = level.items.size();
  if (field.is_map) {
    level.keys.resize(branch.begin);
    present.for_each_entry([&](const Value& key, const Value& value) {
      level.keys.push_back(key);
      level.items.push_back(item_of(level, field.map_value(), value, depth + 1));
    });
  } else {
    present.for_each([&](const Value& value) { level.items.push_back(item_of(level, field, value, depth)); });
  }
  branch.end = level.items.size();
  level.branches.push_back(branch);
}

// Each number is a list, in the order of the wire.
void add_unknown(TreeLevel& level, const MessageView& view, uint32_t depth, const Limits& limits) {
  std::vector<std::pair<uint32_t, Item>> found;
  view.for_each_unknown([&](std::string_view fields) {
    Cursor cursor(fields, Limits::kDeepest);
    for (WireField wire; cursor.read(wire);) {
      const Field& field = stand_in(wire, limits.max_depth + 1 - depth);
      found.push_back({wire.number, {&field, wire.payload, wire.value, field.message, depth}});
    }
  });
  std::stable_sort(found.begin(), found.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  uint32_t last = 0;
  for (const auto& [number, item] : found) {
    if (std::exchange(last, number) != number)
      level.branches.push_back({.shape = Shape::kList, .number = number, .begin = level.items.size()});
    level.items.push_back(item);
    level.branches.back().end = level.items.size();
  }
}

void add_leftovers(TreeLevel& level, const FieldView& map, uint32_t depth, bool with_unknown) {
  const Field& field = map.field();
  const size_t begin = level.items.size();
  level.keys.resize(begin);
  map.for_each_entry_payload([&](const Value& key, std::string_view entry) {
    std::string leftover;
    Cursor cursor(entry, Limits::kDeepest);
    for (WireField wire; cursor.read(wire);) {
      const Field* member = field.message->find(wire.number);
      const bool is_known = member != nullptr && wire.type == member->wire_type;
      // A value that is too wide is in the map's own branch, unless it seems to be zero.
      const bool is_cut = is_known && is_too_wide(member->kind, wire.value) &&
                          (member == &field.map_key() || value_of(*member, wire).bits == 0);
      if (is_cut || (!is_known && with_unknown)) leftover += wire.whole();
    }
    if (leftover.empty()) return;
    level.keys.push_back(key);
    level.items.push_back(item_of(level, stand_in(Kind::kMessage), stored(level, leftover), depth));
  });
  if (level.items.size() != begin)
    level.branches.push_back(
        {Branch::Shape::kMap, false, field.number, &field, nullptr, begin, level.items.size(), true});
}

// Adds the singular fields that are on the wire although they read as the zero that means "not set": those
// that only seem zero because they are too wide and, `with_zeros`, all the others.
void add_unset_fields(TreeLevel& level, const Item& item, const TypeTraits& traits, bool with_zeros) {
  std::map<const Field*, WireField> last;
  Cursor cursor(item.bytes(), Limits::kDeepest);
  for (WireField wire; cursor.read(wire);) {
    const Field* field = item.message->find(wire.number);
    if (field != nullptr && wire.type == field->wire_type &&
        (field->implicit || traits.is_always_written(*field)))
      last[field] = wire;
  }
  for (const auto& [field, wire] : last) {
    if (wire.value == 0 ? !with_zeros : !is_too_wide(field->kind, wire.value)) continue;
    const uint32_t number = wire.number;
    const auto place = std::partition_point(level.branches.begin(), level.branches.end(),
                                            [number](const Branch& each) { return each.rank() < number; });
    if (place != level.branches.end() && place->rank() == number) continue;
    level.branches.insert(
        place, {Shape::kOne, true, number, field, nullptr, level.items.size(), level.items.size() + 1});
    level.items.push_back(
        item_of(level, *field, wire.value == 0 ? Value() : value_of(*field, wire), item.depth + 1));
  }
}

// A string without escapes lies in the text, and needs no copy.
Value kept(TreeLevel& level, std::string_view text, std::string_view string) {
  const bool is_inside =
      std::less_equal()(text.data(), string.data()) && std::less()(string.data(), text.data() + text.size());
  return is_inside ? Value::of(string) : stored(level, string);
}

// An integer too wide for 64 bits stays text, so that its last digit still counts.
Item json_number(std::string_view text, uint32_t depth) {
  Integer integer;
  const IntegerStatus status = parse_whole_number(text, integer);
  if (status == IntegerStatus::kOk) {
    if (const std::optional<uint64_t> bits = integer_bits(Domain::kInt64, integer))
      return {&Item::json_integer(), "", *bits, nullptr, depth};
  }
  if (text.find_first_of(".eE") == std::string_view::npos)
    return {&Item::json_text(), text.data(), text.size(), nullptr, depth};
  return {&stand_in(Kind::kDouble), "", bits_of(parse_real<double>(text).value_or(0)), nullptr, depth};
}

Item read_json_item(TreeLevel& level, JsonLexer& lexer, const Item& parent, const Limits& limits) {
  const uint32_t depth = parent.depth + 1;
  if (lexer.peek() == '"') {
    const Value text = kept(level, parent.bytes(), lexer.string(""));
    return {&stand_in(Kind::kString), text.data, text.bits, nullptr, depth};
  }
  if (lexer.at_number()) return json_number(lexer.number(""), depth);
  const char* start = lexer.token();
  lexer.skip_value(limits, 2 * limits.max_depth);
  if (*start == 't' || *start == 'f') return {&stand_in(Kind::kBool), "", *start == 't', nullptr, depth};
  return {&Item::json_text(), start, static_cast<uint64_t>(lexer.rest().data() - start), nullptr, depth};
}

// The one JSON value that is all of `text`, without the space around it.
std::optional<std::string_view> json_value_in(std::string_view text, const Limits& limits) {
  try {
    JsonLexer lexer;
    lexer.start(text);
    lexer.peek();
    const char* start = lexer.token();
    lexer.skip_value(limits, 2 * limits.max_depth);
    const std::string_view value(start, lexer.rest().data());
    return lexer.peek() == 0 && lexer.at_end() ? std::optional(value) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

Item Item::root(const MessageType& type, std::string_view message) {
  return {&stand_in(Kind::kMessage), Value::of(message).data, message.size(), &type};
}

const Field& Item::json_text() {
  static const Field field = stand_in(Kind::kBytes);
  return field;
}

const Field& Item::json_integer() {
  static const Field field = stand_in(Kind::kInt64);
  return field;
}

const std::pair<const MessageType* const, TypeTraits>& Tree::find_known_traits(const MessageType& type) {
  const auto known = traits_.find(&type);
  return known != traits_.end() ? *known : *traits_.emplace(&type, find_traits(type)).first;
}

Item Tree::expanded(const Item& message, FieldExpander expand, Buffer& storage) {
  const Reader::Aside aside(reader_, message.bytes());
  write_expanded(storage, reader_, MessageView(reader_, *message.message, message.value()), expand,
                 [](const MessageType&, std::string_view) { return true; });
  return Item::root(*message.message, storage.view());
}

Item Tree::read_as(const Item& bytes, const MessageType& type) {
  const Reader::Aside aside(reader_, bytes.bytes());
  Item message = bytes;
  if (is_valid(reader_, type, bytes.value())) message.message = &type;
  return message;
}

Item Tree::look_inside(const Item& item) {
  if (item.message == nullptr) {
    if (item.field->domain != Domain::kBytes || reader_.embedded_types() == nullptr) return item;
    const Reader::Aside aside(reader_, item.bytes());
    return {item.field, item.data, item.bits, embedded_type(reader_, *item.field, item.value()), item.depth};
  }
  if (!is_document(*item.message)) return item;
  const Reader::Aside aside(reader_, item.bytes());
  const MessageView view(reader_, *item.message, item.value(), MessageView::kInPassing);
  const std::string_view content = view.value_at(0).bytes();
  if (view.has_unknown()) return item;
  if (const std::optional<EmbeddedMessage> object =
          ask_ecosystems(&Ecosystem::find_embedded, reader_.schema(), content)) {
    const Value bytes = Value::of(object->bytes);
    const Item inner = read_as({item.field, bytes.data, bytes.bits, nullptr, item.depth + 1}, *object->type);
    return inner.message != nullptr ? inner : item;
  }
  const std::optional<std::string_view> json = json_value_in(content, limits());
  return json ? Item{&Item::json_text(), json->data(), json->size(), nullptr, item.depth} : item;
}

std::string Tree::embedded_label(const Item& outer, const Item& inner) {
  if (outer.message == inner.message || outer.message == nullptr || inner.message == nullptr ||
      !is_document(*outer.message))
    return {};
  const Reader::Aside aside(reader_, outer.bytes());
  const MessageView view(reader_, *outer.message, outer.value(), MessageView::kInPassing);
  return ask_ecosystems(&Ecosystem::find_embedded, reader_.schema(), view.value_at(0).bytes())
      .value_or(EmbeddedMessage())
      .label;
}
Tree::Opened::Opened(Tree& tree, const Item& item, bool unpack, bool with_zeros)
    : tree_(tree), level_(tree.fill(item, unpack, with_zeros)) {
  ++tree.open_levels_;
}

TreeLevel& Tree::fill(const Item& item, bool unpack, bool with_zeros) {
  if (item.depth > limits().max_depth) throw too_deep(limits());
  if (open_levels_ == levels_.size()) levels_.push_back(std::make_unique<TreeLevel>());
  TreeLevel& level = *levels_[open_levels_];
  level.branches.clear();
  level.items.clear();
  level.keys.clear();
  level.numbers.clear();
  level.storage.clear();
  if (item.is_json()) {
    fill_json(level, item);
    return level;
  }
  const Reader::Aside aside(reader_, item.bytes());
  Value message = item.value();
  Value added;
  const Field* replaced = nullptr;
  if (const FieldExpander expand = unpack ? traits_of(*item.message).unpack : nullptr) {
    Buffer& fields = level.storage.emplace_back();
    replaced = expand(fields, reader_, MessageView(reader_, *item.message, message));
    added = Value::of(fields.view());
    message.next = &added;
  }
  const uint64_t dropped = reader_.dropped();
  fill_fields(level, item, message, replaced);
  if (with_zeros || reader_.dropped() != dropped)
    add_unset_fields(level, item, traits_of(*item.message), with_zeros);
  return level;
}

void Tree::fill_fields(TreeLevel& level, const Item& item, const Value& message, const Field* replaced) {
  const MessageType& type = *item.message;
  const TypeTraits& traits = traits_of(type);
  const uint64_t dropped = reader_.dropped();
  const MessageView view(reader_, type, message);
  const uint32_t depth = item.depth + 1;
  if (const MessageType* packed =
          type.well_known == WellKnown::kAny ? readable_packed_type(reader_, view) : nullptr) {
    const Field& field = type.fields[kAnyValue];
    const Value payload = view.value_at(kAnyValue);
    level.items.push_back({&field, payload.data, payload.bits, packed, depth});
    level.branches.push_back({.number = field.number, .field = &field, .packed = packed, .end = 1});
  } else {
    for (const FieldView present : view) {
      const Field& field = present.field();
      const bool is_implicit = field.implicit || traits.is_always_written(field);
      if (&field == replaced || (is_implicit && present.value().bits == 0 && present.value().next == nullptr))
        continue;
      add_field(level, present, depth, is_implicit);
    }
  }
  if (view.has_unknown()) add_unknown(level, view, depth, limits());
  if (reader_.dropped() == dropped) return;
  for (const FieldView present : view) {
    if (present.field().is_map)
      add_leftovers(level, present, depth, reader_.unknown_fields() != UnknownFields::kIgnore);
  }
}

void Tree::fill_json(TreeLevel& level, const Item& item) {
  JsonLexer lexer;
  lexer.start(item.bytes());
  if (item.data[0] == '[') {
    lexer.for_each_element([&] { level.items.push_back(read_json_item(level, lexer, item, limits())); });
    return level.branches.push_back({.shape = Shape::kList, .end = level.items.size()});
  }
  std::vector<std::pair<Value, Item>> members;
  lexer.for_each_member([&](std::string_view key) {
    const Value name = kept(level, item.bytes(), key);
    members.emplace_back(name, read_json_item(level, lexer, item, limits()));
  });
  std::stable_sort(members.begin(), members.end(),
                   [](const auto& a, const auto& b) { return a.first.bytes() < b.first.bytes(); });
  for (const auto& [key, value] : members) {
    if (!level.keys.empty() && level.keys.back().bytes() == key.bytes()) {
      level.items.back() = value;
    } else {
      level.keys.push_back(key);
      level.items.push_back(value);
    }
  }
  level.branches.push_back({.shape = Shape::kMap, .end = level.items.size()});
}

uint32_t field_number_in(std::string_view name) {
  uint32_t number = 0;
  const char* end = name.data() + name.size();
  return std::from_chars(name.data(), end, number).ptr == end && number <= kLargestFieldNumber ? number : 0;
}

NamedField find_named_field(const MessageType& type, std::string_view name) {
  if (const Field* field = type.find_text_name(name)) return {field};
  if (const Field* field = type.find_json_name(name)) return {field};
  if (const Field* field = type.find(field_number_in(name))) return {field};
  return ask_ecosystems(&Ecosystem::find_printed_name, type, name).value_or(NamedField());
}

const Field* find_field(const MessageType& type, std::string_view name) {
  const NamedField named = find_named_field(type, name);
  return named.is_passed ? nullptr : named.field;
}

}  // namespace pbtool
