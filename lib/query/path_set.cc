#include "query/path_set.h"

#include "query/compiled_path.h"
#include "schema/name.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

// What an edge does to one position.
enum class Move : uint8_t { kDrop, kStay, kAdvance };

bool is_carrier(const Field& field) {
  return field.owner->well_known == WellKnown::kAny ? field.index == kAnyValue : is_document(*field.owner);
}

Move advance_if(bool fits) { return fits ? Move::kAdvance : Move::kDrop; }

}  // namespace

// A type that is met only at run time, as in an Any, was not fitted.
NamedField PathAtom::step_in(const MessageType& type) const {
  if (kind != kName) return {};
  const auto found = std::partition_point(fields.begin(), fields.end(),
                                          [&](const auto& each) { return std::less()(each.first, &type); });
  if (found != fields.end() && found->first == &type) return {found->second};
  const NamedField named = find_named_field(type, name);
  return named.is_passed && follows_any_depth ? NamedField() : named;
}

bool PathAtom::picks(Tree& tree, const Field* key_field, const Value* key, const Item* item) const {
  if (kind == kLiteral)
    return key != nullptr && std::is_eq(key_field != nullptr ? operand.compare(*key_field, *key)
                                                             : operand.compare_integer({key->bits}));
  bool is_picked = kind == kEvery;
  if (kind == kMatching && item != nullptr) {
    member->find(tree, *item, [&](const Item& found) {
      is_picked = is_picked || predicate->passes(tree.reader(), *found.field, found.value());
    });
  }
  return is_picked;
}

void PathSet::add(std::span<const PathAtom> atoms, Carriers carriers) {
  const auto first = static_cast<uint32_t>(atoms_.size());
  std::copy_if(atoms.begin(), atoms.end(), std::back_inserter(atoms_),
               [](const PathAtom& atom) { return atom.kind != PathAtom::kEnd; });
  size_t last = atoms_.size();
  while (last > first && atoms_[--last].is_subscript()) {
  }
  if (last > first && atoms_[last - 1].kind == PathAtom::kAnyDepth)
    atoms_[last].skips_carriers = carriers == Carriers::kMatchOnlyByFullPath;
  atoms_.push_back({.kind = PathAtom::kEnd, .number = count_++});
  reach(root_, first);
}

PathState PathSet::state_at(uint32_t position) const {
  PathState state;
  reach(state, position);
  return state;
}

void PathSet::reach(PathState& state, uint32_t position) const {
  if (std::find(state.begin(), state.end(), position) != state.end()) return;
  state.push_back(position);
  if (atoms_[position].kind == PathAtom::kAnyDepth) reach(state, position + 1);
}

template <typename Advance>
PathState PathSet::advanced(const PathState& state, Advance advance) const {
  PathState next;
  for (const uint32_t position : state) {
    const PathAtom& atom = atoms_[position];
    const Move move = atom.kind == PathAtom::kAnyDepth ? Move::kStay : advance(atom);
    if (move != Move::kDrop) reach(next, move == Move::kStay ? position : position + 1);
  }
  return next;
}

PathState PathSet::enter_field(const PathState& state, const Branch& branch) const {
  if (branch.number == 0) return state;
  return advanced(state, [&](const PathAtom& atom) {
    const Field* field = branch.field;
    if (atom.kind != PathAtom::kName) return Move::kDrop;
    if (field == nullptr) return advance_if(atom.number == branch.number);
    if (branch.packed != nullptr && atom.is_packed_type_in(*field->owner))
      return advance_if(has_suffix(branch.packed->full_name, atom.packed_type()));
    const NamedField named = atom.step_in(*field->owner);
    if (named.field == field && named.is_passed) return Move::kStay;
    return advance_if(named.field == field && !(atom.skips_carriers && is_carrier(*field)));
  });
}

PathState PathSet::enter_field(const PathState& state, std::string_view name) const {
  return advanced(state, [&](const PathAtom& atom) {
    return advance_if(atom.kind == PathAtom::kName && atom.name == name);
  });
}

// A key in quotes is for a map further down.
PathState PathSet::enter_element(const PathState& state, Tree& tree, std::optional<size_t> index,
                                 const Item* item) const {
  const Value key = {"", index.value_or(0)};
  return advanced(state, [&](const PathAtom& atom) {
    if (!atom.is_subscript() || (atom.kind == PathAtom::kLiteral && atom.operand.literal().quoted))
      return Move::kStay;
    return advance_if(atom.picks(tree, nullptr, index ? &key : nullptr, item));
  });
}

// In JSON a key is also a name. In a map, a name means a field of every value.
PathState PathSet::enter_entry(const PathState& state, Tree& tree, const Branch& map, const Value* key,
                               const Item* item) const {
  return advanced(state, [&](const PathAtom& atom) {
    if (atom.is_subscript()) return advance_if(atom.picks(tree, &map.key_field(), key, item));
    if (map.field != nullptr && (map.is_leftover || !atom.is_key_in(*map.field))) return Move::kStay;
    return advance_if(atom.kind == PathAtom::kName && key != nullptr && atom.name == key->bytes());
  });
}

bool PathSet::picks_elements(const PathState& state) const {
  return std::any_of(state.begin(), state.end(), [this](uint32_t position) {
    return atoms_[position].kind == PathAtom::kLiteral || atoms_[position].kind == PathAtom::kMatching;
  });
}

}  // namespace pbtool
