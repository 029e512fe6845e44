// The errors for names that the schema lacks, worded once for every text input.
#pragma once

#include <string>
#include <string_view>

#include "schema/types.h"

namespace pbtool {

enum class Spelling : bool { kText, kJson };

[[noreturn]] void fail_unknown_field(const MessageType& type, std::string_view name, Spelling spelling);

// `given` is the name or number as the user wrote it.
[[noreturn]] void fail_unknown_enum(const EnumType& type, std::string_view given);

std::string unknown_packed_type(std::string_view url);
constexpr const char* kLoadPackedType = "load the schema that declares it with -s";

}  // namespace pbtool
