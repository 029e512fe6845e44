// Cuts a message down to the values that some paths select, and the messages around them.
#pragma once

#include <span>

#include "base/buffer.h"
#include "query/selector.h"

namespace pbtool {

// Appends wire bytes of the same type.
void project(Buffer& out, Reader& reader, const MessageType& type, const Value& message,
             std::span<const Selector> selectors);

}  // namespace pbtool
