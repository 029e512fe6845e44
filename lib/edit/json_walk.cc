#include "edit/json_walk.h"

#include "base/format.h"
#include "base/quote.h"
#include "format/json/lexer.h"

namespace pbtool {
namespace {

// A member of an object, or an element of an array.
struct JsonPart {
  std::string key;
  std::string_view key_text;  // empty if the key is new
  std::string_view text;
  std::optional<std::string> new_text = {};
  bool is_removed = false;
};

bool is_json_container(std::string_view json) { return json[0] == '{' || json[0] == '['; }

class JsonContainerEdit {
 public:
  JsonContainerEdit(Operation& operation, Tree& tree, std::string_view json)
      : operation_(operation), tree_(tree), is_object_(json[0] == '{') {
    JsonLexer lexer;
    lexer.start_unchecked(json);
    const auto add = [&](std::string_view key) {
      const std::string_view head(lexer.token(), lexer.rest().data());
      JsonPart& part = parts_.emplace_back(JsonPart{std::string(key), is_object_ ? head : "", {}});
      lexer.peek();
      const char* start = lexer.token();
      lexer.skip_value(tree.limits(), 2 * tree.limits().max_depth);
      part.text = {start, lexer.rest().data()};
    };
    is_object_ ? lexer.for_each_member(add) : lexer.for_each_element([&] { add({}); });
  }

  EditedJson run(const EditPlace& place) {
    const bool may_create = place.creation != Creation::kNothing;
    const PathAtom* atom = may_create ? &operation_.next_atom(place) : nullptr;
    const bool is_literal = may_create && atom->kind == PathAtom::kLiteral;
    const bool is_key =
        may_create && (atom->kind == PathAtom::kName || (is_literal && atom->operand.literal().quoted));
    const bool is_named = is_object_ ? is_key || is_literal : is_literal && !is_key;
    bool has_entered = false;
    for (JsonPart& part : parts_) {
      const EditPlace inner = Operation::inside(place, enter(place.state, part), is_named);
      has_entered = has_entered || !inner.state.empty();
      const bool stays = !inner.state.empty() && visit(part, inner);
      has_kept_ = has_kept_ || stays;
      if (operation_.kind() == Edit::kKeep && !stays) part.is_removed = has_changed_ = true;
    }
    if (is_object_ && is_key && !has_entered)
      create(is_literal ? atom->operand.literal().text : atom->name, place);
    return {has_changed_ ? std::optional(text()) : std::nullopt, has_kept_};
  }

 private:
  PathState enter(const PathState& state, const JsonPart& part) const {
    const Item item = {&Item::json_text(), part.text.data(), part.text.size()};
    const Item* container = is_json_container(part.text) ? &item : nullptr;
    const Value key = Value::of(part.key);
    return is_object_ ? operation_.paths().enter_entry(state, tree_, {}, &key, container)
                      : operation_.paths().enter_element(state, tree_, &part - parts_.data(), container);
  }

  // Returns whether --keep lets it stay.
  bool visit(JsonPart& part, const EditPlace& place) {
    if (operation_.has_arrived(place.state, nullptr)) return act(part, place);
    const bool is_missing = part.text == "null" && place.creation == Creation::kAll;
    if (!is_json_container(part.text) && !is_missing) return false;
    EditedJson inner = edit_json(operation_, tree_, is_missing ? "{}" : part.text, place);
    if (inner.text) change(part, std::move(*inner.text));
    return inner.has_kept || operation_.is_exact(place.state);
  }

  bool act(JsonPart& part, const EditPlace& place) {
    switch (operation_.kind()) {
      case Edit::kSet: change(part, operation_.json_value(tree_.limits())); break;
      case Edit::kAppend:
        if (part.text[0] != '[' && part.text != "null") {
          if (place.creation == Creation::kNothing) return false;
          operation_.refuse(format("the JSON there is {}, not an array", excerpt(part.text)));
        }
        append(part);
        break;
      case Edit::kRename:
        if (!is_object_) return false;
        rename(part);
        break;
      case Edit::kKeep: break;
      default: part.is_removed = has_changed_ = true;
    }
    operation_.note_match(place.state);
    return true;
  }

  void change(JsonPart& part, std::string text) {
    has_changed_ = has_changed_ || text != part.text;
    part.new_text = std::move(text);
  }

  void append(JsonPart& array) {
    const std::string_view elements =
        array.text == "null" ? "" : trim(array.text.substr(1, array.text.size() - 2));
    change(array,
           format("[{}{}{}]", elements, elements.empty() ? "" : ",", operation_.json_value(tree_.limits())));
  }

  void rename(JsonPart& part) {
    const std::string key = operation_.new_json_key();
    if (key == part.key) return;
    if (std::any_of(parts_.begin(), parts_.end(), [&](const JsonPart& other) { return other.key == key; }))
      operation_.refuse(format("the key {} exists", quote(key)), "to replace it, --delete it first");
    part.key = key;
    part.key_text = {};
    has_changed_ = true;
  }

  void create(const std::string& key, const EditPlace& place) {
    JsonPart part = {key, {}, "null"};
    const uint64_t earlier = operation_.match_count();
    visit(part, {enter(place.state, part), place.creation});
    if (operation_.match_count() == earlier) return;
    parts_.push_back(std::move(part));
    has_changed_ = true;
  }

  std::string text() const {
    std::string json;
    for (const JsonPart& part : parts_) {
      if (part.is_removed) continue;
      if (!json.empty()) json += ',';
      if (is_object_)
        json += part.key_text.empty() ? json_string(part.key) + ':' : std::string(part.key_text);
      json += part.new_text ? *part.new_text : part.text;
    }
    return is_object_ ? '{' + json + '}' : '[' + json + ']';
  }

  Operation& operation_;
  Tree& tree_;
  bool is_object_;
  std::vector<JsonPart> parts_;
  bool has_changed_ = false;
  bool has_kept_ = false;
};

}  // namespace

EditedJson edit_json(Operation& operation, Tree& tree, std::string_view json, const EditPlace& place) {
  return is_json_container(json) ? JsonContainerEdit(operation, tree, json).run(place) : EditedJson();
}

}  // namespace pbtool
