// A message as a tree of values, whatever holds them: declared fields, unknown ones, the message in an Any,
// the numbers in a tensor, an embedded object or embedded JSON. One level is opened at a time.
//
// The message must have been validated. Nothing here gives a warning.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/address_slot.h"
#include "ecosystem/ecosystem.h"
#include "message/unknown.h"
#include "message/view.h"

namespace pbtool {

// Borrows from the message, or from the TreeLevel that it came out of.
struct Item {
  const Field* field;  // a stand-in if none is declared
  const char* data = "";
  uint64_t bits = 0;
  const MessageType* message = nullptr;  // if it is read as one
  uint32_t depth = 0;

  static Item root(const MessageType& type, std::string_view message);

  Value value() const { return {data, bits}; }
  std::string_view bytes() const { return {data, bits}; }
  bool has_bytes() const { return message != nullptr || field->wire_type == WireType::kLen; }

  // JSON's strings, numbers and booleans become scalars. Objects, arrays and null stay text.
  bool is_json() const { return field == &json_text(); }
  bool is_json_container() const { return is_json() && (data[0] == '{' || data[0] == '['); }
  bool has_branches() const { return message != nullptr || is_json_container(); }

  static const Field& json_text();
  static const Field& json_integer();
};

// A field that is present. A JSON object or array is a single branch without a name.
struct Branch {
  enum class Shape : uint8_t { kOne, kList, kNumbers, kMap };

  Shape shape = Shape::kOne;
  bool is_implicit = false;             // zero is the same as absent
  uint32_t number = 0;                  // 0 in JSON
  const Field* field = nullptr;         // unless it is unknown
  const MessageType* packed = nullptr;  // for the value of an Any
  size_t begin = 0;                     // in the level's numbers for kNumbers, and otherwise in its items
  size_t end = 0;
  // A second branch for a map, with what its entries hold besides their keys and values, by field number.
  bool is_leftover = false;

  const Field& key_field() const { return field != nullptr ? field->map_key() : stand_in(Kind::kString); }

  // Branches are in this order.
  uint64_t rank() const { return uint64_t{is_leftover ? 2U : field == nullptr ? 1U : 0U} << 32 | number; }
};

struct TreeLevel {
  std::vector<Branch> branches;
  std::vector<Item> items;
  std::vector<Value> keys;  // of the maps' items, sorted within each; as long as `items` up to the last map
  Stack<uint64_t> numbers;
  std::vector<Buffer> storage;

  std::span<const Item> items_of(const Branch& branch) const {
    return std::span(items).subspan(branch.begin, branch.end - branch.begin);
  }
  std::span<const Value> keys_of(const Branch& map) const {
    return std::span(keys).subspan(map.begin, map.end - map.begin);
  }
  std::span<const uint64_t> numbers_of(const Branch& branch) const {
    return {numbers.begin() + branch.begin, branch.end - branch.begin};
  }
};

class CompiledPath;

class Tree {
 public:
  explicit Tree(Reader& reader) : reader_(reader) {}

  Reader& reader() { return reader_; }
  const Limits& limits() const { return reader_.limits(); }
  const TypeTraits& traits_of(const MessageType& type) {
    auto& recent = slot_by_address(recent_traits_, &type);
    if (recent == nullptr || recent->first != &type) recent = &find_known_traits(type);
    return recent->second;
  }

  // What a document holds, or what bytes are known to hold. Anything else is returned as it is.
  Item look_inside(const Item& item);

  // The words that name the type of `inner`, if look_inside() found it in the document `outer`.
  std::string embedded_label(const Item& outer, const Item& inner);
  // The message as the expander rewrites it, in `storage`.
  Item expanded(const Item& message, FieldExpander expand, Buffer& storage);
  // Bytes as a message of this type, if they are valid for it.
  Item read_as(const Item& bytes, const MessageType& type);

  // The branches of an item that has some. Close in the reverse order of opening.
  class Opened {
   public:
    // Without `unpack`, the numbers in a tensor stay bytes. `with_zeros` keeps those that are on the wire
    // although they mean the same as nothing.
    Opened(Tree& tree, const Item& item, bool unpack = true, bool with_zeros = false);
    Opened(const Opened&) = delete;
    Opened& operator=(const Opened&) = delete;
    ~Opened() { --tree_.open_levels_; }

    const TreeLevel& operator*() const { return level_; }
    const TreeLevel* operator->() const { return &level_; }

   private:
    Tree& tree_;
    TreeLevel& level_;
  };

  // Calls `visit` for each value at the end of a chain of names, such as metadata.name. A field without
  // presence that is absent is visited as its zero.
  void for_each_member(const Item& item, std::string_view names,
                       const std::function<void(const Item&)>& visit);

 private:
  const std::pair<const MessageType* const, TypeTraits>& find_known_traits(const MessageType& type);
  TreeLevel& fill(const Item& item, bool unpack, bool with_zeros);
  void fill_fields(TreeLevel& level, const Item& item, const Value& message, const Field* replaced);
  void fill_json(TreeLevel& level, const Item& item);

  Reader& reader_;
  std::unordered_map<const MessageType*, TypeTraits> traits_;
  std::array<const decltype(traits_)::value_type*, 64> recent_traits_ = {};  // spares most of the look-ups
  std::map<std::string, std::shared_ptr<const CompiledPath>, std::less<>> members_;
  std::vector<std::unique_ptr<TreeLevel>> levels_;
  size_t open_levels_ = 0;
};

// A field by any name that a path may give it: as declared, as in JSON, or its number.
const Field* find_field(const MessageType& type, std::string_view name);

// Likewise, or else the field that is passed on the way to it.
NamedField find_named_field(const MessageType& type, std::string_view name);

// The number that a step of a path spells, or 0.
uint32_t field_number_in(std::string_view name);

}  // namespace pbtool
