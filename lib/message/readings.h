// The other things that a value without a declared type may be.
#pragma once

#include <string>
#include <string_view>

#include "wire/cursor.h"

namespace pbtool {

// Whether the bits of a fixed32 or fixed64 are a float or double of a size that people use. Zero is one.
bool is_likely_real(WireType type, uint64_t bits);

// Whether a payload can be a packed run of varints in their shortest form, or of likely floats or doubles.
// Only its start is examined.
bool is_likely_packed(WireType element, std::string_view payload);

// A varint in decimal, and a fixed-width value as 8 or 16 hex digits.
std::string unknown_number_text(WireType type, uint64_t bits);

// Such as "zigzag -2", "float 1.5" or "3 varints: 1, 2, 3". Empty if there is no likely one.
std::string other_readings(const WireField& field);

}  // namespace pbtool
