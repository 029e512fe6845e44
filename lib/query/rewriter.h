// Cuts a message down to the values that some paths select, and the messages around them.
#pragma once

#include <span>

#include "base/buffer.h"
#include "query/compiled_path.h"

namespace pbtool {

// Paths that keep the same values, in as few walks as can be.
std::vector<CompiledPath> with_shared_walks(std::span<const CompiledPath> paths, const MessageType& root);

// Appends wire bytes of the same type.
void project(Buffer& out, Reader& reader, const Record& record, const Value& message,
             std::span<const CompiledPath> paths);

}  // namespace pbtool
