// Keeps what can be read of a damaged message.
#pragma once

#include <string_view>

#include "base/buffer.h"
#include "message/reader.h"

namespace pbtool {

// Appends a valid message: at each level the fields before the damage, less any that are invalid themselves.
// A nested message that is cut short keeps its first fields.
void salvage(Buffer& out, Reader& reader, const MessageType& type, std::string_view damaged);

}  // namespace pbtool
