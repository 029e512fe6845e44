// Numbers of a fixed size in a file format.
#pragma once

#include <cstring>
#include <string_view>

namespace pbtool {

// The caller has checked that all its bytes are there.
template <typename Number>
Number little_endian_at(std::string_view bytes, size_t at) {
  Number number = 0;
  std::memcpy(&number, bytes.data() + at, sizeof number);
  return number;
}

}  // namespace pbtool
