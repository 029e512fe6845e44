// Writes paths for messages, in the syntax that options take: spec.containers[0].env, labels["app"].
#pragma once

#include <string>
#include <string_view>

#include "message/value.h"

namespace pbtool {

void append_field(std::string& path, const Field& field);
void append_index(std::string& path, size_t index);

void append_key(std::string& path, const Field& key_field, const Value& key);

// The key of the map entry whose payload is `entry`.
void append_entry_key(std::string& path, const Field& map, std::string_view entry);

// The step from an Any into the message that it holds: [full.name].
void append_packed_type(std::string& path, const MessageType& type);

// Leaves out the middle of a path too long to read.
std::string abridged(std::string path);

// How many elements of a repeated field lie in `fields`, as far as they are well-formed.
size_t count_elements(const Field& field, std::string_view fields);

}  // namespace pbtool
