// Writes golden files. Each appears whole or not at all, and not if its format would lose any of the data.
#pragma once

#include "diff/rules.h"
#include "pipeline/opened_input.h"
#include "pipeline/reporter.h"

namespace pbtool {

// Replaces the golden at `path` with the messages of `actual`, in the golden's own format, framing and
// compression, and under the comments that it starts with. Neither input has been read from.
void rewrite_golden(const std::string& path, OpenedInput& golden, OpenedInput& actual,
                    const InputSettings& actual_settings, const Rules& rules);

// As text with a header that names the type, unless the name says otherwise. Returns the path that it took.
std::string add_golden(std::string path, InputSource actual, const InputSettings& actual_settings,
                       const std::shared_ptr<const Schema>& schema, bool ignores_status, Reporter& reporter);

}  // namespace pbtool
