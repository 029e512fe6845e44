// CRC-32C (Castagnoli). Written here because Debian 12 has no library for it that links statically.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace pbtool {

// Uses the processor's instruction where there is one.
uint32_t crc32c(std::string_view bytes);

uint32_t crc32c_portable(std::string_view bytes);

// The form that is stored beside data by TFRecord, framed Snappy and LevelDB.
inline uint32_t masked_crc32c(std::string_view bytes) { return std::rotr(crc32c(bytes), 15) + 0xA282EAD8; }

}  // namespace pbtool
