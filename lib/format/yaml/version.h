// The two ways to read YAML.
#pragma once

namespace pbtool {

// 1.1 is read as kubectl reads it. It has more booleans, more forms of numbers, and more line breaks.
enum class YamlVersion : bool { k11, k12 };

}  // namespace pbtool
