// CRC-32C (Castagnoli). Written here because Debian 12 has no library for it that links statically.
#pragma once

#include <cstdint>
#include <string_view>

namespace pbtool {

// Uses the processor's instruction where there is one.
uint32_t crc32c(std::string_view bytes);

uint32_t crc32c_portable(std::string_view bytes);

}  // namespace pbtool
