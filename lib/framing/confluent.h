// Confluent's header on one Kafka record: a schema's id, then indexes that pick a message in that schema.
#pragma once

#include "framing/framing.h"

namespace pbtool {

struct ConfluentHeader {
  uint32_t schema_id = 0;
  std::string_view schema_guid = {};  // 16 bytes that take the place of the id
  std::vector<uint32_t> type_indexes = {};
  size_t size = 0;
};

ConfluentHeader read_confluent_header(std::string_view record);

}  // namespace pbtool
