// Chooses files to hand to other tools, and packs them as a descriptor set.
#pragma once

#include <string>
#include <vector>

#include "base/warnings.h"
#include "schema/names.h"

namespace pbtool {

// The file of this name, or that was loaded from this path; nullptr if there is none.
const SchemaFile* file_named(const Names& names, const std::string& name);

// The files that declare these types, or are so named, each after its imports.
// With nothing named: all that was loaded, else all that is bundled.
std::vector<const SchemaFile*> files_to_export(const Names& names, const std::vector<std::string>& wanted,
                                               Warnings& warnings);

// Imports that are not to be had are left out, since no tool accepts a set that lacks one.
std::string descriptor_set_of(const Names& names, const std::vector<const SchemaFile*>& files);

}  // namespace pbtool
