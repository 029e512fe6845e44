// What each command does with its inputs and its output. Trouble with one of several inputs is reported, and
// the others are still read. Any other is thrown; the functions of pbtool/commands.h report that too.
#pragma once

#include "pbtool/commands.h"

namespace pbtool {

Outcome convert_files(ConvertSettings settings, Reporter& reporter);
Outcome edit_files(EditSettings settings, Reporter& reporter);
Outcome format_files(FmtSettings settings, Reporter& reporter);
Outcome diff_files(const DiffSettings& settings, Reporter& reporter);
Outcome check_goldens(const CheckSettings& settings, Reporter& reporter);
Outcome inspect_file(const ExploreSettings& settings, Reporter& reporter);
Outcome sum_up_sizes(const ExploreSettings& settings, Reporter& reporter);
Outcome summarize_files(const ExploreSettings& settings, Reporter& reporter);
Outcome guess_type(const ExploreSettings& settings, Reporter& reporter);
Outcome plot_files(const ExploreSettings& settings, Reporter& reporter);
Outcome list_types(const SchemaSettings& settings, Reporter& reporter);
Outcome show_source(const SchemaSettings& settings, Reporter& reporter);
Outcome export_schemas(const SchemaSettings& settings, Reporter& reporter);
Outcome print_sample(const SchemaSettings& settings, Reporter& reporter);

inline Outcome fine_if(bool is_sound) { return is_sound ? Outcome::kFine : Outcome::kTrouble; }

}  // namespace pbtool
