#include "base/xml.h"

#include "base/format.h"
#include "base/quote.h"

namespace pbtool {

std::string xml_text(std::string_view text) {
  return replaced(printable(text), {{"&", "&amp;"},
                                    {"<", "&lt;"},
                                    {">", "&gt;"},
                                    {"\"", "&quot;"},
                                    {"\xEF\xBF\xBE", "\\uFFFE"},
                                    {"\xEF\xBF\xBF", "\\uFFFF"}});
}

}  // namespace pbtool
