// What the fields of some messages look like, summed up by their numbers. It is made once from a sample of
// the data, and then any number of types can be held against it.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>

#include "wire/wire_type.h"

namespace pbtool {

struct Profile {
  // Of the occurrences that were examined, each count is how many are so.
  uint32_t examined = 0;
  uint32_t zero = 0;         // or empty
  uint32_t likely_real = 0;  // for fixed-width values
  uint32_t text = 0;
  uint32_t json = 0;
  uint32_t not_utf8 = 0;
  uint32_t well_formed = 0;
  uint32_t likely_message = 0;
  uint32_t packed[3] = {};  // as varints, fixed32 and fixed64

  uint64_t count = 0;
  uint64_t bytes = 0;
  bool repeats = false;  // within one message

  bool is_wide = false;        // a varint that does not fit 32 bits
  bool is_negative = false;    // a varint that is a small negative number
  std::set<uint64_t> numbers;  // the first few different varints

  // Of the payloads that are well-formed, by tag.
  std::map<uint32_t, Profile> fields;

  // Counts one more message as the payload of this profile. It may be the start of one that `is_cut`.
  void add_message(std::string_view message, bool is_cut);
};

// Whether the bytes are fields to the end or, if they may be cut, up to a last one that is. Only the first
// fields of a long message are examined.
bool starts_well_formed(std::string_view bytes, bool may_be_cut);

}  // namespace pbtool
