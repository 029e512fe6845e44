// The wording of what a view finds wrong with a message.
#pragma once

#include <string>
#include <string_view>

#include "message/reader.h"

namespace pbtool {

// For a field that `type` does not declare, or declares with another wire type or without this enum number.
void warn_unknown(Reader& reader, const MessageType& type, const WireField& wire, bool kept);

// For a varint that is_too_wide(). `at` is its first byte.
void warn_too_wide(Reader& reader, const Field& field, const char* at, uint64_t raw);
Subject too_wide_subject(const Field& field);
std::string too_wide_cause(const Field& field, uint64_t raw);
// For a message whose fields are mostly unknown.
Diagnostic wrong_type_warning(const MessageType& type, Reader::Tally tally);

Subject missing_subject(const Field& field);
std::string missing_cause(const Field& field);
void warn_missing(Reader& reader, const Field& field, const Value& message);

void warn_not_nested(Reader& reader, const Field& field, const Value& bytes, const MessageType& type);

[[noreturn]] void fail_packed_run(const Reader& reader, const Field& field, const WireField& wire);

std::string not_utf8(std::string_view text);

}  // namespace pbtool
