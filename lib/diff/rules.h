// What counts as a difference: the options of diff and check, fitted to one message type.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "pbtool/options.h"
#include "query/expansion.h"
#include "query/path_set.h"

namespace re2 {
class RE2;
}

namespace pbtool {

class Rules {
 public:
  // An option whose path fits no field of `root` is left out, and noted in misfits(). Other faults are
  // thrown.
  Rules(const CompareOptions& settings, const MessageType& root, const Schema& schema,
        const JsonShape* shape = nullptr);

  struct Misfit {
    std::string option;  // as it was given
    Error error;
    size_t kind;
    std::string text;
  };

  // Where the records' types differ: gives the options among the misfits another chance, with this one.
  void fit_to(const MessageType& type, const Schema& schema, const JsonShape* shape);
  const std::vector<Misfit>& misfits() const { return misfits_; }

  const PathSet& paths() const { return paths_; }
  const EmbeddedTypes& embedded_types() const { return embedded_types_; }

  bool is_ignored(const PathState& place) const {
    return !place.empty() && find(place, Rule::kIgnore) != nullptr;
  }
  bool is_unordered(const PathState& place) const { return find(place, Rule::kUnordered) != nullptr; }

  // The members that tell the elements of the list here apart. Empty if --key names none.
  std::span<const std::string> key_at(const PathState& place) const;

  // What the item holds, as far as the rules let it be seen.
  Item look_inside(Tree& tree, const Item& item, const PathState& place) const;
  bool unpacks(Tree& tree, const Item& item, const PathState& place) const;

  // What a message stands for, if only that counts, as in a quantity that may be spelled 1Ki or 1024.
  std::optional<Amount> amount_of(Tree& tree, const Item& item, const PathState& place) const;

  bool ignores_attribute(std::string_view path) const { return ignored_attributes_.contains(path); }
  bool is_partial() const { return partial_; }
  bool has_tolerance() const { return abs_tol_ > 0 || rel_tol_ > 0; }
  bool is_close(double left, double right) const;

  // A string, or bytes that are text, without what --scrub matches. The result may lie in `scratch`.
  std::string_view scrubbed(std::string_view text, std::string& scratch) const;
  bool scrubs() const { return !scrubs_.empty(); }

 private:
  struct Rule {
    enum Kind : uint8_t { kIgnore, kUnordered, kKey, kAs };

    Kind kind;
    std::vector<std::string> members = {};
    const MessageType* type = nullptr;
  };

  void add(Rule::Kind kind, const std::string& text, const MessageType& root, const Schema& schema,
           const JsonShape* shape);
  static void require_list(const Rule& rule, const std::vector<const Field*>& ends, const std::string& path);
  const Rule* find(const PathState& place, Rule::Kind kind) const;

  PathSet paths_;
  std::vector<Rule> rules_;  // one for each pattern
  std::vector<Misfit> misfits_;
  std::set<std::string, std::less<>> ignored_attributes_;
  EmbeddedTypes embedded_types_;
  std::vector<std::shared_ptr<const re2::RE2>> scrubs_;
  double abs_tol_;
  double rel_tol_;
  bool partial_;
};

}  // namespace pbtool
