// Several paths followed at once down a Tree, one edge at a time, with no need of a schema.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "query/operand.h"
#include "query/path.h"
#include "query/tree.h"

namespace pbtool {

// How far each path has come. It is empty, and costs nothing, where no path can lead.
using Place = std::vector<uint32_t>;

class Patterns {
 public:
  // The `value` of an Any and the `raw` of a document only carry other data. A path such as **.value may be
  // meant for the fields of that name inside, and not for the carrier.
  enum class Carriers : bool { kMatchAnywhere, kMatchOnlyByFullPath };

  // Paths are numbered from 0 as they are added.
  void add(std::span<const Step> steps, Carriers carriers = Carriers::kMatchAnywhere);

  const Place& root() const { return root_; }

  Place enter_field(const Place& place, const Branch& branch) const;
  Place enter_field(const Place& place, std::string_view name) const;

  // Into an element of a list or a map. Without an index, a key or an item, only paths that do not ask for
  // one go on.
  Place enter_element(const Place& place, Tree& tree, std::optional<size_t> index, const Item* item) const;
  Place enter_entry(const Place& place, Tree& tree, const Branch& map, const Value* key,
                    const Item* item) const;

  // Whether elements of a list here differ in where they lead.
  bool picks_elements(const Place& place) const;

  // Calls `visit(number)` for each path that ends here. One that ends at a list also ends at its elements.
  template <typename Visit>
  void for_each_end(const Place& place, Visit visit) const {
    for (const uint32_t position : place) {
      if (atoms_[position].kind == Atom::kEnd) visit(atoms_[position].number);
    }
  }

 private:
  struct Atom {
    enum Kind : uint8_t { kName, kAnyDepth, kEvery, kLiteral, kMatching, kEnd };

    Kind kind;
    std::string name = {};  // of a field, or the members that kMatching looks at
    uint32_t number = 0;    // that the name spells or, for kEnd, of the path
    Operand operand{{}};
    bool is_quoted = false;
    bool skips_carriers = false;
  };

  template <typename Advance>
  Place advanced(const Place& place, Advance advance) const;
  void reach(Place& place, uint32_t position) const;

  std::vector<Atom> atoms_;
  Place root_;
  uint32_t count_ = 0;
};

// Whether the item has a member, named as in [metadata.name="x"], that equals the operand.
bool has_member(Tree& tree, const Item& item, std::string_view names, const Operand& operand);

inline Place joined(Place first, const Place& second) {
  for (const uint32_t position : second) {
    if (std::find(first.begin(), first.end(), position) == first.end()) first.push_back(position);
  }
  return first;
}

}  // namespace pbtool
