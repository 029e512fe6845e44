// libprotobuf as a second opinion: its own reading of the test schemas, and random messages of them.
#pragma once

#include <google/protobuf/message.h>

#include <memory>
#include <string>

#include "support/random.h"

namespace pbtool::test {

using Message = google::protobuf::Message;

std::unique_ptr<Message> new_message(const std::string& type_name);
std::unique_ptr<Message> random_message(const std::string& type_name, Random& random);

// nullptr if libprotobuf refuses the bytes.
std::unique_ptr<Message> parse_message(const std::string& type_name, const std::string& bytes);

std::string deterministic_bytes(const Message& message);

// Another encoding of the same fields: shuffled, with messages split in two, single values sent twice,
// lists packed or unpacked, and varints padded.
std::string scrambled(const google::protobuf::Descriptor& type, std::string_view bytes, Random& random);

}  // namespace pbtool::test
