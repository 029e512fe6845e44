// Reads the B+ tree of a bbolt database where it lies. Only its two meta pages have a checksum, so no offset,
// size or page number in it is trusted.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace pbtool {

// A file starts with this many bytes of a meta page: its header and the magic.
constexpr size_t kBoltSignature = 20;

// Whether these first bytes are those, or could become those.
bool may_start_bolt(std::string_view start);

// Whether either meta page is sound.
bool has_bolt_meta(std::string_view file);

// Calls `visit(key, value)` for each pair in a bucket, in order. What cannot be read is passed over, and
// added to `faults`. Throws if not even the bucket can be found.
void read_bolt_bucket(std::string_view file, std::string_view bucket, std::vector<Error>& faults,
                      const std::function<void(std::string_view, std::string_view)>& visit);

}  // namespace pbtool
