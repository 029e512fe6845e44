// Finds what a misspelled name was meant to be.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pbtool {

// Insertions, deletions, substitutions and swaps of neighbours each count one.
size_t edit_distance(std::string_view a, std::string_view b);

// The candidates that are nearest to `name`, if they are near at all. Case and underscores do not count.
std::vector<std::string> nearest_names(std::string_view name, const std::vector<std::string>& candidates);

// "did you mean x?", else the candidates, introduced by `plural`, if they are few, else nothing.
std::string suggestion(std::string_view name, const std::vector<std::string>& candidates,
                       std::string_view plural);

}  // namespace pbtool
