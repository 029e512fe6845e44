// Works out what an input is when nobody said. None of these consumes any of it, and none waits for more
// bytes than it needs, so a slow pipe's first record is not held up.
#pragma once

#include <string_view>

#include "input/description.h"
#include "input/format_probe.h"
#include "io/compression.h"

namespace pbtool {

enum class Layer : bool { kOutside, kInsideEncoding };

// Takes off a compression, and notes it in `input`. Unless --compression names one, it never claims bytes
// that read well as they are. Of hex or base64 that option names the inner layer. `framing` is the declared
// one, or nullptr.
void decompress(InputDescription& input, Input& bytes, const Framing* framing, const ReadOptions& options,
                Layer layer = Layer::kOutside);

// The same for one record inside a framing: what it holds, if it is compressed by itself.
std::optional<std::string> unpack_record(std::string_view payload, const Limits& limits);

// Throws if the content reads well in two formats and means something different in each.
const Format& detect_format(Input& input, const FormatProbe& probe, bool is_stream);

// Whether hex or base64 has a message on each line, and not one message that is wrapped.
bool has_message_per_line(std::string_view text, const TextEncoding& encoding, const MessageType& type);

}  // namespace pbtool
