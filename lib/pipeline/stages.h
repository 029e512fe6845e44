// What happens to a record between its decoding and its consumer: --expand and --as, the search for map
// keys, --where, the labels of --split, and several --selects.
#pragma once

#include "pipeline/consumer.h"

namespace pbtool {

// Returns whether the record has come through to the end.
using Stage = std::function<bool(const DecodedRecord&)>;

// Puts the stages that the context's query needs before `last`.
Stage with_stages(const WorkerContext& context, Stage last);

// A path steps over unknown fields without a word, which hides that the type is wrong. Call this after
// following one.
void warn_of_other_type(const WorkerContext& context, bool has_found_something);

}  // namespace pbtool
