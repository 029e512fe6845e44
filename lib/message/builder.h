// Turns values, given in any order, into canonical wire bytes. Presence, packing, and the checks for a field
// or oneof given twice live here, for every parser.
//
// Values are appended as they come. A level that turns out to be out of order is put right when it closes.
// Errors carry no place: the parser adds its position, and path().
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "message/canonical.h"
#include "message/field_sorter.h"
#include "wire/writer.h"

namespace pbtool {

// A test that messages of one type must pass as they are built. It throws if they do not.
struct MessageCheck {
  std::string_view type;
  void (*check)(Reader& reader, const MessageView& message);
};
class MessageBuilder {
 public:
  enum class RepeatedKeys : bool { kLastWins, kRefuse };

  // `place` gives a warning its position in the input.
  MessageBuilder(const Schema& schema, Limits limits, RepeatedKeys repeated_keys, Warnings& warnings,
                 std::function<void(Diagnostic&)> place);

  // From now on zeros are written too, and levels stay in the order given. The bytes are then not canonical.
  void keep_as_given(bool wanted) { as_given_ = wanted; }

  void apply_checks(std::span<const MessageCheck> checks) { checks_ = checks; }
  void start(const MessageType& type);

  // The bytes are valid until the next start().
  std::string_view finish();

  // Says which field of the open message the next values are for. Throws if a singular field, or another
  // member of its oneof, was given before.
  void select(const Field& field) {
    OpenMessage& message = open_.back();
    if (message.packed != nullptr && message.packed != &field) close_packed(message);
    message.field = &field;
    if (mark(message, field.index)) {
      if (!field.repeated) fail_given_twice();
      if (field.number != message.last_number) message.needs_rewrite = true;
    }
    if (field.oneof != Field::kNoOneof && mark(message, message.type->fields.size() + field.oneof))
      fail_oneof();
    if (field.number < message.last_number) message.disordered = true;
    message.last_number = field.number;
  }

  // Says that what comes next belongs to no field yet, which keeps path() true.
  void deselect() { open_.back().field = nullptr; }

  bool was_selected(const Field& field) const { return is_marked(open_.back(), field.index); }

  // Each adds one value to the selected field. `bits` are as in Value.
  void add_number(uint64_t bits) {
    OpenMessage& message = open_.back();
    const Field& field = *message.field;
    if (field.packed) {
      if (message.packed == nullptr) open_packed(message);
      append_scalar(out_, field.wire_type, to_wire(field.kind, bits));
    } else if (bits != 0 || !field.implicit || as_given_) {
      append_scalar_field(out_, field.number, field.wire_type, to_wire(field.kind, bits));
    }
  }
  void add_bytes(std::string_view bytes) {
    const Field& field = *open_.back().field;
    if (!bytes.empty() || !field.implicit || as_given_) append_bytes_field(out_, field.number, bytes);
  }

  // Opens a message as the selected field's value: of its own type or, for a bytes field, of `type`.
  void open() { open(*open_.back().field->message); }
  void open(const MessageType& type);
  void close();

  // Gives the selected field no value after all. A map entry that so lacks its value is left out whole.
  void skip_value() { open_.back().spoiled = open_.back().type->is_map_entry; }

  // Adds well-formed fields that were given by number.
  void add_wire_fields(std::string_view fields);

  // For a parser that writes all the fields of the open message by itself, in their canonical form. It has to
  // pass each message inside them to check().
  char* room_for_fields(size_t size) { return out_.reserve(size); }
  void take_fields(char* end) { out_.commit(end); }
  FieldSorter& sorter() { return sorter_; }
  [[gnu::always_inline]] void check(const MessageType& type, std::string_view message) {
    for (const MessageCheck& each : checks_) {
      if (type.full_name.size() == each.type.size()) run_check(each, type, message);
    }
  }

  // For sharing a list among threads. Each builds a message with nothing but some of the elements, and
  // another builder adds those to its selected field. That is right only while no part awaits the check at
  // finish().
  std::string_view first_elements() const {
    const OpenMessage& root = open_[0];
    return out_.view().substr(root.packed != nullptr ? root.packed_start : 0);
  }
  bool is_checked() const { return !has_unchecked_bytes_; }
  void add_elements(std::string_view elements);

  // Of the open message so far.
  size_t open_size() const { return out_.size() - open_.back().start; }

  const Schema& schema() const { return reader_.schema(); }
  const MessageType& type() const { return *open_.back().type; }
  const Limits& limits() const { return reader_.limits(); }
  uint32_t depth_left() const { return limits().max_depth + 1 - static_cast<uint32_t>(open_.size()); }
  const MessageType* packed_type(std::string_view url) { return reader_.packed_type(url); }

  // Of the value that is being given.
  std::string path() const;

  void warn(const Subject& subject, std::string cause);

 private:
  struct OpenMessage {
    const MessageType* type;
    size_t tag_at;  // where the field that holds this message starts
    size_t start;   // where its payload starts
    size_t room;    // for its length, before that
    size_t marks;   // its first word in marks_: a bit for each field, then one for each oneof
    const Field* field;
    uint32_t last_number;
    bool disordered;
    bool needs_rewrite;  // since sorting its fields is not enough
    bool spoiled;
    bool holds_message;  // an Any whose value was given as a message

    const Field* packed;  // the field whose packed run is open; only then are the next two set
    size_t packed_tag_at;
    size_t packed_start;

    const Field*
        keyed;  // the map that got the last entry; only then are the next two set, to that entry's key
    size_t key_at;
    uint64_t key_bits;
  };

  bool is_marked(const OpenMessage& message, size_t bit) const {
    return (marks_[message.marks + bit / 64] >> (bit % 64) & 1) != 0;
  }

  // Returns whether it was marked already.
  bool mark(const OpenMessage& message, size_t bit) {
    const bool before = is_marked(message, bit);
    marks_[message.marks + bit / 64] |= uint64_t{1} << (bit % 64);
    return before;
  }

  void push(const MessageType& type, size_t tag_at);
  void pop();
  void widen_lengths();
  void complete(OpenMessage& message);
  void open_packed(OpenMessage& message);
  void close_packed(OpenMessage& message);
  void note_entry(OpenMessage& parent, std::string_view entry);
  void run_check(const MessageCheck& check, const MessageType& type, std::string_view message);
  void rewrite(const OpenMessage& message, Reach reach);
  void report_repeated_keys(const MessageView& view);
  size_t element_index(size_t depth) const;
  [[noreturn]] void fail_given_twice() const;
  [[noreturn]] void fail_oneof() const;

  RepeatedKeys repeated_keys_;
  Warnings& warnings_;
  std::function<void(Diagnostic&)> place_;
  Reader reader_;
  Buffer out_;
  Buffer scratch_;
  FieldSorter sorter_;
  Stack<OpenMessage> open_;
  Stack<uint64_t> marks_;
  std::span<const MessageCheck> checks_;
  bool as_given_ = false;
  bool has_unchecked_bytes_ = false;  // given by number, or as an Any's value
};

}  // namespace pbtool
