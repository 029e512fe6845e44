// One level of a message as protobuf means it, read in place: fields in order of number, with the last value
// winning, messages merged, oneofs settled, packed and unpacked elements joined, and map keys unique and
// sorted. These rules live here and nowhere else.
//
// Opening a view checks its own level; nested messages are checked when they are opened. Views must be closed
// in the reverse order of opening, and what they hand out is valid while they are open.
#pragma once

#include <span>

#include "base/utf8.h"
#include "message/reader.h"

namespace pbtool {

class MessageView;

// A field that is present. A repeated one has at least one element.
class FieldView {
 public:
  const Field& field() const { return *runs_.front().field; }

  // Of a singular field.
  const Value& value() const { return runs_.front().value; }

  // Calls `visit(const Value&)` for each element of a list, or for the one value of a singular field.
  template <typename Visit>
  void for_each(Visit visit) const;

  // Calls `visit(const Value& key, const Value& value)` for each entry of a map, in order of key.
  template <typename Visit>
  void for_each_entry(Visit visit) const;

  // Calls `visit(const Value& key, std::string_view entry)` with the payload of each entry of a map that
  // counts.
  template <typename Visit>
  void for_each_entry_payload(Visit visit) const;

  // Throws if a packed run ends inside an element. Opening the view does not look into the runs.
  void check_packed() const;

  // So that the output for a piece stays in a core's cache.
  static constexpr ptrdiff_t kPieceSize = ptrdiff_t{16} << 10;

  // Whether the list makes many pieces of full size.
  bool is_long() const {
    const ptrdiff_t first = runs_.front().end - runs_.front().begin;
    return first >= kPieceSize && first * static_cast<ptrdiff_t>(runs_.size()) >= 64 * kPieceSize;
  }

  // Some neighbouring elements of a list: whole fields or, if `is_packed`, part of one packed run.
  struct Piece {
    std::string_view bytes;
    bool is_packed = false;
    std::span<const Reader::MapItem> entries = {};  // in place of the bytes, for a map that is out of order
    size_t size = bytes.size();
  };

  // The whole list or map, in pieces. Not for a closed enum.
  std::vector<Piece> pieces() const;

  // As for_each(), on any thread.
  template <typename Visit>
  void for_each_in(const Piece& piece, Visit visit) const;

  // As for_each_entry(), with the reader of any thread.
  template <typename Visit>
  void for_each_entry_in(const Piece& piece, Reader& reader, Visit visit) const;

  // A key that more than one entry of this map has, if there is one.
  std::optional<Value> repeated_key() const;

 private:
  friend class MessageView;
  FieldView(const Reader::Scope& scope, std::span<const Reader::Run> runs) : scope_(scope), runs_(runs) {}

  template <typename Visit>
  void for_each_occurrence(Visit visit) const;

  bool entries_are_plain_and_sorted() const;
  void sort_entries() const;
  std::vector<Piece> pieces_of_sorted_entries() const;

  // The entry is known to be well-formed.
  static Value entry_of(const Reader::MapItem& item) {
    uint64_t size = 0;
    const char* length = item.field;
    while (static_cast<signed char>(*length++) < 0) {
    }
    const char* payload = length;
    while (static_cast<signed char>(*payload++) < 0) {
    }
    read_varint(length, payload, size);
    return {payload, size};
  }
  [[noreturn]] void fail_packed(const WireField& wire) const;

  const Reader::Scope& scope_;
  std::span<const Reader::Run> runs_;
};

class MessageView {
 public:
  // A message opened in passing is on the way to something else. Its unknown fields were not asked for,
  // so they are not reported as lost.
  enum Purpose : bool { kForItself, kInPassing };

  MessageView(Reader& reader, const MessageType& type, const Value& message, Purpose purpose = kForItself);

  class Iterator {
   public:
    FieldView operator*() const { return {*scope_, {at_, stop_}}; }
    bool operator!=(const Iterator& other) const { return at_ != other.at_; }
    void operator++() { take(stop_); }

   private:
    friend class MessageView;
    Iterator(const Reader::Scope& scope, const Reader::Run* at, const Reader::Run* end)
        : scope_(&scope), end_(end) {
      take(at);
    }
    void take(const Reader::Run* at) {
      at_ = stop_ = at;
      if (at == end_) return;
      for (++stop_; stop_ != end_ && stop_->field == at->field;) ++stop_;
    }

    const Reader::Scope* scope_;
    const Reader::Run* at_ = nullptr;
    const Reader::Run* stop_ = nullptr;
    const Reader::Run* end_;
  };

  Iterator begin() const { return {scope_, runs().begin(), runs().end()}; }
  Iterator end() const { return {scope_, runs().end(), runs().end()}; }
  bool empty() const { return runs().empty(); }
  const MessageType& type() const { return *scope_.level().type; }

  std::optional<FieldView> find(const Field& field) const;

  // The value of the singular field at this index of the type, or its zero.
  Value value_at(size_t field_index) const;

  bool has_unknown() const { return !scope_.level().unknown.empty(); }

  // Calls `visit(std::string_view)` with the unknown fields as wire bytes, some at a time, in their order.
  template <typename Visit>
  void for_each_unknown(Visit visit) const {
    for (const Reader::UnknownRun& run : scope_.level().unknown) {
      char field[2 * kLongestVarint];
      if (run.number == 0) {
        visit(run.bytes);
      } else {
        char* value = write_varint(field, make_tag(run.number, WireType::kVarint));
        visit(std::string_view(field, write_varint(value, run.value)));
      }
    }
  }

 private:
  const Stack<Reader::Run>& runs() const { return scope_.level().runs; }

  Reader::Scope scope_;
};

// Opens a message and all that it holds, and so checks all of it.
void open_all(Reader& reader, const MessageType& type, const Value& message);

// The same without warnings, for values that are not shown.
void validate(Reader& reader, const MessageType& type, const Value& message);

// As a test. Only a limit is still an error.
bool is_valid(Reader& reader, const MessageType& type, const Value& message);

// The type of the message in an Any, if it is known and the bytes are valid for it.
const MessageType* readable_packed_type(Reader& reader, const MessageView& any);

// The type that a bytes value is to be read as, or nullptr. One that is not valid for it stays bytes, with a
// warning.
const MessageType* find_embedded_type(Reader& reader, const Field& field, const Value& value);

inline const MessageType* embedded_type(Reader& reader, const Field& field, const Value& value) {
  return reader.embedded_types() != nullptr && field.domain == Domain::kBytes
             ? find_embedded_type(reader, field, value)
             : nullptr;
}

// The type that is asked for there, whether or not the bytes are valid for it.
const MessageType* claimed_type(const EmbeddedTypes& embedded_types, const Field& field, const Value& value);

inline bool may_hold_message(const Reader& reader, const Field& field, const Value& value) {
  return field.domain == Domain::kBytes && reader.embedded_types() != nullptr &&
         claimed_type(*reader.embedded_types(), field, value) != nullptr;
}

// As embedded_type(), for the payload of an unknown field.
const MessageType* embedded_type(Reader& reader, const WireField& unknown);
// A MessageSet holds each extension as a group of these fields.
constexpr uint32_t kItemNumber = 1, kItemTypeId = 2, kItemPayload = 3;

// An item of a MessageSet as the length-delimited field that it stands for, if it is complete.
std::optional<WireField> read_message_set_item(const WireField& group);

// Reads an entry in the form that encoders write: a key, a value and nothing else. Any other needs a view.
[[gnu::always_inline]] inline bool read_plain_entry(const Field& map, std::string_view entry, Value& key,
                                                    Value& value) {
  Cursor cursor(entry, 0);
  WireField wire;
  if (!cursor.read(wire) || wire.number != 1 || wire.type != map.map_key().wire_type) return false;
  key = value_of(map.map_key(), wire);
  if (key.bits != wire.value && is_too_wide(map.map_key().kind, wire.value)) return false;
  if (!cursor.read(wire) || wire.number != 2 || wire.type != map.map_value().wire_type) return false;
  value = value_of(map.map_value(), wire);
  return cursor.at_end() && (value.bits == wire.value || !is_too_wide(map.map_value().kind, wire.value));
}

[[noreturn]] void fail_utf8(const Reader& reader, std::string_view text);

[[gnu::always_inline]] inline void check_utf8(const Reader& reader, const Field& field, const Value& text) {
  if (field.must_be_utf8 && !is_utf8(text.bytes(), reader.readable_end(text.bytes())))
    fail_utf8(reader, text.bytes());
}

template <typename Visit>
void FieldView::for_each_occurrence(Visit visit) const {
  for (const Reader::Run& run : runs_) {
    Cursor cursor({run.begin, run.end}, Limits::kDeepest);
    for (WireField wire; cursor.read(wire);) {
      if (wire.number == run.field->number) visit(wire);
    }
  }
}

template <typename Visit>
void FieldView::for_each(Visit visit) const {
  const Field& field = this->field();
  if (!field.repeated) return visit(value());
  for (const Reader::Run& run : runs_) for_each_in({{run.begin, run.end}}, visit);
}

template <typename Visit>
void FieldView::for_each_in(const Piece& piece, Visit visit) const {
  const Field& field = this->field();
  WireField wire = {field.number, WireType::kLen, piece.bytes.size(), nullptr, piece.bytes.data(), nullptr};
  Cursor cursor(piece.is_packed ? "" : piece.bytes, Limits::kDeepest);
  for (bool is_given = piece.is_packed; is_given || cursor.read(wire); is_given = false) {
    if (wire.number != field.number) continue;
    if (wire.type == field.wire_type) {
      visit(value_of(field, wire));
      continue;
    }
    const bool whole = for_each_packed(field, wire.bytes(), [&](const Value& element) {
      if (is_listed(field, element.bits)) visit(element);
    });
    if (!whole) fail_packed(WireField(wire));
  }
}

template <typename Visit>
void FieldView::for_each_entry(Visit visit) const {
  if (entries_are_plain_and_sorted()) {
    for (const Reader::Run& run : runs_) for_each_entry_in({{run.begin, run.end}}, scope_.reader(), visit);
  } else {
    sort_entries();
    for_each_entry_in({"", false, scope_.level().map_items}, scope_.reader(), visit);
  }
}

template <typename Visit>
void FieldView::for_each_entry_in(const Piece& piece, Reader& reader, Visit visit) const {
  const Field& map = field();
  Cursor cursor(piece.bytes, Limits::kDeepest);
  for (WireField wire; cursor.read(wire);) {
    if (wire.number != map.number) continue;
    const Reader::Scope entry(reader, *map.message, {wire.payload, wire.value});
    Value key;
    Value value;
    read_plain_entry(map, wire.bytes(), key, value);
    check_utf8(reader, map.map_key(), key);
    check_utf8(reader, map.map_value(), value);
    visit(key, value);
  }
  for (const Reader::MapItem& item : piece.entries) {
    const MessageView entry(reader, *map.message, entry_of(item));
    // Entries are told apart by where their keys lie, so even a key that is left out has to lie in its entry.
    const Value key = entry.value_at(0);
    visit(entry.find(map.map_key()) ? key : Value{entry_of(item).data}, entry.value_at(1));
  }
}

template <typename Visit>
void FieldView::for_each_entry_payload(Visit visit) const {
  sort_entries();
  for (const Reader::MapItem& item : scope_.level().map_items) {
    const Value entry = entry_of(item);
    visit(MessageView(scope_.reader(), *field().message, entry).value_at(0), entry.bytes());
  }
}

}  // namespace pbtool
