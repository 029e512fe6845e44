// One step of an edit, such as --set a.b=1, fitted to a message type. Several --keeps are one step.
#pragma once

#include "edit/field_parser.h"
#include "pbtool/options.h"
#include "query/compiled_path.h"

namespace pbtool {

// As it is typed, such as: --set a.b=1
std::string option_text(const Edit& edit);

// Throws for an edit that is invalid whatever the type.
void check_syntax(const Edit& edit);

// How much of what is missing on its way a path creates.
enum class Creation : uint8_t { kNothing, kLastStep, kAll };

// How far a walk has come along the paths. Where anything may be created, the state has only one position.
struct EditPlace {
  PathState state;
  Creation creation = Creation::kNothing;
};

class Operation {
 public:
  Operation(Edit::Kind kind, FieldParser& parser);

  // `index` is that of the edit. Throws if its path fits no field, or none that the operation is for.
  void add_path(const Edit& edit, size_t index, const RecordType& type, const EmbeddedTypes& embedded_types);
  // For --keep: a name at the top that stays although no edit asks for it.
  void add_name(std::string_view name);
  // Throws if the value fits none of the fields that the path can end at.
  void require_value_fit(const Schema& schema, const EmbeddedTypes& embedded_types);

  Edit::Kind kind() const { return kind_; }
  const PathSet& paths() const { return paths_; }
  EditPlace start() const { return {paths_.root(), creation_}; }

  // `field` is nullptr for one that is unknown, and in JSON.
  bool has_arrived(const PathState& state, const Field* field) const;
  // Whether some path has come here without `**`.
  bool is_exact(const PathState& state) const;
  template <typename Test>
  bool has_next(const PathState& state, Test test) const {
    return std::any_of(state.begin(), state.end(),
                       [&](uint32_t position) { return test(paths_.atoms()[position]); });
  }
  // Whether the path ends at the message in an Any, as extra.[pkg.Type] does.
  bool ends_at_packed_type(const MessageType& type) const;
  // Of the first path that has come here. Where something may be created, there is no other.
  const PathAtom& next_atom(const EditPlace& place) const { return paths_.atoms()[place.state[0]]; }
  // The place inside an element. `is_named` says that the path stands for this one alone.
  static EditPlace inside(const EditPlace& outer, PathState state, bool is_named) {
    return {std::move(state), is_named ? outer.creation : std::min(outer.creation, Creation::kLastStep)};
  }

  void note_match(const PathState& state);
  uint64_t match_count() const { return match_count_; }
  // The indexes of the edits that have matched something.
  std::vector<size_t> matched_edits() const;

  // VALUE as wire bytes, and as JSON. Each throws if it does not fit.
  const std::string& value_for(const ValueTarget& target);
  const std::string& value_for_number(uint32_t number);
  const std::string& json_value(const Limits& limits);
  std::string new_json_key() const { return string_in_value(value_); }
  // The key in the path's next subscript, as a field of an entry.
  std::string key_for(const Field& map, const EditPlace& place) const;

  [[noreturn]] void refuse(const std::string& cause, std::string remedy = {}) const;
  const std::string& text() const { return text_; }

 private:
  std::vector<const Field*> last_fields() const;
  void add_atoms(std::span<const PathAtom> atoms, size_t index);
  void require_kind_fit(const CompiledPath& path) const;

  static constexpr size_t kNoEdit = SIZE_MAX;
  struct PathUse {
    size_t edit;
    bool has_matched = false;
  };

  Edit::Kind kind_;
  FieldParser& parser_;
  std::string text_;
  std::string path_text_;
  std::string value_;
  PathSet paths_;
  std::vector<PathUse> uses_;
  std::vector<bool> is_exact_;  // by position
  Creation creation_ = Creation::kNothing;
  bool leaves_schema_ = false;
  uint64_t match_count_ = 0;
  std::map<ValueTarget, std::string> values_;
  std::map<uint32_t, std::string> numbered_values_;
  std::optional<std::string> json_value_;
};

// The type that bytes in this field are known to hold, wherever they are, or nullptr.
const MessageType* only_embedded_type(const EmbeddedTypes& embedded_types, const Field& field);

}  // namespace pbtool
