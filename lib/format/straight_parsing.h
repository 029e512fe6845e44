// What the tries of the parsers share. See message/straight.h. A try writes wire bytes by itself, into the
// message that the builder has just opened. Fields may come in any order, since putting fields that occur
// once in order needs no rule.
#pragma once

#include "base/address_slot.h"
#include "base/plain_number.h"
#include "format/codec.h"
#include "format/scanner.h"
#include "message/builder.h"
#include "message/straight.h"

namespace pbtool {

class StraightParsing {
 protected:
  // Where reading and writing go on after a step. A step that gives up returns one without `at`.
  struct Place {
    const char* at = nullptr;
    char* to = nullptr;

    explicit operator bool() const { return at != nullptr; }
  };

  // The fields that one message has been given so far.
  class Level {
   public:
    // False if the field, or another of its oneof, may have been given before.
    [[gnu::always_inline]] bool add(const Field& field) {
      uint64_t bits = uint64_t{1} << (field.index % 64);
      if (field.oneof != Field::kNoOneof) bits |= uint64_t{1} << (63 - field.oneof % 64);
      is_in_order_ = is_in_order_ && field.number > last_number_;
      last_number_ = field.number;
      return (std::exchange(given_, given_ | bits) & bits) == 0;
    }

    bool is_in_order() const { return is_in_order_; }

   private:
    uint64_t given_ = 0;
    uint32_t last_number_ = 0;
    bool is_in_order_ = true;
  };

  StraightParsing(MessageBuilder& builder, Scanner& scanner, const ParseOptions& options)
      : builder_(builder), scanner_(scanner), tries_(options.tries_straight && !options.as_given) {}

  // Calls `parse(Place)` if the open message is worth it. Unless that gets to the message's end, the builder
  // and the scanner stay as they were.
  template <typename Parse>
  [[gnu::always_inline]] bool try_parsing(Parse parse) {
    const MessageType& type = builder_.type();
    if (!tries_.is_due(type)) return false;
    const Place start = {scanner_.rest().data(),
                         builder_.room_for_fields(StraightTries::kLargestMessage + kSlack)};
    last_start_ = start.to + StraightTries::kLargestMessage;
    end_ = start.at + std::min(scanner_.rest().size(), kLongestText);
    input_end_ = scanner_.end_at(end_);
    Place end;
    try {
      end = parse(start);
    } catch (const Error&) {
      end = {};  // the general parser will meet it too
    }
    scanner_.end_at(input_end_);
    scanner_.rewind(end ? end.at : start.at);
    if (end) builder_.take_fields(end.to);
    return tries_.note(type, static_cast<bool>(end));
  }

  // Whether there is room for a tag and a short value after `size` more bytes.
  bool has_room(const char* to, size_t size = 0) const {
    return last_start_ - to >= static_cast<ptrdiff_t>(size);
  }

  // The field that followed this one, or came first in this type, the last time. It may be of any type.
  // Comparing its name with the text takes far less time than finding a name's end and looking it up.
  const Field*& likely_after(const void* field_or_type) { return slot_by_address(likely_, field_or_type); }

  // Writes a tag and leaves one byte for the length. Returns where the payload starts.
  [[gnu::always_inline]] static char* open_payload(char* to, const Field& field) {
    return write_varint(to, make_tag(field.number, WireType::kLen)) + 1;
  }

  [[gnu::always_inline]] Place close_payload(char* start, Place end) const {
    if (!end) return {};
    if (end.to - start >= 0x80) return widen_length(start, end);
    start[-1] = static_cast<char>(end.to - start);
    return end;
  }

  // Of a message inside the one that is tried, which is checked when the builder closes it.
  [[gnu::always_inline]] Place close_message(const MessageType& type, char* start, Place end) const {
    if (end) builder_.check(type, {start, end.to});
    return close_payload(start, end);
  }

  [[gnu::always_inline]] Place finish_level(const Level& level, char* start, Place end) {
    if (!level.is_in_order()) builder_.sorter().sort_fields(start, end.to);
    return end;
  }

  // Puts the entries in order, and gives up if one is incomplete or a key occurs twice.
  Place finish_map(const Field& map, char* start, Place end) {
    return builder_.sorter().sort_entries(map, start, end.to) ? end : Place();
  }

  [[gnu::always_inline]] static char* write_number(char* to, const Field& field, uint64_t bits) {
    if (field.implicit && bits == 0) return to;
    if (!field.packed) to = write_varint(to, make_tag(field.number, field.wire_type));
    return write_scalar(to, field.wire_type, to_wire(field.kind, bits));
  }

  // Copies a string from `place.at` up to its closing quote, and goes on after that. It gives up if the
  // string is long, or if `is_break` picks another byte first.
  template <typename Matcher>
  [[gnu::always_inline]] Place copy_short_string(const Field& field, Place place, Matcher is_break) const {
    char* const start = open_payload(place.to, field);
    for (size_t done = 0; done < 0x80 && end_ - place.at >= static_cast<ptrdiff_t>(done + 2 * kBlockSize);
         done += 2 * kBlockSize) {
      const Block low = load_block(place.at + done);
      const Block high = load_block(place.at + done + kBlockSize);
      store_block(start + done, low);
      store_block(start + done + kBlockSize, high);
      const uint32_t breaks = match_bits(is_break(low)) | match_bits(is_break(high)) << kBlockSize;
      if (breaks == 0) continue;
      const size_t size = done + std::countr_zero(breaks);
      if (place.at[size] != '"') break;
      start[-1] = static_cast<char>(size);
      return {place.at + size + 1, field.implicit && size == 0 ? place.to : start + size};
    }
    return {};
  }

  // For a value that the general lexer has just read.
  Place write_bytes(char* to, const Field& field, std::string_view bytes) const;

  // Reads an integer or a real in its plain spelling. Returns its end, or nullptr.
  [[gnu::always_inline]] const char* read_plain_number(const char* at, const Field& field,
                                                       uint64_t& bits) const {
    if (field.domain == Domain::kDouble) return read_real<double>(at, bits);
    if (field.domain == Domain::kFloat) return read_real<float>(at, bits);
    Integer number;
    at = read_plain_integer(at, end_, number);
    const std::optional<uint64_t> fitting = integer_bits(field.domain, number);
    bits = fitting.value_or(0);
    return fitting && !(number.negative && bits == 0) && is_listed(field, bits) ? at : nullptr;
  }

  [[gnu::always_inline]] const char* read_bool(const char* at, uint64_t& bits) const {
    const std::string_view rest(at, end_);
    bits = rest.starts_with("true") ? 1 : 0;
    return bits != 0 ? at + 4 : rest.starts_with("false") ? at + 5 : nullptr;
  }

  static bool find_enum_value(const Field& field, std::string_view name, uint64_t& bits) {
    const EnumValue* named = field.enumeration->find(name);
    bits = named != nullptr ? static_cast<uint64_t>(int64_t{named->number}) : 0;
    return named != nullptr;
  }

  MessageBuilder& builder_;
  Scanner& scanner_;
  const char* end_ = nullptr;  // of what the try may read
  const char* input_end_ = nullptr;

 private:
  static constexpr size_t kSlack = 256;
  // Or else a huge string would be decoded by the try of each message around it, only to be found too long.
  static constexpr size_t kLongestText = 6 * StraightTries::kLargestMessage;

  template <typename Real>
  [[gnu::always_inline]] const char* read_real(const char* at, uint64_t& bits) const {
    Real value = 0;
    at = read_plain_real(at, end_, value);
    bits = bits_of(value);
    return at;
  }

  Place widen_length(char* start, Place end) const;

  StraightTries tries_;
  const char* last_start_ = nullptr;
  std::array<const Field*, 2048> likely_ = {};
};

}  // namespace pbtool
