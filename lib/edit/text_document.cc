#include "edit/text_document.h"

#include "base/format.h"
#include "edit/wire_level.h"
#include "format/formats.h"
#include "format/text/numbered_parser.h"
#include "query/tree.h"
#include "schema/well_known.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

// Splits what the printer has written for one field.
NewField new_field(uint32_t number, std::string_view text) {
  const size_t space = text.find(' ');
  const bool has_colon = text[space - 1] == ':';
  return {number, std::string(text.substr(0, space - (has_colon ? 1 : 0))),
          std::string(trim(text.substr(space))), has_colon};
}

bool is_expanded_any(const MessageType& type, const SyntaxNode& field) {
  return type.well_known == WellKnown::kAny && field.text[0] == '[';
}

std::string_view last_payload(std::string_view fields) {
  Cursor cursor(fields, Limits::kDeepest);
  WireField field;
  while (cursor.read(field) && !cursor.at_end()) {
  }
  return field.bytes();
}

}  // namespace

// One value of a field, or the place for one in an empty list.
struct TextDocument::ValueSlot {
  const SyntaxNode* field;
  const SyntaxNode* value;
  uint32_t number;
  std::string_view wire;
  Splices splices = {};  // that replace it, or change it as a whole
  std::vector<NewField> before = {};
  std::vector<NewField> after = {};

  const char* end() const { return wire.data() + wire.size(); }
};

TextDocument::TextDocument(const Schema& schema, const ParseOptions& options)
    : limits_(options.limits),
      reader_(schema, options.limits, UnknownFields::kKeep, unread_),
      printer_(kTextFormat.printer(reader_, text_out_, {})),
      parser_(schema, options) {}

std::string_view TextDocument::read(const MessageType& type, std::string_view text) {
  text_ = text;
  tree_ = parse_syntax(text, limits_);
  encodings_.assign(tree_.size(), {});
  wire_.clear();
  encode_message(tree_[0], type);
  return Value::of(wire_.view()).bytes();
}

void TextDocument::encode_message(const SyntaxNode& message, const MessageType& type) {
  encoding_of(message).type = &type;
  for (const SyntaxNode& node : message.children()) {
    const std::string name = plain_name(node);
    const Field* field = type.find_text_name(name);
    encoding_of(node).number = field != nullptr ? field->number : field_number_in(name);
    for (const SyntaxNode& value : node.children()) {
      const size_t start = wire_.size();
      encode_value(name, field, type, value);
      encoding_of(value).size = wire_.size() - start;
    }
  }
}

// A name that is reserved, or unknown and ignored, gives no bytes.
void TextDocument::encode_value(const std::string& name, const Field* field, const MessageType& type,
                                const SyntaxNode& value) {
  const auto nest = [&](uint32_t number, WireType wire_type, const MessageType& inner) {
    const size_t start = open_field(wire_, number, wire_type);
    encode_message(value, inner);
    close_field(wire_, number, wire_type, start);
  };
  const bool is_message = value.kind == SyntaxNode::kMessage;
  if (field != nullptr) {
    is_message ? nest(field->number, field->wire_type, *field->message)
               : wire_.append(parser_.parse_literal(*field, value.text));
  } else if (type.well_known == WellKnown::kAny && name[0] == '[') {
    const std::string_view url = std::string_view(name).substr(1, name.size() - 2);
    append_bytes_field(wire_, type.fields[kAnyUrl].number, url);
    nest(type.fields[kAnyValue].number, WireType::kLen, *reader_.packed_type(url));
  } else if (is_message && is_digit(name[0])) {
    TextLexer lexer;
    lexer.start_unchecked(name);
    nest(parse_field_number(lexer), value.text[0] == '<' ? WireType::kGroup : WireType::kLen,
         MessageType::schemaless());
  } else if (is_digit(name[0]) || name[0] == '!') {
    const std::string whole = format("{}{} {}", name, name[0] == '!' ? "" : ":", value.text);
    TextLexer lexer;
    lexer.start_unchecked(whole);
    parse_numbered_field(lexer, wire_, limits_, 0);
  }
}

std::string TextDocument::changed(Splices& splices, Zeros zeros) {
  zeros_ = zeros;
  sort_splices(splices);
  std::span<const Splice> rest = splices;
  edits_.emplace(tree_[0]);
  change_message(tree_[0], Value::of(wire_.view()).bytes(), rest);
  return std::string(text_.data(), tree_[0].text.data()) + edits_->result();
}

std::vector<TextDocument::ValueSlot> TextDocument::slots_of(const SyntaxNode& message,
                                                            std::string_view level) {
  std::vector<ValueSlot> slots;
  size_t offset = 0;
  for (const SyntaxNode& field : message.children()) {
    const uint32_t number = encoding_of(field).number;
    if (!field.has_children()) slots.push_back({&field, nullptr, number, level.substr(offset, 0)});
    for (const SyntaxNode& value : field.children()) {
      slots.push_back({&field, &value, number, level.substr(offset, encoding_of(value).size)});
      offset += slots.back().wire.size();
    }
  }
  return slots;
}

// Takes those that lie in `level` off the front of `splices`.
void TextDocument::change_message(const SyntaxNode& message, std::string_view level,
                                  std::span<const Splice>& splices) {
  std::vector<ValueSlot> slots = slots_of(message, level);
  std::string into_empty;
  for (size_t next = 0; !splices.empty() && splices[0].lies_in(level);) {
    Splice splice = splices[0];
    const bool is_here = splice.level == level.data();
    while (next < slots.size() &&
           (is_here ? slots[next].end() <= splice.begin : slots[next].end() < splice.level))
      ++next;
    if (!is_here && slots[next].splices.empty() && slots[next].value->kind == SyntaxNode::kMessage) {
      change_message(*slots[next].value, last_payload(slots[next].wire), splices);
      continue;
    }
    splices = splices.subspan(1);
    if (slots.empty()) {
      into_empty += splice.bytes;
    } else if (is_here && splice.begin == splice.end &&
               (next == slots.size() || splice.begin == slots[next].wire.data())) {
      add_fields(message, slots, next, splice);
    } else {
      ValueSlot& slot = slots[next];
      if (is_here) splice.level = slot.wire.data();
      if (is_here && (zeros_ == Zeros::kAreSpelled || edits_->has_comment_after(*slot.field)))
        splice.is_zero = false;
      slot.splices.push_back(std::move(splice));
    }
  }
  const MessageType& type = *encoding_of(message).type;
  if (!into_empty.empty()) edits_->fill_message(message, spelled(type, into_empty));
  std::vector<const SyntaxNode*> removed;
  for (auto first = slots.begin(); first != slots.end();) {
    const auto last =
        std::find_if(first, slots.end(), [&](const ValueSlot& slot) { return slot.field != first->field; });
    if (!change_field(type, {first, last})) removed.push_back(first->field);
    first = last;
  }
  edits_->remove_fields(removed);
}

// They join a neighbour of their own kind, or an empty list of it. Otherwise they follow the value before
// them.
void TextDocument::add_fields(const SyntaxNode& message, std::vector<ValueSlot>& slots, size_t before,
                              const Splice& insertion) {
  const uint32_t number = only_field(insertion.bytes).number;
  const auto is_alike = [number](const ValueSlot& slot) { return slot.number == number; };
  std::vector<NewField>* place = before != 0 ? &slots[before - 1].after : &slots[0].before;
  if (before == 0 || !is_alike(slots[before - 1])) {
    const auto first = std::find_if(slots.begin(), slots.end(), is_alike);
    if (before < slots.size() && is_alike(slots[before])) {
      place = &slots[before].before;
    } else if (first != slots.end() && std::none_of(first, slots.end(), [&](const ValueSlot& slot) {
                 return is_alike(slot) && slot.value != nullptr;
               })) {
      place = &first->before;
    }
  }
  for (NewField& field : spelled(*encoding_of(message).type, insertion.bytes))
    place->push_back(std::move(field));
}

// Returns false if the field is to go.
bool TextDocument::change_field(const MessageType& type, std::span<ValueSlot> slots) {
  const auto is_untouched = [](const ValueSlot& slot) {
    return slot.splices.empty() && slot.before.empty() && slot.after.empty();
  };
  if (std::all_of(slots.begin(), slots.end(), is_untouched)) return true;
  const SyntaxNode& field = *slots[0].field;
  const uint32_t number = slots[0].number;
  const auto is_other = [number](const NewField& each) { return each.number != number; };
  // Takes out those that cannot go into the field's list, and writes them beside it.
  const auto write_beside = [&](std::vector<NewField>& fields, bool is_after) {
    const auto others = field.list == nullptr
                            ? fields.begin()
                            : std::stable_partition(fields.begin(), fields.end(), std::not_fn(is_other));
    for (const NewField& each : std::span(others, fields.end()))
      is_after ? edits_->insert_after(field, {&each, 1}, !is_other(each))
               : edits_->insert_before(field, {&each, 1}, !is_other(each));
    fields.erase(others, fields.end());
  };
  std::vector<NewField> first = std::move(slots[0].before);
  write_beside(first, false);
  std::vector<SyntaxEdits::ListElement> elements;
  for (ValueSlot& slot : slots) {
    std::vector<NewField> values;
    if (!slot.splices.empty()) {
      Buffer fields;
      apply_splices(fields, slot.wire, slot.splices);
      values = is_expanded_any(type, field) && !fields.empty()
                   ? std::vector{new_field(0, printed(type, fields.view()))}
                   : spelled(type, fields.view());
    }
    const bool is_removed = !slot.splices.empty() && values.empty();
    if (!values.empty()) {
      const bool keeps_name = values[0].name == plain_name(field) &&
                              values[0].has_colon == (slot.value->kind == SyntaxNode::kScalar);
      keeps_name || field.list != nullptr ? edits_->replace_value(*slot.value, values[0])
                                          : edits_->replace_field(field, values[0]);
      slot.after.insert(slot.after.begin(), values.begin() + 1, values.end());
    }
    write_beside(slot.after, true);
    if (slot.value != nullptr) elements.push_back({slot.value, is_removed, std::move(slot.after)});
    if (slot.value == nullptr) first.insert(first.end(), slot.after.begin(), slot.after.end());
  }
  if (!elements.empty() &&
      std::all_of(elements.begin(), elements.end(), [](const auto& each) { return each.is_removed; })) {
    // If only new values are left, the first of them takes the place of the first old one.
    for (SyntaxEdits::ListElement& element : elements) {
      first.insert(first.end(), element.followers.begin(), element.followers.end());
      element.followers.clear();
    }
    if (first.empty()) return false;
    edits_->replace_value(*elements[0].value, first[0]);
    elements[0] = {elements[0].value, false, {first.begin() + 1, first.end()}};
    first.clear();
  }
  if (field.list != nullptr) edits_->change_list(field, std::move(first), std::move(elements));
  return true;
}

std::string TextDocument::printed(const MessageType& type, std::string_view message) {
  text_out_.clear();
  printer_->print(type, reader_.start(message));
  return std::string(text_out_.view());
}

// Each value is printed by itself, since a message would leave its zeros out.
std::vector<NewField> TextDocument::spelled(const MessageType& type, std::string_view fields) {
  std::vector<NewField> result;
  const WireLevel level(type, Value::of(fields));
  for (const Occurrence& occurrence : level.all()) {
    const Field* field = type.find(occurrence.number);
    const std::vector<Element> elements =
        field != nullptr ? elements_in({&occurrence, 1}, field) : std::vector<Element>();
    if (elements.empty())
      result.push_back(new_field(occurrence.number, printed(MessageType::schemaless(), occurrence.whole())));
    for (const Element& element : elements) {
      std::string value;
      if (field->message != nullptr) {
        const std::string body = printed(*field->message, element.value.bytes());
        for (const std::string_view line : split(body, '\n'))
          value += line.empty() ? "" : format("  {}\n", line);
        value = format("{{\n{}}}", value);
      } else {
        text_out_.clear();
        reader_.start(fields);
        printer_->print_scalar(*field, element.value);
        value = trim(text_out_.view());
      }
      result.push_back(
          {field->number, std::string(field->text_name.view()), std::move(value), field->message == nullptr});
    }
  }
  return result;
}

}  // namespace pbtool
