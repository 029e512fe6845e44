// The schemas under schemas/ and the well-known types, compiled at build time.
#pragma once

#include <string_view>

namespace pbtool {

// A serialized FileDescriptorSet. cmake/embed.cmake writes the definition.
std::string_view bundled_descriptor_set();

// The text of schemas/generations.txt.
std::string_view bundled_generations();

}  // namespace pbtool
