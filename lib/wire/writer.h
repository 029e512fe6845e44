// Appends wire bytes to a Buffer, always in their shortest form. The buffer must not spill.
#pragma once

#include <cstring>
#include <string_view>

#include "base/buffer.h"
#include "wire/varint.h"
#include "wire/wire_type.h"

namespace pbtool {

inline void append_varint(Buffer& out, uint64_t value) {
  out.commit(write_varint(out.reserve(kLongestVarint), value));
}

inline void append_tag(Buffer& out, uint32_t number, WireType type) {
  append_varint(out, make_tag(number, type));
}

// A varint, fixed32 or fixed64 without its tag.
[[gnu::always_inline]] inline char* write_scalar(char* at, WireType type, uint64_t bits) {
  if (type == WireType::kVarint) return write_varint(at, bits);
  std::memcpy(at, &bits, sizeof bits);
  return at + (type == WireType::kFixed32 ? 4 : 8);
}

inline void append_scalar(Buffer& out, WireType type, uint64_t bits) {
  out.commit(write_scalar(out.reserve(kLongestVarint), type, bits));
}

inline void append_scalar_field(Buffer& out, uint32_t number, WireType type, uint64_t bits) {
  append_tag(out, number, type);
  append_scalar(out, type, bits);
}

inline void append_bytes_field(Buffer& out, uint32_t number, std::string_view bytes) {
  char* at = out.reserve(2 * kLongestVarint);
  out.commit(write_varint(write_varint(at, make_tag(number, WireType::kLen)), bytes.size()));
  out.append(bytes);
}

// Opens a length-delimited field or a group. Returns where its payload starts, for close_field().
// One byte is kept for the length, which is enough for most; the payload is shifted if it needs more.
inline size_t open_field(Buffer& out, uint32_t number, WireType type) {
  char* at = write_varint(out.reserve(kLongestVarint), make_tag(number, type));
  out.commit(type == WireType::kLen ? at + 1 : at);
  return out.size();
}

// `room` is how many bytes lie before the payload for its length.
inline void close_field(Buffer& out, uint32_t number, WireType type, size_t start, size_t room = 1) {
  if (type == WireType::kGroup) return append_tag(out, number, WireType::kEndGroup);
  const size_t size = out.size() - start;
  if ((size >= 0x80 || room != 1) && varint_size(size) != room) {
    const size_t moved_start = start - room + varint_size(size);
    out.reserve(kLongestVarint);
    std::memmove(out.data() + moved_start, out.data() + start, size);
    out.commit(out.data() + moved_start + size);
  }
  write_varint(out.data() + start - room, size);
}

}  // namespace pbtool
