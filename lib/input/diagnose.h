// Why bytes that were meant to be a message are not one. Each explanation is checked against the bytes:
// it is offered only if undoing what it describes gives a valid message of the type.
#pragma once

#include <string>
#include <string_view>

#include "input/format_probe.h"

namespace pbtool {

// The explanation with its remedy, or nothing. `tried` is the framing under which reading failed.
std::string explain_failure(const FormatProbe& probe, std::string_view input, const Framing& tried);

// Whether the text has several messages, one on each line.
bool reads_as_lines(const FormatProbe& probe, std::string_view text, const TextEncoding& encoding);

// The explanation for bytes that are a valid message, and read better as a container.
std::string container_hint(std::string_view input);

// Makes that the remedy, if there is one.
inline void add_explanation(Diagnostic& diagnostic, const FormatProbe& probe, std::string_view input,
                            const Framing& tried) {
  if (std::string found = explain_failure(probe, input, tried); !found.empty())
    diagnostic.remedy = std::move(found);
}

}  // namespace pbtool
