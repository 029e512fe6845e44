// What paths are compiled into, and the rules by which they go along one edge of a Tree. Several paths can be
// followed at once, as diff does with its rules.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "query/path.h"
#include "query/predicate.h"
#include "query/tree.h"

namespace pbtool {

class CompiledPath;

// The path node[0].** has the atoms kName, kLiteral, kAnyDepth and kEnd.
struct PathAtom {
  enum Kind : uint8_t { kName, kAnyDepth, kEvery, kLiteral, kMatching, kEnd };

  Kind kind;
  std::string name = {};
  uint32_t number = 0;  // that the name spells or, for kEnd, of the path in its set
  Operand operand{{}};
  std::shared_ptr<const CompiledPath> member = nullptr;  // what kMatching tests
  std::shared_ptr<const Predicate> predicate = nullptr;
  bool skips_carriers = false;
  bool follows_any_depth = false;  // so it finds what lies further down without passing a field

  // What the name means in each of the types that it was fitted to, in order of the types' addresses.
  std::vector<std::pair<const MessageType*, const Field*>> fields = {};

  bool is_subscript() const { return kind == kEvery || kind == kLiteral || kind == kMatching; }
  NamedField step_in(const MessageType& type) const;
  const Field* field_in(const MessageType& type) const { return step_in(type).field; }

  // Where no type was known in advance, labels.app can only mean a key if the map's values have no such
  // field.
  bool is_key_in(const Field& map) const {
    if (kind != kName || follows_any_depth || map.map_key().domain != Domain::kString) return false;
    const MessageType* values = map.map_value().message;
    return values == nullptr
               ? map.map_value().domain == Domain::kString
               : fields.empty() && number == 0 && !is_document(*values) && field_in(*values) == nullptr;
  }

  // In an Any, a name in brackets stands for the message of that type.
  bool is_packed_type_in(const MessageType& type) const {
    return type.well_known == WellKnown::kAny && name.starts_with('[');
  }
  std::string_view packed_type() const { return std::string_view(name).substr(1, name.size() - 2); }

  // Whether a subscript takes this element. In a list there is no `key_field`, and the key is the index. A
  // key or an item that is not given fits no subscript that asks for it.
  bool picks(Tree& tree, const Field* key_field, const Value* key, const Item* item) const;
};

// The positions of the atoms that come next. It is empty where no path can lead. A string holds the usual one
// to three of them without allocating, which a vector cannot.
using PathState = std::u32string;

class PathSet {
 public:
  // The `value` of an Any and the `raw` of a document only carry other data. A path such as **.value may be
  // meant for the fields of that name inside, and not for the carrier.
  enum class Carriers : bool { kMatchAnywhere, kMatchOnlyByFullPath };

  // Paths are numbered from 0 as they are added. Any kEnd among the atoms is left out.
  void add(std::span<const PathAtom> atoms, Carriers carriers = Carriers::kMatchAnywhere);

  std::span<const PathAtom> atoms() const { return atoms_; }
  const PathState& root() const { return root_; }
  PathState state_at(uint32_t position) const;

  PathState enter_field(const PathState& state, const Branch& branch) const;
  PathState enter_field(const PathState& state, std::string_view name) const;
  PathState enter_element(const PathState& state, Tree& tree, std::optional<size_t> index,
                          const Item* item) const;
  PathState enter_entry(const PathState& state, Tree& tree, const Branch& map, const Value* key,
                        const Item* item) const;

  // Whether elements of a list here differ in where they lead.
  bool picks_elements(const PathState& state) const;

  // Calls `visit(number)` for each path that ends here. One that ends at a list also ends at its elements.
  template <typename Visit>
  void for_each_end(const PathState& state, Visit visit) const {
    for (const uint32_t position : state) {
      if (atoms_[position].kind == PathAtom::kEnd) visit(atoms_[position].number);
    }
  }

 private:
  template <typename Advance>
  PathState advanced(const PathState& state, Advance advance) const;
  void reach(PathState& state, uint32_t position) const;

  std::vector<PathAtom> atoms_;
  PathState root_;
  uint32_t count_ = 0;
};

inline PathState joined(PathState first, const PathState& second) {
  for (const uint32_t position : second) {
    if (std::find(first.begin(), first.end(), position) == first.end()) first.push_back(position);
  }
  return first;
}

}  // namespace pbtool
