// One level of a valid message as it lies on the wire: every occurrence of each field, overwritten ones too.
// A MessageView says which of them count.
#pragma once

#include <span>
#include <vector>

#include "edit/splice.h"
#include "message/view.h"

namespace pbtool {

struct Occurrence : WireField {
  const char* level;  // the start of that part of the message which has it

  Splice replaced_by(std::string_view fields) const { return {level, begin, end, std::string(fields)}; }
  Splice followed_by(std::string_view fields) const { return {level, end, end, std::string(fields)}; }
  Splice preceded_by(std::string_view fields) const { return {level, begin, begin, std::string(fields)}; }
};

using Occurrences = std::span<const Occurrence>;

// One value: a whole occurrence, or a part of a packed one.
struct Element {
  const Occurrence* occurrence;
  Value value;
  std::string_view packed = {};

  // `field` is one unpacked occurrence, or nothing.
  Splice replaced_by(std::string_view field) const;
  Splice followed_by(std::string_view field) const;
};

// The entries of a map that have one key. The last of them counts.
struct KeyedEntries {
  Value key;
  Occurrences all;
};

class WireLevel {
 public:
  WireLevel(const MessageType& type, const Value& message);

  // In order of number, and then of place.
  Occurrences all() const { return occurrences_; }
  Occurrences find(uint32_t number) const;

  // Adds fields after the others of their number. A message that is in order stays so.
  Splice insertion(uint32_t number, std::string_view fields) const;

 private:
  std::vector<Occurrence> occurrences_;
  std::string_view last_part_;
  bool is_in_order_ = true;
};

// Those at the front that have one number.
Occurrences first_run(Occurrences sorted);

// The values of a declared field or, if `field` is nullptr, of an unknown one.
std::vector<Element> elements_in(Occurrences occurrences, const Field* field);

class WireMap {
 public:
  WireMap(Reader& reader, const Field& map, Occurrences occurrences);

  // In order of key.
  std::span<const KeyedEntries> entries() const { return entries_; }
  const KeyedEntries* find(const Value& key) const;

  // Adds an entry. A map that is in order stays so.
  Splice insertion(const WireLevel& level, const Value& key, std::string_view entry) const;

 private:
  const Field& map_;
  std::vector<Occurrence> occurrences_;
  std::vector<KeyedEntries> entries_;
  bool is_in_order_ = true;
};

// The one field that the bytes hold.
WireField only_field(std::string_view bytes);

// A message or group as a field.
std::string wrapped_in_field(uint32_t number, WireType type, std::string_view payload);

}  // namespace pbtool
