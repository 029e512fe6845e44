// Confluent's header on one Kafka record: a schema's id, then indexes that pick a message in that schema.
#pragma once

#include "framing/framing.h"

namespace pbtool {

struct ConfluentHeader {
  FrameLabel label;
  size_t size = 0;
};

ConfluentHeader read_confluent_header(std::string_view record);

}  // namespace pbtool
