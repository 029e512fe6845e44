// A message's position in its file, as Confluent headers give it: its index among the top-level messages,
// then among the nested ones at each level.
#pragma once

#include <cstdint>
#include <vector>

#include "base/warnings.h"
#include "schema/schema.h"

namespace pbtool {

// In the one loaded file that no other imports.
const MessageType& type_at_indexes(const Schema& schema, const std::vector<uint32_t>& indexes,
                                   Warnings& warnings);

std::vector<uint32_t> indexes_of_type(const Schema& schema, const MessageType& type);

}  // namespace pbtool
