// Prints a straight Example as compact flat JSON in one pass. See message/straight.h.
#pragma once

#include <algorithm>
#include <cmath>

#include "format/codec.h"
#include "message/straight.h"

namespace pbtool {

// A finite float always has a point or an exponent, which tells it from an integer.
inline char* write_flat_float(char* at, float value) {
  at = write_shortest(at, value);
  const float size = std::abs(value);
  const bool is_whole = size < 1e16F && static_cast<float>(static_cast<int64_t>(size)) == size;
  return is_whole ? std::copy_n(".0", 2, at) : at;
}

class StraightFlatPrinter : StraightPrinting {
 public:
  StraightFlatPrinter(Reader& reader, Buffer& out, const PrintOptions& options);

  // Returns false, having printed nothing, if the general printer has to do it.
  bool print(const MessageType& example, const Value& message);

 private:
  char* write_feature(char* to, const MessageType& type, std::string_view bytes);
  char* write_numbers(char* to, const Field& field, std::string_view run);
  char* write_text(char* to, std::string_view text);
};

}  // namespace pbtool
