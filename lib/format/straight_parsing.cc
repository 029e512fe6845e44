#include "format/straight_parsing.h"

#include <algorithm>

namespace pbtool {

StraightParsing::Place StraightParsing::widen_length(char* start, Place end) const {
  const auto size = static_cast<size_t>(end.to - start);
  const size_t shift = varint_size(size) - 1;
  if (!has_room(end.to)) return {};
  std::memmove(start + shift, start, size);
  write_varint(start - 1, size);
  return {end.at, end.to + shift};
}

StraightParsing::Place StraightParsing::write_bytes(char* to, const Field& field,
                                                    std::string_view bytes) const {
  if (!has_room(to, bytes.size())) return {};
  if (bytes.empty() && field.implicit) return {scanner_.rest().data(), to};
  to = write_varint(open_payload(to, field) - 1, bytes.size());
  return {scanner_.rest().data(), std::copy(bytes.begin(), bytes.end(), to)};
}

}  // namespace pbtool
