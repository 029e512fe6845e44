// Binary data spelled as text: hex and base64.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/buffer.h"

namespace pbtool {

struct Armor {
  // Throws, with line and column, at anything that does not belong.
  std::string (*decode)(std::string_view text);

  // A sink that spells what it is given into `out`, as one line.
  std::unique_ptr<Sink> (*encoder)(Sink& out);
};

// Reads pairs of digits, with or without 0x or \x before them and spaces, commas or colons between.
extern const Armor kHexArmor;

// Reads either alphabet, wrapped or not, and pieces that are padded separately, as gRPC-Web sends them.
extern const Armor kBase64Armor;

}  // namespace pbtool
