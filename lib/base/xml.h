// Text inside XML.
#pragma once

#include <string>
#include <string_view>

namespace pbtool {

// Fit for an element or a quoted attribute. What XML cannot hold at all is spelled with escapes.
std::string xml_text(std::string_view text);

}  // namespace pbtool
