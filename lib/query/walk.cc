// Follows a compiled path through a message: in place as far as the schema reaches, and through a Tree beyond
// that.

#include "message/unknown.h"
#include "query/compiled_path.h"
#include "schema/name.h"
#include "schema/well_known.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

// Calls `use(Value)` with a message in one piece, as a Tree takes it.
template <typename Use>
void in_one_piece(const Value& message, Use use) {
  if (message.next == nullptr) return use(message);
  Buffer scratch;
  use(concatenated(scratch, message));
}

// Calls `visit(key, element)`. In a list, the key is the index.
template <typename Visit>
void for_each_element(const FieldView& present, Visit visit) {
  if (present.field().is_map) return present.for_each_entry(visit);
  uint64_t index = 0;
  present.for_each([&](const Value& element) { visit(Value{element.data, index++}, element); });
}

class PathWalk {
 public:
  // What lies beyond the schema goes to `visit_item`, if there is one.
  PathWalk(const PathSet& path, Tree& tree, const CompiledPath::Visit& visit,
           const CompiledPath::VisitItem* visit_item = nullptr)
      : path_(path),
        atoms_(path.atoms()),
        tree_(tree),
        reader_(tree.reader()),
        visit_(visit),
        visit_item_(visit_item) {}

  // `at` is the position of the next atom.
  void enter(const MessageType& type, const Value& message, uint32_t at, bool with_defaults) {
    if (atoms_[at].kind == PathAtom::kAnyDepth) return enter_every_depth(type, message, {&at, 1});
    const MessageView view(reader_, type, message, MessageView::kInPassing);
    if (is_document(type) && atoms_[at].field_in(type) == nullptr) enter_document(view, message, at);
    if (atoms_[at].number != 0)
      in_one_piece(message, [&](const Value& whole) {
        search_branches({}, Item::root(type, whole.bytes()), path_.state_at(at));
      });
    take_step(view, at, with_defaults);
  }

  // `starts` are the positions of one `**` in each of some paths.
  void enter_every_depth(const MessageType& type, const Value& message, std::span<const uint32_t> starts) {
    const MessageView view(reader_, type, message, MessageView::kInPassing);
    for (uint32_t at : can_step_from(type, starts) ? starts : starts.first(0)) {
      if (is_document(type)) enter_document(view, message, at);
      while (atoms_[at].kind == PathAtom::kAnyDepth) ++at;
      if (!view.empty()) take_step(view, at, false);
    }
    if (type.well_known == WellKnown::kAny) {
      const MessageType* packed = readable_packed_type(reader_, view);
      if (packed != nullptr) enter_every_depth(*packed, view.value_at(kAnyValue), starts);
    }
    for (const FieldView present : view) {
      const Field& field = element_of(present.field());
      if (field.message == nullptr && field.domain != Domain::kBytes) continue;
      for_each_element(present, [&](const Value&, const Value& element) {
        if (const MessageType* inner = type_of(field, element)) enter_every_depth(*inner, element, starts);
      });
    }
  }

  // The message that holds the JSON which is being searched.
  struct Document {
    const MessageType* type = nullptr;
    const char* anchor = nullptr;
  };

  void search(const Document& document, const Item& item, const PathState& state) {
    bool has_arrived = false;
    path_.for_each_end(state, [&](uint32_t) { has_arrived = true; });
    if (has_arrived) visit_item(document, item);
    if (state.size() != (has_arrived ? 1 : 0) && item.has_branches()) search_branches(document, item, state);
  }

 private:
  const MessageType* type_of(const Field& field, const Value& value) {
    return field.message != nullptr ? field.message : embedded_type(reader_, field, value);
  }

  // False only if none of the paths can go on from a message of this type. Most types are like that.
  bool can_step_from(const MessageType& type, std::span<const uint32_t> starts) {
    DeadEnd& known = slot_by_address(dead_ends_, &type);
    if (known.type == &type && known.start == starts[0]) return false;
    if (type.well_known == WellKnown::kAny || is_document(type)) return true;
    for (uint32_t at : starts) {
      while (atoms_[at].kind == PathAtom::kAnyDepth) ++at;
      if (atoms_[at].field_in(type) != nullptr) return true;
    }
    known = {&type, starts[0]};
    return false;
  }

  void take_step(const MessageView& view, uint32_t at, bool with_defaults) {
    if (atoms_[at].is_packed_type_in(view.type())) return enter_packed(view, at, with_defaults);
    const auto [field, is_passed] = atoms_[at].step_in(view.type());
    if (field != nullptr) enter_field(view, field, is_passed ? at : at + 1, with_defaults);
  }

  void enter_field(const MessageView& view, const Field* field, uint32_t at, bool with_defaults) {
    const bool has_subscript = atoms_[at].is_subscript() || (field->is_map && atoms_[at].is_key_in(*field));
    const PathAtom* subscript = field->repeated && has_subscript ? &atoms_[at++] : nullptr;
    const bool is_last = atoms_[at].kind == PathAtom::kEnd;
    const std::optional<FieldView> present = view.find(*field);
    if (!present) {
      if (with_defaults && field->implicit && is_last) visit_({field, Value()});
      return;
    }
    if (field->is_map && subscript == nullptr && is_last)
      return visit_({.field = field, .value = {}, .map = &*present, .anchor = present->value().data});
    const Field& element_field = element_of(*field);
    for_each_element(*present, [&](const Value& key, const Value& element) {
      if (subscript == nullptr || is_picked(*subscript, *field, key, element))
        arrive({&element_field, element, type_of(element_field, element), nullptr, key.data}, at,
               with_defaults);
    });
  }

  bool is_picked(const PathAtom& subscript, const Field& field, const Value& key, const Value& element) {
    if (subscript.kind == PathAtom::kName) return subscript.name == key.bytes();
    if (subscript.kind != PathAtom::kMatching)
      return subscript.picks(tree_, field.is_map ? &field.map_key() : nullptr, &key, nullptr);
    bool is_picked = false;
    in_one_piece(element, [&](const Value& whole) {
      const Item item = {&element_of(field), whole.data, whole.bits, element_of(field).message};
      is_picked = subscript.picks(tree_, nullptr, nullptr, &item);
    });
    return is_picked;
  }

  void enter_packed(const MessageView& any, uint32_t at, bool with_defaults) {
    const Value url = any.value_at(kAnyUrl);
    const MessageType* type = reader_.packed_type(url.bytes());
    if (type == nullptr || !has_suffix(type->full_name, atoms_[at].packed_type())) return;
    const Value payload = any.value_at(kAnyValue);
    arrive(
        {&any.type().fields[kAnyValue], payload, type, nullptr, payload.bits != 0 ? payload.data : url.data},
        at + 1, with_defaults);
  }

  void arrive(const Match& match, uint32_t next, bool with_defaults) {
    if (atoms_[next].kind == PathAtom::kEnd) return visit_(match);
    if (match.message != nullptr) enter(*match.message, match.value, next, with_defaults);
  }

  void enter_document(const MessageView& view, const Value& message, uint32_t at) {
    in_one_piece(message, [&](const Value& whole) {
      const Item content = tree_.look_inside(Item::root(view.type(), whole.bytes()));
      if (content.is_json())
        return search({&view.type(), view.value_at(0).data}, content, path_.state_at(at));
      if (content.message == &view.type()) return;
      if (atoms_[at].kind == PathAtom::kName && atoms_[at].number == 0 &&
          atoms_[at].field_in(*content.message) == nullptr)
        return visit_label({&view.type(), view.value_at(0).data}, view.value_at(0).bytes(), at);
      std::optional<Reader::Aside> aside;
      if (message.next != nullptr) aside.emplace(reader_, whole.bytes());
      enter(*content.message, content.value(), at, atoms_[at].kind != PathAtom::kAnyDepth);
    });
  }

  void visit_label(const Document& document, std::string_view bytes, uint32_t at) {
    const std::optional<EmbeddedMessage> object =
        ask_ecosystems(&Ecosystem::find_embedded, reader_.schema(), bytes);
    if (!object || atoms_[at + 1].kind != PathAtom::kEnd) return;
    for (const auto& [name, text] : object->members) {
      if (name == atoms_[at].name) visit_item(document, {&stand_in(Kind::kString), text.data(), text.size()});
    }
  }

  // Goes into the unknown fields of a message, or into JSON.
  void search_branches(const Document& document, const Item& item, const PathState& state) {
    const Tree::Opened level(tree_, item, false);
    for (const Branch& branch : level->branches) {
      if (branch.field != nullptr) continue;
      const PathState inner = path_.enter_field(state, branch);
      for (size_t index = branch.begin; index < branch.end && !inner.empty(); ++index) {
        const Item& element = level->items[index];
        const PathState next = branch.shape == Branch::Shape::kMap
                                   ? path_.enter_entry(inner, tree_, branch, &level->keys[index], &element)
                                   : path_.enter_element(inner, tree_, index - branch.begin, &element);
        // If --as has given an unknown field a type, the rest of the path goes by that.
        const bool may_have_type = branch.number != 0 && !next.empty() && element.has_bytes();
        const Field& bytes = stand_in(Kind::kBytes);
        if (const MessageType* type =
                may_have_type ? embedded_type(reader_, bytes, element.value()) : nullptr) {
          arrive({&bytes, element.value(), type, nullptr, element.data}, next.front(), true);
        } else {
          search(document, element, next);
        }
      }
    }
  }

  // JSON that is no scalar is shown as a document of its own.
  void visit_item(const Document& document, const Item& item) {
    if (visit_item_ != nullptr) return (*visit_item_)(item);
    Buffer wrapped;
    Match match = {item.field, item.value(), item.message, nullptr,
                   document.type != nullptr ? document.anchor : item.data};
    if (document.type != nullptr && item.is_json()) {
      append_bytes_field(wrapped, document.type->fields[0].number, item.bytes());
      match = {&stand_in(Kind::kMessage), Value::of(wrapped.view()), document.type, nullptr, document.anchor};
    }
    const Reader::Aside aside(reader_, item.has_bytes() ? match.value.bytes() : "");
    visit_(match);
  }

  struct DeadEnd {
    const MessageType* type;
    uint32_t start;
  };

  std::array<DeadEnd, 64> dead_ends_ = {};
  const PathSet& path_;
  std::span<const PathAtom> atoms_;
  Tree& tree_;
  Reader& reader_;
  const CompiledPath::Visit& visit_;
  const CompiledPath::VisitItem* visit_item_;
};

}  // namespace

void CompiledPath::find(Reader& reader, const MessageType& type, const Value& message,
                        const Visit& visit) const {
  Tree tree(reader);
  PathWalk walk(atoms_, tree, visit);
  starts_.empty() ? walk.enter(type, message, 0, true) : walk.enter_every_depth(type, message, starts_);
}

CompiledPath CompiledPath::any_of(std::span<const CompiledPath> paths) {
  CompiledPath all(paths.front().atoms());
  all.starts_ = {0};
  for (const CompiledPath& path : paths.subspan(1)) {
    all.starts_.push_back(static_cast<uint32_t>(all.atoms().size()));
    all.atoms_.add(path.atoms());
  }
  return all;
}

void CompiledPath::find(Reader& reader, const Record& record, const Value& message,
                        const Visit& visit) const {
  if (origin_ != nullptr) return find_origin(record, visit);
  if (!attribute_.empty()) {
    const auto found = record.type->attributes.find(attribute_);
    if (found == record.type->attributes.end()) return;
    return visit({.field = ends_[0], .value = Value::of(found->second), .anchor = found->second.data()});
  }
  if (has_matched_ == nullptr || *has_matched_) return find(reader, *record.type->message, message, visit);
  find(reader, *record.type->message, message, [&](const Match& match) {
    *has_matched_ = true;
    visit(match);
  });
}

void CompiledPath::find_origin(const Record& record, const Visit& visit) const {
  std::string scratch;
  if (const std::optional<Value> value = origin_->value_in(record, scratch))
    visit({.field = &origin_->field(),
           .value = *value,
           .anchor = origin_->is_absent(*value) ? nullptr : value->data});
}

void CompiledPath::find(Tree& tree, const Item& item, const VisitItem& visit) const {
  const Item start = tree.look_inside(item);
  const Visit visit_match = [&](const Match& match) {
    match.for_each_value([&](const Field& field, const Value& value) {
      in_one_piece(value, [&](const Value& whole) {
        visit({&field, whole.data, whole.bits, field.message, start.depth + 1});
      });
    });
  };
  PathWalk walk(atoms_, tree, visit_match, &visit);
  if (start.message == nullptr) return walk.search({}, start, atoms_.root());
  const Reader::Aside aside(tree.reader(), start.bytes());
  walk.enter(*start.message, start.value(), 0, true);
}

void Tree::for_each_member(const Item& item, std::string_view names,
                           const std::function<void(const Item&)>& visit) {
  auto known = members_.find(names);
  if (known == members_.end())
    known = members_.emplace(names, std::make_shared<const CompiledPath>(names)).first;
  known->second->find(*this, item, visit);
}

}  // namespace pbtool
