// What the name that is given to -o says of a conversion's output, and whether the options agree with it.
#pragma once

#include "input/description.h"
#include "output/record_writer.h"
#include "pbtool/commands.h"
#include "query/query.h"

namespace pbtool {

// That of -o, or the template of --split.
inline const std::string& output_name(const ConvertSettings& settings) {
  return settings.split.empty() ? settings.output : settings.split;
}

const Format& output_format(const ConvertSettings& settings);
const Framing& output_framing(const ConvertSettings& settings, const Format& to,
                              const InputDescription& first_input);

// A file named x.tfrecord will be read as Examples, so this throws if something else is selected into it.
void require_promised_type(const ConvertSettings& settings, const RecordForm& form, const Query& query);

void note_misleading_name(const ConvertSettings& settings, const Format& to, const RecordForm& form,
                          Reporter& reporter);

}  // namespace pbtool
