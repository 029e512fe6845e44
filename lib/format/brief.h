// --brief: cuts long values and lists for reading. It works on what a printer has printed, so it serves every
// JSON shape, and leaves a mark that no parser takes:
//
//   value: "\211PNG\r\n"... (--brief: 5003 bytes)      {"--brief":"5003 bytes: iVBORw0KGgo..."}
//   ... (--brief: 2501 values)                         {"--brief":"2501 values in all"}
#pragma once

#include <functional>

#include "format/codec.h"

namespace pbtool {

constexpr std::string_view kBriefKey = "--brief";
constexpr std::string_view kBriefOpening = R"({"--brief":")";
constexpr const char* kCutByBrief = "--brief has cut a value here, so it cannot be read back";
constexpr const char* kBriefRemedy = "print it again without --brief";

// Bytes that are spelled as hex or base64 are cut before that, to give their true size.
constexpr size_t kLongestBriefBytes = 100;
constexpr size_t kBriefStart = 48;  // how much is shown of what is cut

// The JSON for a value of `size` bytes, whose spelling starts so.
void append_cut_value(Buffer& out, uint64_t size, std::string_view start);

// Whether text format or JSON has one of the marks at its front.
bool starts_with_brief_mark(std::string_view text);

using MakePrinter = std::function<std::unique_ptr<Printer>(Buffer& out)>;
std::unique_ptr<Printer> make_brief_json_printer(Buffer& out, const MakePrinter& whole, bool is_pretty);
std::unique_ptr<Printer> make_brief_text_printer(Buffer& out, const MakePrinter& whole);

}  // namespace pbtool
