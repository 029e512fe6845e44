// A declaration's options as .proto source.
#pragma once

#include <string>
#include <vector>

#include "format/proto/type_names.h"
#include "schema/features.h"
#include "schema/schema.h"

namespace pbtool {

// Each is "name = value". Options that no loaded file defines have no name to print, and are left out.
std::vector<std::string> option_assignments(const Schema& schema, const TypeNames& names, Site site,
                                            Descriptor declaration);

}  // namespace pbtool
