// Values as etcdctl prints them: perhaps after a line with their key, and perhaps encrypted or JSON.
#pragma once

#include "dialect/dialect.h"

namespace pbtool {

// Whether the bytes start with a key line, an envelope or an encrypted value.
bool is_etcd_value(std::string_view bytes);

// Throws, naming the provider, for a value that is encrypted at rest.
Content unwrap_etcd_value(Input& input, const Limits& limits);

}  // namespace pbtool
