#include "query/patterns.h"

#include "schema/well_known.h"

#include <algorithm>

namespace pbtool {
namespace {

// What an edge does to one position.
enum class Move : uint8_t { kDrop, kStay, kAdvance };

bool is_carrier(const Field& field) {
  return field.owner->well_known == WellKnown::kAny ? field.index == kAnyValue : is_document(*field.owner);
}
Move advance_if(bool fits) { return fits ? Move::kAdvance : Move::kDrop; }

}  // namespace

void Patterns::add(std::span<const Step> steps, Carriers carriers) {
  const auto first = static_cast<uint32_t>(atoms_.size());
  for (const Step& step : steps) {
    if (!step.name.empty())
      atoms_.push_back(
          {step.is_any_depth() ? Atom::kAnyDepth : Atom::kName, step.name, field_number_in(step.name)});
    if (&step != steps.data() && (&step - 1)->is_any_depth() && &step == &steps.back())
      atoms_.back().skips_carriers = carriers == Carriers::kMatchOnlyByFullPath;
    if (step.subscript != Step::Subscript::kAll) {
      atoms_.push_back(
          {.kind = step.subscript == Step::Subscript::kLiteral ? Atom::kLiteral : Atom::kMatching,
           .name = step.member,
           .operand = Operand(step.literal),
           .is_quoted = step.literal.quoted});
    } else if (step.has_brackets) {
      atoms_.push_back({Atom::kEvery});
    }
  }
  atoms_.push_back({.kind = Atom::kEnd, .number = count_++});
  reach(root_, first);
}

void Patterns::reach(Place& place, uint32_t position) const {
  if (std::find(place.begin(), place.end(), position) != place.end()) return;
  place.push_back(position);
  if (atoms_[position].kind == Atom::kAnyDepth) reach(place, position + 1);
}

template <typename Advance>
Place Patterns::advanced(const Place& place, Advance advance) const {
  Place next;
  for (const uint32_t position : place) {
    const Atom& atom = atoms_[position];
    const Move move = atom.kind == Atom::kAnyDepth ? Move::kStay : advance(atom);
    if (move != Move::kDrop) reach(next, move == Move::kStay ? position : position + 1);
  }
  return next;
}

Place Patterns::enter_field(const Place& place, const Branch& branch) const {
  if (branch.number == 0) return place;
  return advanced(place, [&](const Atom& atom) {
    if (atom.kind != Atom::kName) return Move::kDrop;
    const std::string_view name = atom.name;
    if (branch.packed != nullptr && name.starts_with('['))
      return advance_if(has_suffix(branch.packed->full_name, name.substr(1, name.size() - 2)));
    const Field* field = branch.field;
    if (atom.skips_carriers && field != nullptr && is_carrier(*field)) return Move::kDrop;
    return advance_if(atom.number == branch.number ||
                      (field != nullptr &&
                       (name == field->name || name == field->json_name || name == field->text_name.view())));
  });
}

Place Patterns::enter_field(const Place& place, std::string_view name) const {
  return advanced(
      place, [&](const Atom& atom) { return advance_if(atom.kind == Atom::kName && atom.name == name); });
}

Place Patterns::enter_element(const Place& place, Tree& tree, std::optional<size_t> index,
                              const Item* item) const {
  return advanced(place, [&](const Atom& atom) {
    switch (atom.kind) {
      case Atom::kEvery: return Move::kAdvance;
      case Atom::kLiteral:
        if (atom.is_quoted) return Move::kStay;
        return advance_if(index && std::is_eq(atom.operand.compare_integer({*index})));
      case Atom::kMatching:
        return advance_if(item != nullptr && has_member(tree, *item, atom.name, atom.operand));
      default: return Move::kStay;
    }
  });
}

// In JSON a key is also a name. In a map, a name means a field of every value.
Place Patterns::enter_entry(const Place& place, Tree& tree, const Branch& map, const Value* key,
                            const Item* item) const {
  const bool is_json = map.field == nullptr;
  return advanced(place, [&](const Atom& atom) {
    switch (atom.kind) {
      case Atom::kEvery: return Move::kAdvance;
      case Atom::kLiteral:
        return advance_if(key != nullptr && std::is_eq(atom.operand.compare(map.key_field(), *key)));
      case Atom::kMatching:
        return advance_if(item != nullptr && has_member(tree, *item, atom.name, atom.operand));
      case Atom::kName:
        return is_json ? advance_if(key != nullptr && atom.name == key->bytes()) : Move::kStay;
      default: return is_json ? Move::kDrop : Move::kStay;
    }
  });
}

bool Patterns::picks_elements(const Place& place) const {
  return std::any_of(place.begin(), place.end(), [this](uint32_t position) {
    return atoms_[position].kind == Atom::kLiteral || atoms_[position].kind == Atom::kMatching;
  });
}

bool has_member(Tree& tree, const Item& item, std::string_view names, const Operand& operand) {
  bool found = false;
  tree.for_each_member(item, names, [&](const Item& member) {
    found = found || std::is_eq(operand.compare(*member.field, member.value()));
  });
  return found;
}

}  // namespace pbtool
