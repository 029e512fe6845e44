// Changes text format until it equals some messages, and leaves all that equals them already: for check
// --update.
#pragma once

#include "diff/rules.h"
#include "input/description.h"

namespace pbtool {

// `text` has any number of records. What the rules ignore or tolerate stays as it is. Nothing if the text
// cannot be changed so, as when one of its records has another type.
std::optional<std::string> patched_text(std::string_view text, std::span<const std::string_view> wanted,
                                        const RecordType& type, const Rules& rules,
                                        const ReadOptions& options);

}  // namespace pbtool
