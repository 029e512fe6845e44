// Writes a message in the one form that pbtool produces: fields by number, packed as declared, map entries by
// key with key and value both present, and unknown fields last and unchanged.
#pragma once

#include <functional>

#include "base/buffer.h"
#include "message/view.h"

namespace pbtool {

enum class Reach : bool {
  kOneLevel,  // nested messages are copied as they are
  kDeep,      // they are rewritten too, as is the message in an Any whose type is known
};

// May append fields to a message that is being written. Returns the field that they replace, if any.
using FieldExpander = const Field* (*)(Buffer& out, Reader& reader, const MessageView& view);

void write_canonical(Buffer& out, Reader& reader, const MessageView& view, Reach reach);

// Picks the nested messages that need no rewriting.
using CopyTest = std::function<bool(const MessageType& type, std::string_view message)>;

// The result is valid but not canonical. The messages that are nested in bytes are expanded too.
void write_expanded(Buffer& out, Reader& reader, const MessageView& view, FieldExpander expand,
                    const CopyTest& can_be_copied);

// One element of a field, whole and with its tag, whether or not the field is packed.
void write_element(Buffer& out, Reader& reader, const Field& field, const Value& value);

}  // namespace pbtool
