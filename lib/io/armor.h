// Binary data spelled as text: hex and base64.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/input.h"

namespace pbtool {

struct Armor {
  // Appends what `text` spells, less an end whose meaning more text could change, and returns the size of
  // what it read. It throws, with line and column, at anything that does not belong; `out` has what came
  // before.
  size_t (*decode_piece)(Buffer& out, std::string_view text, bool is_last);

  // A sink that spells what it is given into `out`, as one line.
  std::unique_ptr<Sink> (*encoder)(Sink& out);

  std::string decode(std::string_view text) const;

  // The bytes as their text arrives.
  Input decoded(Input text) const;
};

// Reads pairs of digits, with or without 0x or \x before them and spaces, commas or colons between.
extern const Armor kHexArmor;

// Reads either alphabet, wrapped or not, and pieces that are padded separately, as gRPC-Web sends them.
extern const Armor kBase64Armor;

}  // namespace pbtool
