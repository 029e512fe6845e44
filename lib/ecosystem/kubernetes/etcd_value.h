// Values as etcdctl prints them: perhaps after a line with their key, and perhaps encrypted or JSON.
#pragma once

#include "ecosystem/ecosystem.h"

namespace pbtool {

// Whether the bytes start with a key line, an envelope or an encrypted value.
bool is_etcd_value(std::string_view bytes);

// "encrypted at rest" or "CBOR", for a value that only the API server can read, and otherwise nullptr.
const char* unreadable_etcd_value(std::string_view value);

// Throws for such a value, and for several values.
std::optional<StoredValue> find_etcd_value(Input& input, const Framing* framing, const Limits& limits);

// The fields of an envelope, past its key and magic and less etcdctl's newline.
std::optional<WrappedFields> find_envelope_fields(std::string_view bytes);

}  // namespace pbtool
