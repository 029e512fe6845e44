// What edit and fmt share: an input goes through a RewritingConsumer to an output of its own format and
// compression.
#pragma once

#include "output/record_writer.h"
#include "output/rewriting.h"
#include "pbtool/commands.h"

namespace pbtool {

// Throws if -i does not go with the other settings.
void check_in_place(const RewriteSettings& settings);

// Under -i, that is the input's own file.
std::unique_ptr<RecordWriter> open_rewritten_output(const RewriteSettings& settings, const ProbedInput& input,
                                                    Progress& progress);

// Reports any trouble, and returns whether there was none.
bool rewrite_records(ProbedInput& input, const ReadOptions& options, RewritingConsumer& consumer,
                     Reporter& reporter);

// Calls `action()`, and reports an Error instead of throwing it. Returns whether all went well.
template <typename Action>
bool reporting_for(const std::string& path, Reporter& reporter, Action action) {
  try {
    return naming_input(input_name(path), action);
  } catch (const Error& error) {
    reporter.report(Severity::kError, error.diagnostic());
    return false;
  }
}

}  // namespace pbtool
