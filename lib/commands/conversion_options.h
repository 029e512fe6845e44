// What the options of decode, encode and convert mean together, and which do not go together.
#pragma once

#include "output/printing.h"
#include "pbtool/commands.h"

namespace pbtool {

// Throws for options that contradict each other.
void check_conversion(const ConvertSettings& settings, const Format& to);

// Whether a header or a file's name may have a say in what --type means.
bool may_name_type(const ConvertSettings& settings);

bool picks_records(const ConvertSettings& settings);

// Whether damage is to be printed, as --raw does with whole records.
bool shows_damage(const ConvertSettings& settings, const Format& to);

// Several --selects give one message, and so the origins among them stand beside it.
std::vector<const OriginPath*> printed_origins(const ConvertSettings& settings, const Format& to);

RecordConsumer::Depth needed_depth(const ConvertSettings& settings, const ProbedInput& input);

}  // namespace pbtool
