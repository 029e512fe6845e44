// Finds JSON values that follow one another, one a line or indented over many, without parsing them.
#pragma once

#include <memory>

#include "framing/framing.h"

namespace pbtool {

// A value that is broken ends where the next must begin, so that its error is its own.
std::unique_ptr<Framer> make_json_splitter(const Limits& limits);

// Likewise, but each element of an array at the top level is a record.
std::unique_ptr<Framer> make_json_element_splitter(const Limits& limits);

}  // namespace pbtool
