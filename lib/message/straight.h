// Nearly every message is straight: its fields are known, in order, and given once, so that none of the rules
// in view.h has anything to do. Such a message can be converted in one pass, about twice as fast.
//
// The code that does so only tries. At the first thing that is not straight, or that would need a warning or
// an error, it gives up, its output is dropped, and the general code does that message instead.
#pragma once

#include <array>

#include "base/address_slot.h"
#include "message/view.h"

namespace pbtool {

// Decides which messages are worth a try, so that input which is not straight loses little time.
class StraightTries {
 public:
  // A try holds its whole output in memory, and is wasted if it fails.
  static constexpr size_t kLargestMessage = size_t{16} << 10;

  explicit StraightTries(bool is_allowed) : is_allowed_(is_allowed) {}

  // A type whose tries fail is passed over for longer and longer.
  bool is_due(const MessageType& type) {
    uint8_t& pause = history_of(type).pause;
    if (pause == 0) return is_allowed_;
    --pause;
    return false;
  }

  bool note(const MessageType& type, bool has_worked) {
    History& history = history_of(type);
    history.penalty = static_cast<uint8_t>(has_worked ? history.penalty / 2 : history.penalty * 2 + 1);
    history.pause = has_worked ? 0 : history.penalty;
    return has_worked;
  }

 private:
  struct History {
    uint8_t penalty = 0;
    uint8_t pause = 0;
  };

  // Two types that share a slot only get fewer tries.
  History& history_of(const MessageType& type) { return slot_by_address(histories_, &type); }

  bool is_allowed_;
  std::array<History, 1024> histories_ = {};
};

// Whether a try can do without the checks that other types need when they are opened or closed.
inline bool can_be_straight(const MessageType& type) { return !type.has_required && !type.is_message_set; }

// The processor's own fetching stops at the end of each page. No address is wrong here, since none is read.
inline void fetch_ahead(const char* at) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<const char*>(reinterpret_cast<uintptr_t>(at) + 2048));
}

// Reads one level for as long as it is straight. It leaves the check for UTF-8 to its caller.
class StraightFields {
 public:
  StraightFields(const MessageType& type, std::string_view bytes)
      : type_(type), at_(bytes.data()), end_(bytes.data() + bytes.size()) {
    fetch_ahead(at_);
  }

  // Moves to the next field's first value. Once it returns false, is_whole() tells why.
  [[gnu::always_inline]] bool next_field() {
    while (at_ != end_) {
      const char* after_tag = read_tag(tag_);
      const uint32_t number = tag_ >> 3;
      if (number <= last_number_) return false;
      field_ = type_.find(number);
      if (field_ == nullptr || !take_oneof() || !take_value(after_tag)) return false;
      last_number_ = number;
      if (!field_->implicit || bits_ != 0) return true;
    }
    return false;
  }

  // Moves to the next value of the same list, if one follows.
  [[gnu::always_inline]] bool next_element() {
    if (at_ == end_) return false;
    uint32_t tag = 0;
    const char* after_tag = read_tag(tag);
    return tag == tag_ && take_value(after_tag);
  }

  bool is_whole() const { return at_ == end_; }
  uint64_t count() const { return count_; }

  const Field& field() const { return *field_; }
  Value value() const { return {payload_, bits_}; }

  // Then value() is the run, which is not empty, for for_each_packed().
  bool is_packed() const { return wire_type() != field_->wire_type; }

 private:
  WireType wire_type() const { return static_cast<WireType>(tag_ & 7); }

  // A tag of more than two bytes is read as 0, which no field has.
  [[gnu::always_inline]] const char* read_tag(uint32_t& tag) const {
    tag = static_cast<uint8_t>(*at_);
    if (tag < 0x80) return at_ + 1;
    const uint32_t high = end_ - at_ > 1 ? static_cast<uint8_t>(at_[1]) : 0x80;
    tag = high < 0x80 ? (tag & 0x7F) | high << 7 : 0;
    return at_ + 1 + (tag != 0 ? 1 : 0);
  }
  [[gnu::always_inline]] bool take_oneof() {
    if (field_->oneof == Field::kNoOneof) return true;
    const uint64_t bit = uint64_t{1} << (field_->oneof % 64);
    return (std::exchange(oneofs_, oneofs_ | bit) & bit) == 0;
  }

  [[gnu::always_inline]] bool take_value(const char* at) {
    const Field& field = *field_;
    if (wire_type() == WireType::kLen) {
      payload_ = read_varint(at, end_, bits_);
      if (payload_ == nullptr || payload_ - at > 2 || bits_ > static_cast<uint64_t>(end_ - payload_))
        return false;
      if (is_packed() && (!field.packable() || bits_ == 0 || !is_flawless_run(field, value().bytes())))
        return false;
      at_ = payload_ + bits_;
    } else {
      at = is_packed() ? nullptr : read_scalar(wire_type(), at, end_, bits_);
      if (at == nullptr || !is_flawless_number(field, bits_)) return false;
      bits_ = from_wire(field.kind, bits_);
      at_ = at;
    }
    ++count_;
    return true;
  }

  const MessageType& type_;
  const char* at_;
  const char* end_;
  const Field* field_ = nullptr;
  const char* payload_ = "";
  uint64_t bits_ = 0;
  uint32_t tag_ = 0;
  uint32_t last_number_ = 0;
  uint64_t oneofs_ = 0;
  uint64_t count_ = 0;
};

// What the printers' tries share: the limits of a try, the room for its output, and the order of maps.
// A step returns the end of its output, or nullptr to give up.
class StraightPrinting {
 protected:
  StraightPrinting(Reader& reader, Buffer& out, bool is_allowed)
      : reader_(reader), out_(out), tries_(is_allowed) {}

  // Calls `print(char* to)` if the message is worth it, and keeps the output if that gets to the end.
  template <typename Print>
  [[gnu::always_inline]] bool try_printing(const MessageType& type, const Value& message, Print print) {
    constexpr size_t kUsualGrowth = 12;
    if (message.bits > StraightTries::kLargestMessage || message.next != nullptr || !tries_.is_due(type))
      return false;
    char* const start = out_.reserve(kUsualGrowth * message.bits + 4 * kSlack);
    last_start_ = out_.limit() - kSlack;
    readable_end_ = reader_.readable_end(message.bytes());
    field_count_ = 0;
    entries_.clear();
    char* const end = print(start);
    out_.commit(end != nullptr ? end : start);
    if (end != nullptr) reader_.tally().known += field_count_;
    return tries_.note(type, end != nullptr);
  }

  // Whether there is room for a number and some punctuation after `size` more bytes. A string of n bytes
  // needs n * kLongestEscape.
  bool has_room(const char* to, size_t size) const {
    return last_start_ - to >= static_cast<ptrdiff_t>(size);
  }

  // For a value that the general code appends to the buffer, after has_room().
  template <typename Append>
  char* append_at(char* to, Append append) {
    out_.commit(to);
    return append() ? out_.data() + out_.size() : nullptr;
  }

  // Takes the entries of the map that `fields` has come to. Returns where they start, for print_entries().
  [[gnu::always_inline]] size_t take_entries(StraightFields& fields) {
    const size_t first = entries_.size();
    do {
      entries_.push().value.assign(fields.value());
    } while (fields.next_element());
    return first;
  }

  // Calls `print(to, key, value)` for each, in order of key.
  template <typename Print>
  [[gnu::always_inline]] char* print_entries(char* to, const Field& map, size_t first, Print print) {
    bool is_sorted = true;
    for (Entry* entry = &entries_[first]; entry != entries_.end(); ++entry) {
      if (!read_plain_entry(map, entry->value.bytes(), entry->key, entry->value)) return nullptr;
      is_sorted = is_sorted &&
                  (entry == &entries_[first] || key_less(map.map_key().domain, entry[-1].key, entry->key));
    }
    if (map.closed_enum || (!is_sorted && !sort_entries(map, first))) return nullptr;
    for (size_t index = first, end = entries_.size(); index != end && to != nullptr; ++index)
      to = print(to, entries_[index].key, entries_[index].value);
    entries_.truncate(first);
    return to;
  }

  [[gnu::always_inline]] char* finish_level(char* to, const StraightFields& fields) {
    field_count_ += fields.count();
    return fields.is_whole() ? to : nullptr;
  }

  Reader& reader_;
  Buffer& out_;
  const char* readable_end_ = nullptr;

 private:
  static constexpr size_t kSlack = 256;

  struct Entry {
    Value key;
    Value value;
  };

  // False if a key occurs twice.
  bool sort_entries(const Field& map, size_t first);

  StraightTries tries_;
  const char* last_start_ = nullptr;
  uint64_t field_count_ = 0;
  Stack<Entry> entries_;
};

}  // namespace pbtool
