// The schemas under schemas/ and the well-known types, compiled at build time.
#pragma once

#include <string_view>

namespace pbtool {

// A serialized FileDescriptorSet. cmake/embed.cmake writes the definition.
std::string_view bundled_descriptor_set();

// A line for each file under schemas/: its path, and the short names of its types, each with a space before
// and after it. Searching this is much quicker than searching the descriptors.
std::string_view bundled_short_names();

// The text of schemas/generations.txt.
std::string_view bundled_generations();

}  // namespace pbtool
