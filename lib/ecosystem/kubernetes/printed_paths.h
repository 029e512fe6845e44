// Lets paths and tests follow the JSON that Kubernetes prints, where that differs from its protobuf fields.
#pragma once

#include "ecosystem/ecosystem.h"

namespace pbtool {

std::optional<NamedField> find_json_key(const MessageType& type, std::string_view key);

ScalarsOf find_json_scalars(const MessageType& type);

}  // namespace pbtool
