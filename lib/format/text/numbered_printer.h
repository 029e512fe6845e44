// Prints fields by number, for those that no schema explains. docs/formats.md gives the syntax.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "base/quote.h"
#include "format/text/lines.h"
#include "wire/cursor.h"

namespace pbtool {

enum class Comments : bool { kNone, kOtherReadings };

// May print a field in place of print_numbered(), and returns whether it has.
using FieldOverride = std::function<bool(const WireField&)>;
// In a form that reads back to the same bytes. Payloads are shown as messages down to `depth_left` levels.
void print_numbered(Lines& lines, std::string_view fields, uint32_t depth_left,
                    Comments comments = Comments::kNone, const FieldOverride& print_instead = {});

// A line that reads back as these very bytes.
void print_bytes_as_they_are(Lines& lines, std::string_view bytes, std::string_view comment);

// As protoc does, which loses padding and does not tell groups from messages.
void print_numbered_like_protoc(Lines& lines, std::string_view fields, bool in_message_set);

// How to print bytes that nothing says are text: as text only if all of them are.
HighBytes high_bytes_for(std::string_view bytes);

}  // namespace pbtool
