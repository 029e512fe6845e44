// Binary data spelled as text: hex and base64.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/input.h"

namespace pbtool {

struct TextEncoding {
  // Appends what `text` spells, less an end that needs more text, and returns the size of what it read. It
  // throws, with line and column, at anything that does not belong; `out` has what came before. `open_digits`
  // is 0 for the first piece, and carries to the next how much has been read of a word that may go on.
  size_t (*decode_piece)(Buffer& out, std::string_view text, bool is_last, size_t& open_digits);

  // A sink that spells what it is given into `out`, as one line.
  std::unique_ptr<Sink> (*encoder)(Sink& out);

  // What may part one message from the next, if there are several.
  std::string_view separators;
  std::string decode(std::string_view text) const;

  // The bytes as their text arrives. If it throws, `text` is still whole.
  Input decoded(Input&& text) const;
};

// Reads pairs of digits, with or without 0x or \x before them and spaces, commas, colons or dashes between. A
// list in brackets needs the 0x, since it might otherwise be decimal.
extern const TextEncoding kHexEncoding;

// Reads either alphabet, wrapped or not, and pieces that are padded separately, as gRPC-Web sends them.
extern const TextEncoding kBase64Encoding;

void append_hex(Buffer& out, std::string_view bytes);

constexpr std::string_view kPercentRemedy =
    "this is percent-encoded, as in a URL; undo that first, as with: sed 's/%2B/+/gI; s/%2F/\\//gI; "
    "s/%3D/=/gI'";

}  // namespace pbtool
