// Sixteen bytes at a time, for scanning text. The compiler's vector types become SSE2 or NEON, which every
// x86-64 and arm64 processor has. PBTOOL_PORTABLE leaves out the x86 intrinsic, so that tests cover both
// forms.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#if defined(__SSE2__) && !defined(PBTOOL_PORTABLE)
#include <emmintrin.h>
#define PBTOOL_SSE2
#endif

namespace pbtool {

static_assert(std::endian::native == std::endian::little,
              "scanning and fixed-width values assume little-endian");

// Comparing a Block gives a Block of all-ones or zero bytes. Bytes are signed: those from 0x80 are below 0.
using Block = signed char __attribute__((vector_size(16)));
constexpr size_t kBlockSize = sizeof(Block);

// Fewer bytes than a block, and then zeros. They are read as two words that may overlap, since a block that
// was just written in pieces is slow to read back.
[[gnu::noinline]] inline Block load_tail(const char* at, const char* end) {
  using Halves = uint64_t __attribute__((vector_size(16)));
  const auto word = [](auto bits, const char* from) -> uint64_t {
    std::memcpy(&bits, from, sizeof bits);
    return bits;
  };
  const auto size = static_cast<size_t>(end - at);
  Halves tail = {};
  if (size > 8) {
    tail = Halves{word(uint64_t{}, at), word(uint64_t{}, end - 8) >> 8 * (16 - size)};
  } else if (size >= 4) {
    tail[0] = word(uint32_t{}, at) | word(uint32_t{}, end - 4) << 8 * (size - 4);
  } else if (size != 0) {
    tail[0] = word(uint8_t{}, at) | word(uint8_t{}, at + size / 2) << 8 * (size / 2) |
              word(uint8_t{}, end - 1) << 8 * (size - 1);
  }
  return reinterpret_cast<Block>(tail);
}

[[gnu::always_inline]] inline Block load_block(const char* at) {
  Block block;
  std::memcpy(&block, at, kBlockSize);
  return block;
}

// The bytes at `at`, with zeros in place of those from `readable_end` on.
[[gnu::always_inline]] inline Block load_block(const char* at, const char* readable_end) {
  return readable_end - at < static_cast<ptrdiff_t>(kBlockSize) ? load_tail(at, readable_end)
                                                                : load_block(at);
}

inline void store_block(char* at, Block block) { std::memcpy(at, &block, kBlockSize); }

// Bit i is set if byte i has its top bit set.
inline uint32_t match_bits(Block matches) {
#ifdef PBTOOL_SSE2
  return static_cast<uint32_t>(_mm_movemask_epi8(reinterpret_cast<__m128i>(matches)));
#else
  uint64_t halves[2];
  std::memcpy(halves, &matches, kBlockSize);
  const auto gather = [](uint64_t half) { return ((half & 0x8080808080808080) * 0x0002040810204081) >> 56; };
  return static_cast<uint32_t>(gather(halves[0]) | gather(halves[1]) << 8);
#endif
}

// The index of the first match, or kBlockSize.
inline size_t first_match(Block matches) {
  return static_cast<size_t>(std::countr_zero(match_bits(matches) | uint32_t{1} << kBlockSize));
}

// How many bytes in [at, end) the matcher picks. It must not pick a zero.
template <typename Matcher>
size_t count_matches(const char* at, const char* end, Matcher matcher) {
  constexpr ptrdiff_t kMostAtOnce = 127 * kBlockSize;  // so that no byte of the sums overflows
  size_t count = 0;
  while (at != end) {
    Block sums = {};
    for (const char* stop = at + std::min(end - at, kMostAtOnce); at != stop;
         at += std::min<ptrdiff_t>(stop - at, kBlockSize))
      sums -= matcher(load_block(at, stop));
    for (size_t lane = 0; lane < kBlockSize; ++lane) count += static_cast<size_t>(sums[lane]);
  }
  return count;
}

// The first position in [at, end) that `matcher` picks out of its block, or `end`.
template <typename Matcher>
[[gnu::always_inline]] inline const char* find_match(const char* at, const char* end, Matcher matcher) {
  for (; end - at >= static_cast<ptrdiff_t>(kBlockSize); at += kBlockSize) {
    if (const uint32_t bits = match_bits(matcher(load_block(at, end))); bits != 0)
      return at + std::countr_zero(bits);
  }
  return at + std::min(first_match(matcher(load_tail(at, end))), static_cast<size_t>(end - at));
}

}  // namespace pbtool
