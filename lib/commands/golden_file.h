// Writes golden files. Each appears whole or not at all, and not if its format would lose any of the data.
#pragma once

#include "commands/comparison.h"

namespace pbtool {

// Replaces the left input's file with the messages of the right one, in the golden's own format, framing and
// compression. In text format only what differs is changed, unless the type has. The comparison has not been
// run.
void rewrite_golden(Comparison& comparison, Reporter& reporter);

// As text with a header that names the type, unless the name says otherwise. Returns the path that it took.
std::string add_golden(std::string path, InputFile file, const DiffSettings& settings, SchemaCache& schemas,
                       Reporter& reporter);

}  // namespace pbtool
