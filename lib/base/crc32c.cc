#include "base/crc32c.h"

#include <array>
#include <cstring>

#if !defined(PBTOOL_PORTABLE) && defined(__x86_64__)
#include <nmmintrin.h>
#define PBTOOL_CRC_TARGET "sse4.2"
#define PBTOOL_HAS_CRC __builtin_cpu_supports("sse4.2")
#define PBTOOL_CRC_WORD _mm_crc32_u64
#define PBTOOL_CRC_BYTE _mm_crc32_u8
#elif !defined(PBTOOL_PORTABLE) && defined(__aarch64__) && defined(__linux__) && !defined(__clang__)
#include <arm_acle.h>
#include <sys/auxv.h>
#define PBTOOL_CRC_TARGET "+crc"
#define PBTOOL_HAS_CRC ((getauxval(AT_HWCAP) & HWCAP_CRC32) != 0)
#define PBTOOL_CRC_WORD __crc32cd
#define PBTOOL_CRC_BYTE __crc32cb
#endif

namespace pbtool {
namespace {

// kTables[n][byte] is the remainder of that byte followed by n zero bytes.
constexpr auto kTables = [] {
  std::array<std::array<uint32_t, 256>, 8> tables = {};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t remainder = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) remainder = (remainder >> 1) ^ ((remainder & 1) * 0x82F63B78);
      table[byte] = remainder;
    }
  }
  return tables;
}();

uint64_t take_word(std::string_view& bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes.data(), sizeof word);
  bytes.remove_prefix(sizeof word);
  return word;
}

#ifdef PBTOOL_CRC_TARGET
[[gnu::target(PBTOOL_CRC_TARGET)]] uint32_t crc32c_hardware(std::string_view bytes) {
  uint32_t crc = UINT32_MAX;
#pragma GCC unroll 4
  while (bytes.size() >= 8) crc = static_cast<uint32_t>(PBTOOL_CRC_WORD(crc, take_word(bytes)));
  for (const char byte : bytes) crc = PBTOOL_CRC_BYTE(crc, static_cast<uint8_t>(byte));
  return ~crc;
}
#endif

}  // namespace

uint32_t crc32c_portable(std::string_view bytes) {
  uint32_t crc = UINT32_MAX;
  while (bytes.size() >= 8) {
    const uint64_t word = take_word(bytes) ^ crc;
    crc = 0;
    for (size_t i = 0; i < 8; ++i) crc ^= kTables[7 - i][(word >> (8 * i)) & 0xFF];
  }
  for (const char byte : bytes) crc = (crc >> 8) ^ kTables[0][(crc ^ static_cast<uint8_t>(byte)) & 0xFF];
  return ~crc;
}

uint32_t crc32c(std::string_view bytes) {
#ifdef PBTOOL_CRC_TARGET
  static const bool has_instruction = PBTOOL_HAS_CRC;
  if (has_instruction) return crc32c_hardware(bytes);
#endif
  return crc32c_portable(bytes);
}

}  // namespace pbtool
