// Works out what an input is when nobody said. None of these consumes any of it, and none waits for more
// bytes than it needs, so a slow pipe's first record is not held up.
#pragma once

#include <string_view>

#include "io/compression.h"
#include "pipeline/trial.h"

namespace pbtool {

// Never claims bytes that read well as they are. `framing` is the one declared, or nullptr.
const Compression* detect_compression(Input& input, const Framing* framing, const Limits& limits);

// Throws if the content reads well in two formats and means something different in each.
const Format& detect_format(Input& input, const Trial& trial, bool is_stream);

// Whether hex or base64 has a message on each line, and not one message that is wrapped.
bool has_message_per_line(std::string_view text, const Armor& armor, const MessageType& type);

}  // namespace pbtool
