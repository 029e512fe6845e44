// String literals for JSON, text format and messages. None lets a control character through.
// `readable_end` is the end of the memory that the text lies in, or nullptr; it only adds speed.
#pragma once

#include <string>
#include <string_view>

#include "base/buffer.h"

namespace pbtool {

// Returns false if the text is not UTF-8. Each bad byte is then written as U+FFFD.
bool append_json_string(Buffer& out, std::string_view text, const char* readable_end = nullptr);

std::string json_string(std::string_view text);

enum class HighBytes : bool { kEscape, kKeepUtf8 };

void append_text_string(Buffer& out, std::string_view bytes, HighBytes high,
                        const char* readable_end = nullptr);

// A whole text-format literal.
std::string quote(std::string_view bytes);

// A literal for use in a message, cut short if it is long.
std::string excerpt(std::string_view bytes);

// At most `width` characters, the last three being dots if there were more.
std::string shortened(std::string_view text, size_t width);

// The text with control characters and bad bytes escaped, and nothing else changed. Line feeds are kept.
std::string printable(std::string_view text);

// The same, with line feeds escaped too.
std::string printable_line(std::string_view text);

}  // namespace pbtool
