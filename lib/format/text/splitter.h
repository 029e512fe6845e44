// Finds the records of a text stream: what lies before, between and after lines that hold only "---"
// and perhaps a comment.
#pragma once

#include <memory>
#include <string_view>

#include "framing/framing.h"

namespace pbtool {

constexpr std::string_view kRecordSeparator = "---\n";

// Stands for a stream of one empty record, which would otherwise look like a stream of none.
constexpr std::string_view kLoneEmptyRecord = "# an empty message\n";

// Input with no bytes at all has no records.
std::unique_ptr<Framer> make_text_splitter(const Limits& limits);

}  // namespace pbtool
