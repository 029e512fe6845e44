// Follows an operation's paths through the wire bytes of a valid message, and finds the splices that carry it
// out.
//
// It goes by every occurrence of a field, and not only by those that count. So what is removed or replaced
// leaves no overwritten value behind, which could come back or give a secret away.
#pragma once

#include "edit/operation.h"
#include "edit/wire_level.h"

namespace pbtool {

class WireWalk {
 public:
  // The tree's reader has been started on the message, and knows its embedded types.
  WireWalk(Operation& operation, Tree& tree, Warnings& warnings)
      : operation_(operation),
        paths_(operation.paths()),
        tree_(tree),
        reader_(tree.reader()),
        warnings_(warnings) {}

  Splices run(const MessageType& type, const Value& message);

  // Whether a required field may be missing afterwards.
  bool has_touched_required() const { return has_touched_required_; }

 private:
  struct Level {
    Level(Reader& reader, const MessageType& type, const Value& message)
        : view(reader, type, message, MessageView::kInPassing), wire(type, message) {}
    MessageView view;
    WireLevel wire;
  };

  // One field of a level, which may be absent.
  struct Slot {
    const Level& level;
    uint32_t number;
    const Field* field;  // nullptr if it is unknown
    Occurrences occurrences;
    const MessageType* packed = nullptr;  // if it is the value of an Any
  };

  // Each of these returns whether --keep lets the thing stay.
  bool enter(const MessageType& type, const Value& message, const EditPlace& place);
  bool visit_level(const Level& level, const EditPlace& place);
  bool visit_any(const Level& level, const EditPlace& place);
  bool visit_document(const Level& level, const EditPlace& place);
  bool visit_number(const Slot& slot, const EditPlace& outer);
  bool visit_field(const Slot& slot, const EditPlace& place);
  bool visit_single(const Slot& slot, const EditPlace& place);
  bool visit_list(const Slot& slot, const EditPlace& place);
  bool visit_element(const Slot& slot, const Element& element, const EditPlace& place);
  bool visit_map(const Slot& slot, const EditPlace& place);
  bool visit_entries(const Slot& slot, const WireMap& map, const KeyedEntries& entries,
                     const EditPlace& place);
  bool visit_entry(const Field& map, const Value& entry, const EditPlace& place);
  bool act_on_field(const Slot& slot, const EditPlace& place);

  void set_field(const Slot& slot);
  bool set_elements(const Slot& slot, std::string_view fields);
  void append_to(const Slot& slot);
  void rename(const Field& field, const WireMap& map, const KeyedEntries& entries);
  void create_entry(const Slot& slot, const WireMap& map, const EditPlace& place);
  void create_message(const Slot& slot, const MessageType& type, const EditPlace& place);
  template <typename Fill>
  std::optional<std::string> created(Fill fill);

  std::span<const KeyedEntries> entries_in_reach(const Field& field, const WireMap& map,
                                                 const EditPlace& place) const;
  const std::string& value_for(const Slot& slot, bool is_whole_list);
  void put(const Slot& slot, std::string_view fields, bool is_zero = false);
  void remove(Occurrences occurrences);
  void remove_field(const Slot& slot);
  std::vector<Occurrence> cleared_members(const Slot& slot) const;
  bool is(Edit::Kind kind) const { return operation_.kind() == kind; }
  void warn(const Subject& subject, const Value& at, std::string cause, std::string remedy);

  Operation& operation_;
  const PathSet& paths_;
  Tree& tree_;
  Reader& reader_;
  Warnings& warnings_;
  Splices splices_;
  bool has_renamed_ = false;  // in the map that is being visited
  bool has_touched_required_ = false;
};

}  // namespace pbtool
