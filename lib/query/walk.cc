// Selector::find: follows a path through a message.
#include "query/patterns.h"
#include "query/selector.h"
#include "query/steps.h"
#include "schema/well_known.h"
#include "wire/writer.h"

namespace pbtool {

class Selector::Walk {
 public:
  Walk(const Selector& selector, Reader& reader, const Visit& visit, size_t end)
      : steps_(selector.path_.steps),
        operands_(selector.operands_),
        reader_(reader),
        tree_(reader),
        visit_(visit),
        end_(end) {}

  void enter(const MessageType& type, const Value& message, size_t index, bool with_defaults) {
    const MessageView view(reader_, type, message, MessageView::kInPassing);
    const Step& step = steps_[index];
    if (is_document(type) && find_field(type, step.name) == nullptr) enter_document(view, message, index);
    if (field_number_in(step.name) != 0) enter_unknown(type, message, index);
    if (!step.is_any_depth()) return take_step(view, index, with_defaults);
    while (steps_[index + 1].is_any_depth()) ++index;
    take_step(view, index + 1, false);
    if (type.well_known == WellKnown::kAny) {
      const MessageType* packed = readable_packed_type(reader_, view);
      if (packed != nullptr) enter(*packed, view.value_at(kAnyValue), index, false);
    }
    for (const FieldView present : view) {
      const Field& field = element_of(present.field());
      if (field.message == nullptr && field.domain != Domain::kBytes) continue;
      for_each_element(present, [&](const Value&, const Value& element) {
        if (const MessageType* inner = type_of(field, element)) enter(*inner, element, index, false);
      });
    }
  }

 private:
  const MessageType* type_of(const Field& field, const Value& value) {
    return field.message != nullptr ? field.message : nested_type(reader_, field, value);
  }

  // Calls `visit(key, element)`. In a list, the key is the index.
  template <typename Visitor>
  static void for_each_element(const FieldView& present, Visitor visit) {
    if (present.field().is_map) return present.for_each_entry(visit);
    uint64_t index = 0;
    present.for_each([&](const Value& element) { visit(Value{element.data, index++}, element); });
  }

  void take_step(const MessageView& view, size_t index, bool with_defaults) {
    const Step& step = steps_[index];
    if (is_packed_type_step(view.type(), step)) return enter_packed(view, index, with_defaults);
    const Field* field = find_field(view.type(), step.name);
    if (field == nullptr || (step.has_brackets && !field->repeated)) return;
    const std::optional<FieldView> present = view.find(*field);
    if (!present) {
      if (with_defaults && field->implicit && index + 1 == end_) visit_({field, Value()});
      return;
    }
    if (field->is_map && !step.has_brackets && index + 1 == steps_.size()) {
      return visit_({.field = field, .value = {}, .map = &*present, .anchor = present->value().data});
    }
    const Field& element_field = element_of(*field);
    for_each_element(*present, [&](const Value& key, const Value& element) {
      if (!is_picked(*field, key, element, index)) return;
      arrive({&element_field, element, type_of(element_field, element), nullptr, key.data}, index,
             with_defaults);
    });
  }

  void enter_packed(const MessageView& any, size_t index, bool with_defaults) {
    const Value url = any.value_at(kAnyUrl);
    const MessageType* type = reader_.packed_type(url.bytes());
    const std::string_view wanted = unbracketed(steps_[index].name);
    if (type == nullptr || !has_suffix(type->full_name, wanted)) return;
    const Value payload = any.value_at(kAnyValue);
    arrive(
        {&any.type().fields[kAnyValue], payload, type, nullptr, payload.bits != 0 ? payload.data : url.data},
        index, with_defaults);
  }

  void arrive(const Match& match, size_t index, bool with_defaults) {
    if (index + 1 == end_) return visit_(match);
    if (match.message != nullptr) enter(*match.message, match.value, index + 1, with_defaults);
  }

  bool is_picked(const Field& field, const Value& key, const Value& element, size_t index) {
    const Step& step = steps_[index];
    const Operand& operand = operands_[index];
    if (step.subscript == Step::Subscript::kAll) return true;
    if (step.subscript == Step::Subscript::kLiteral) {
      return std::is_eq(field.is_map ? operand.compare(field.map_key(), key)
                                     : operand.compare_integer({key.bits}));
    }
    const Field& element_field = element_of(field);
    bool found = false;
    in_one_piece(element, [&](const Value& whole) {
      found = has_member(tree_, {&element_field, whole.data, whole.bits, element_field.message}, step.member,
                         operand);
    });
    return found;
  }

  // Calls `use(Value)` with a message in one piece, as a Tree takes it.
  template <typename Use>
  static void in_one_piece(const Value& message, Use use) {
    Buffer scratch;
    use(message.next == nullptr ? message : concatenated(scratch, message));
  }

  void enter_document(const MessageView& view, const Value& message, size_t index) {
    in_one_piece(message, [&](const Value& whole) {
      const Item content = tree_.look_inside(Item::root(view.type(), whole.bytes()));
      const Search search = {patterns_from(index), &view.type(), view.value_at(0).data};
      if (content.is_json()) return find_in(search, content, search.patterns.root());
      if (content.message == &view.type()) return;
      std::optional<Reader::Aside> aside;
      if (message.next != nullptr) aside.emplace(reader_, whole.bytes());
      enter(*content.message, content.value(), index, !steps_[index].is_any_depth());
    });
  }

  void enter_unknown(const MessageType& type, const Value& message, size_t index) {
    in_one_piece(message, [&](const Value& whole) {
      const Search search = {patterns_from(index), nullptr, nullptr, index};
      find_in(search, Item::root(type, whole.bytes()), search.patterns.root());
    });
  }

  // For the rest of a path, where it leaves the schema.
  struct Search {
    Patterns patterns;
    const MessageType* document = nullptr;  // that holds the JSON, if it is JSON
    const char* anchor = nullptr;           // of all the JSON
    size_t first_step = 0;
  };

  Patterns patterns_from(size_t index) const {
    Patterns patterns;
    patterns.add(std::span(steps_).subspan(index, end_ - index));
    return patterns;
  }

  // `steps_taken` counts the unknown fields on the way to the item.
  void find_in(const Search& search, const Item& item, const Place& place, size_t steps_taken = 0) {
    if (steps_taken != 0 && !place.empty() && search.document == nullptr && item.has_bytes()) {
      // --as has given this unknown field a type, so the rest of the path goes by that.
      if (const MessageType* type = nested_type(reader_, stand_in(Kind::kBytes), item.value()))
        return arrive({&stand_in(Kind::kBytes), item.value(), type, nullptr, item.data},
                      std::min(search.first_step + steps_taken, end_) - 1, true);
    }
    bool has_arrived = false;
    search.patterns.for_each_end(place, [&](uint32_t) { has_arrived = true; });
    if (has_arrived) visit_item(search, item);
    if (place.size() == (has_arrived ? 1 : 0) || !item.has_branches()) return;
    const Tree::Opened level(tree_, item, false);
    for (const Branch& branch : level->branches) {
      if (branch.field != nullptr) continue;
      const Place inner = search.patterns.enter_field(place, branch);
      for (size_t at = branch.begin; at < branch.end && !inner.empty(); ++at) {
        const Item& element = level->items[at];
        find_in(search, element,
                branch.shape == Branch::Shape::kMap
                    ? search.patterns.enter_entry(inner, tree_, branch, &level->keys[at], &element)
                    : search.patterns.enter_element(inner, tree_, at - branch.begin, &element),
                steps_taken + 1);
      }
    }
  }

  // JSON that is no scalar is shown as a document of its own.
  void visit_item(const Search& search, const Item& item) {
    Buffer document;
    Match match = {item.field, item.value(), item.message, nullptr,
                   search.document != nullptr ? search.anchor : item.data};
    if (item.is_json()) {
      append_bytes_field(document, search.document->fields[0].number, item.bytes());
      match = {&stand_in(Kind::kMessage), Value::of(document.view()), search.document, nullptr,
               search.anchor};
    }
    const Reader::Aside aside(reader_, item.has_bytes() ? match.value.bytes() : "");
    visit_(match);
  }

  const std::vector<Step>& steps_;
  const std::vector<Operand>& operands_;
  Reader& reader_;
  Tree tree_;
  const Visit& visit_;
  size_t end_;
};

void Selector::find(Reader& reader, const MessageType& type, const Value& message, const Visit& visit,
                    size_t from, size_t to) const {
  Walk(*this, reader, visit, std::min(to, path_.steps.size())).enter(type, message, from, true);
}

}  // namespace pbtool
