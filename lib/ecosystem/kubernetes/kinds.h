// From apiVersion and kind to a message type, and back.
#pragma once

#include "ecosystem/kubernetes/envelope.h"
#include "format/json/lexer.h"
#include "schema/schema.h"

namespace pbtool {

// A bundled kind, or one of the loaded types by its version and name; nullptr if there is none.
const MessageType* find_kind(const Schema& schema, const TypeMeta& label);

// The same, but throws, naming the kind.
const MessageType& require_kind(const Schema& schema, const TypeMeta& label);

// Whether the API server would store such an object as JSON: its group has a dot, as those of custom
// resources must, and is neither bundled nor a slip for a bundled one.
bool is_custom_resource(const Schema& schema, const TypeMeta& label);

// Whether its group is bundled, but the API server stores it as JSON all the same, as it does CRDs.
bool is_extension_kind(const TypeMeta& label);

// Empty if the type is in no known API group.
TypeMeta label_of(const MessageType& type);

// The apiVersion and kind of the object that comes next, as far as it has them. The lexer stays where it was.
TypeMeta peek_label(JsonLexer& lexer, const Limits& limits);

// The same, but it checks the object and steps over it.
TypeMeta read_label(JsonLexer& lexer, const Limits& limits);

}  // namespace pbtool
