// Base64 (RFC 4648). Output is standard and padded; input may also be URL-safe or unpadded.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/buffer.h"

namespace pbtool {

void append_base64(Buffer& out, std::string_view bytes);

bool is_base64_digit(char c);

// Appends the bytes that `text` stands for. Returns the offset of the first fault in it, or npos.
size_t decode_base64(Buffer& out, std::string_view text);

}  // namespace pbtool
