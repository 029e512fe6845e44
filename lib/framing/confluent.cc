#include "framing/confluent.h"

#include "base/format.h"
#include "framing/whole.h"
#include "io/text_encoding.h"
#include "schema/type_indexes.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

constexpr std::string_view kIndexesAttribute = "@message_indexes";
constexpr std::string_view kConfluentAttributes[] = {kSchemaIdAttribute, kIndexesAttribute};
constexpr size_t kGuidDigits = 32;
[[noreturn]] void fail_header(std::string cause) {
  throw Error({.cause = std::move(cause)}, Fault::kMalformed);
}

class ConfluentFramer final : public WholeFramer {
 public:
  using WholeFramer::WholeFramer;

  std::optional<Frame> next(std::string_view window, bool complete) override {
    std::optional<Frame> frame = WholeFramer::next(window, complete);
    if (frame) {
      frame->header = window.substr(0, read_confluent_header(window).size);
      frame->payload = window.substr(frame->header.size());
    }
    return frame;
  }
};

// Such as [1, 0], for the first message inside the second.
std::string indexes_text(const std::vector<uint32_t>& indexes) {
  std::string text;
  for (const uint32_t index : indexes) text += format("{}{}", text.empty() ? "" : ", ", index);
  return format("[{}]", text);
}

void append_confluent(Buffer& out, std::string_view payload, const Attributes& attributes) {
  const std::string& id = attributes.at(kSchemaIdAttribute);
  const std::string& indexes = attributes.at(kIndexesAttribute);
  out.push(id.size() == kGuidDigits ? 1 : 0);
  id.size() == kGuidDigits ? out.append(kHexEncoding.decode(id))
                           : append_big_endian(out, static_cast<uint32_t>(std::stoul(id)));
  // The first message is written as a list of no indexes.
  const std::vector<std::string_view> parts =
      split(indexes == "[0]" ? "" : std::string_view(indexes).substr(1), ',');
  append_varint(out, zigzag(static_cast<int64_t>(parts.size())));
  for (const std::string_view part : parts) append_varint(out, zigzag(std::stol(std::string(part))));
  out.append_large(payload);
}

void read_attributes(std::string_view frame, RecordType& type, bool may_choose, Warnings& warnings) {
  ConfluentHeader header;
  try {
    header = read_confluent_header(frame);
  } catch (const Error&) {
    if (may_choose) throw;
    return;  // The framer will report it, with its place.
  }
  std::string& id = type.attributes[kSchemaIdAttribute];
  if (header.schema_guid.empty()) id = std::to_string(header.schema_id);
  for (const char byte : header.schema_guid) id += format("{:02x}", static_cast<uint8_t>(byte));
  type.attributes[kIndexesAttribute] = indexes_text(header.type_indexes);
  if (may_choose) type.message = &type_at_indexes(*type.schema, header.type_indexes, warnings);
}

Attributes confluent_attributes(const RecordType& type, bool is_part) {
  if (is_part) fail("a Confluent header names the whole message, not a part that --select takes out");
  Attributes attributes = type.attributes;
  if (!attributes.contains(kIndexesAttribute)) {
    if (!type.is_known()) fail("a Confluent header says which message follows", "name it with --type");
    attributes[kIndexesAttribute] = indexes_text(indexes_of_type(*type.schema, *type.message));
  }
  if (!attributes.contains(kSchemaIdAttribute))
    fail("a Confluent header holds the schema's id in the registry", "give it with --schema-id");
  return attributes;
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
  for (uint32_t i = 0; i < count; ++i) header.type_indexes.push_back(read_number());
  if (count == 0) header.type_indexes = {0};
  if (record[0] == 0) header.schema_id = read_big_endian(record.data() + 1);
  if (record[0] == 1) header.schema_guid = record.substr(1, id_end - 1);
  header.size = static_cast<size_t>(at - record.data());
  return header;
}

const Framing kConfluentFraming = {.name = "confluent",
                                   .description = "a Kafka record with a Confluent schema registry header",
                                   .holds_many = false,
                                   .framer = make_framer<ConfluentFramer>,
                                   .append = append_confluent,
                                   .attributes = kConfluentAttributes,
                                   .read_header = read_attributes,
                                   .attributes_for = confluent_attributes};

}  // namespace pbtool
