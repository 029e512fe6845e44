// Changes to wire bytes. Edits are found as splices, and then applied either to the bytes or to the text that
// they came from.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/buffer.h"

namespace pbtool {

// Puts `bytes` in the place of one field or packed element or, if `begin` is `end`, between two.
struct Splice {
  const char* level;  // where the message or the packed run that it lies in starts
  const char* begin;
  const char* end;
  std::string bytes = {};
  bool is_zero = false;  // they mean the same as no bytes, so only text spells them

  // Whether it changes these bytes, or something inside them.
  bool lies_in(std::string_view payload) const {
    return payload.data() <= level && level <= payload.data() + payload.size();
  }
};

using Splices = std::vector<Splice>;

// Into the order in which a walk through the message meets them.
void sort_splices(Splices& splices);

// Appends the message with its lengths renewed. A splice inside something that another replaces has no
// effect.
void apply_splices(Buffer& out, std::string_view message, Splices& splices);

}  // namespace pbtool
