#include "framing/confluent.h"

#include "base/format.h"
#include "framing/whole.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

[[noreturn]] void fail_header(std::string cause) {
  throw Error({.cause = std::move(cause)}, Fault::kMalformed);
}

class ConfluentFramer final : public WholeFramer {
 public:
  using WholeFramer::WholeFramer;

  std::optional<Frame> next(std::string_view window, bool complete) override {
    std::optional<Frame> frame = WholeFramer::next(window, complete);
    if (frame) {
      const ConfluentHeader header = read_confluent_header(window);
      attributes_ = attributes_of(header.label);
      frame->header = window.substr(0, header.size);
      frame->payload = window.substr(frame->header.size());
    }
    return frame;
  }
};

void append_confluent(Buffer& out, std::string_view payload, const FrameLabel& label) {
  out.push(label.schema_guid.empty() ? 0 : 1);
  out.append(label.schema_guid);
  if (label.schema_guid.empty()) append_big_endian(out, label.schema_id);
  if (label.type_indexes == std::vector<uint32_t>{0}) {
    out.push(0);
  } else {
    append_varint(out, zigzag(static_cast<int64_t>(label.type_indexes.size())));
    for (const uint32_t index : label.type_indexes) append_varint(out, zigzag(index));
  }
  out.append_large(payload);
}

}  // namespace

ConfluentHeader read_confluent_header(std::string_view record) {
  if (!record.empty() && record[0] != 0 && record[0] != 1) {
    fail_header(
        format("a Confluent record starts with 0x00 or 0x01, not {:#04x}", static_cast<uint8_t>(record[0])));
  }
  const size_t id_end = record.starts_with('\1') ? 17 : 5;
  const char* end = record.data() + record.size();
  const char* at = record.size() < id_end ? end : record.data() + id_end;
  const auto read_number = [&] {
    uint64_t raw = 0;
    at = read_varint(at, end, raw);
    if (at == nullptr)
      throw Error({.cause = "truncated: the data ends inside the Confluent header"}, Fault::kCutShort);
    if (unzigzag(raw) < 0 || unzigzag(raw) > INT32_MAX) {
      fail_header(format("the Confluent header has the message index {}", unzigzag(raw)));
    }
    return static_cast<uint32_t>(unzigzag(raw));
  };
  ConfluentHeader header;
  const uint32_t count = read_number();
  if (count > Limits::kDeepest) fail_header(format("the Confluent header claims {} message indexes", count));
  for (uint32_t i = 0; i < count; ++i) header.label.type_indexes.push_back(read_number());
  if (count == 0) header.label.type_indexes = {0};
  if (record[0] == 0) header.label.schema_id = read_big_endian(record.data() + 1);
  if (record[0] == 1) header.label.schema_guid = record.substr(1, id_end - 1);
  header.size = static_cast<size_t>(at - record.data());
  return header;
}

const Framing kConfluentFraming = {"confluent", "a Kafka record with a Confluent schema registry header",
                                   false, make_framer<ConfluentFramer>, append_confluent};

}  // namespace pbtool
