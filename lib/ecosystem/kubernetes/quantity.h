// resource.Quantity: a decimal number with an SI, binary or exponent suffix.
#pragma once

#include <string>
#include <string_view>

#include "message/scale.h"

namespace pbtool {

// As the API server stores it: 0.5 is "500m" and 1.5Gi is "1536Mi". Throws if it is not a quantity.
std::string canonical_quantity(std::string_view text);

extern const Scale kQuantityScale;

}  // namespace pbtool
