// The output of stats.
#pragma once

#include <span>
#include <string>

#include "explore/sizes.h"

namespace pbtool {

// The first `shown` rows with bars, and one for all the others.
std::string size_table(std::span<const SizeRow> rows, size_t shown, size_t width, bool color,
                       std::string_view by = {});
std::string largest_table(std::span<const LargeElement> elements, bool color);

// One object a line.
std::string sizes_as_json(std::span<const SizeRow> rows);
std::string groups_as_json(std::span<const SizeRow> rows);
std::string largest_as_json(std::span<const LargeElement> elements);

}  // namespace pbtool
