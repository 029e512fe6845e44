// The codec against libprotobuf on seeded random messages, in every direction.
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>

#include <nlohmann/json.hpp>

#include "base/quote.h"
#include "message/view.h"
#include "oracle/oracle.h"
#include "support/codec.h"

namespace pbtool::test {
namespace {

namespace pb = google::protobuf;

constexpr uint64_t kSeeds = 300;

void for_each_message(std::initializer_list<std::string> types,
                      const std::function<void(Codec&, const Message&, Random&)>& check) {
  for (const std::string& type : types) {
    Codec codec(type);
    for (uint64_t seed = 0; seed < kSeeds; ++seed) {
      INFO(type, ", seed ", seed);
      Random random(seed);
      check(codec, *random_message(type, random), random);
    }
  }
}

std::string their_text(const Message& message) {
  std::string text;
  REQUIRE(pb::TextFormat::PrintToString(message, &text));
  return text;
}

TEST_CASE("binary output is libprotobuf's deterministic form") {
  for_each_message({"kinds2.All", "kinds3.All"}, [](Codec& codec, const Message& message, Random&) {
    const std::string bytes = deterministic_bytes(message);
    CHECK(quote(codec.canonical(bytes)) == quote(bytes));
    CHECK(codec.warnings == std::string());
  });
}

TEST_CASE("protoc-style text is libprotobuf's, and reads back") {
  for_each_message({"kinds2.All", "kinds3.All"}, [](Codec& codec, const Message& message, Random&) {
    const std::string bytes = deterministic_bytes(message);
    codec.printing.protoc_style = true;
    CHECK(codec.print(kTextFormat, bytes) == their_text(message));
    CHECK(quote(codec.from_text(their_text(message))) == quote(bytes));
  });
}

TEST_CASE("readable text means the same to libprotobuf") {
  for_each_message({"kinds2.All", "kinds3.All"}, [](Codec& codec, const Message& message, Random&) {
    const std::string bytes = deterministic_bytes(message);
    const std::string text = codec.print(kTextFormat, bytes);
    const std::unique_ptr<Message> read = new_message(codec.type.full_name);
    REQUIRE(pb::TextFormat::ParseFromString(text, read.get()));
    CHECK(their_text(*read) == their_text(message));
    CHECK(quote(codec.from_text(text)) == quote(bytes));
  });
}

// 3.21 has no JSON for groups or extensions, so proto2 is checked against itself below and by the conformance
// suite.
TEST_CASE("JSON means the same to libprotobuf, both ways") {
  for_each_message({"kinds3.All"}, [](Codec& codec, const Message& message, Random&) {
    const std::string bytes = deterministic_bytes(message);
    const std::unique_ptr<Message> read = new_message(codec.type.full_name);
    REQUIRE(pb::util::JsonStringToMessage(codec.json(bytes), read.get()).ok());
    CHECK(their_text(*read) == their_text(message));

    std::string json;
    REQUIRE(pb::util::MessageToJsonString(message, &json).ok());
    CHECK(quote(codec.from_json(json)) == quote(bytes));
  });
}

TEST_CASE("JSON reads back under every option, and with its keys in any order") {
  for_each_message({"kinds2.All", "kinds3.All"}, [](Codec& codec, const Message& message, Random& random) {
    const std::string bytes = deterministic_bytes(message);
    codec.printing = {false, random.one_in(2), random.one_in(2), random.one_in(2), random.one_in(2)};
    const std::string json = codec.json(bytes);
    CHECK(quote(codec.from_json(json)) == quote(bytes));
    CHECK(quote(codec.from_json(nlohmann::json::parse(json).dump())) == quote(bytes));
  });
}

TEST_CASE("shuffled, repeated, split and unpacked encodings merge as in libprotobuf") {
  for_each_message({"kinds2.All", "kinds3.All"}, [](Codec& codec, const Message& message, Random& random) {
    // A second message on top brings rival values for singular fields, oneofs and map keys.
    std::string bytes = deterministic_bytes(message);
    if (random.one_in(2)) bytes += deterministic_bytes(*random_message(codec.type.full_name, random));
    bytes = scrambled(*message.GetDescriptor(), bytes, random);
    const std::unique_ptr<Message> merged = parse_message(codec.type.full_name, bytes);
    REQUIRE(merged != nullptr);
    const std::string expected = deterministic_bytes(*merged);
    codec.printing.protoc_style = true;
    CHECK(quote(codec.canonical(bytes)) == quote(expected));
    CHECK(codec.print(kTextFormat, bytes) == their_text(*merged));
    // Merged durations may have no JSON form. If so, that must not depend on the encoding either.
    std::string json[2];
    error_of([&] { json[0] = codec.json(bytes); });
    error_of([&] { json[1] = codec.json(expected); });
    CHECK(json[0] == json[1]);
  });
}

TEST_CASE("damaged bytes are refused if libprotobuf refuses them, and otherwise survive text") {
  int refused = 0;
  int accepted = 0;
  for_each_message({"kinds3.All"}, [&](Codec& codec, const Message& message, Random& random) {
    std::string bytes = deterministic_bytes(message) + "\x28\x01";
    bytes[random.below(bytes.size())] ^= static_cast<char>(1 << random.below(8));
    std::string canonical;
    const std::string error = error_of([&] { canonical = codec.canonical(bytes); });
    if (error == Has{"more than 32 bits"})
      return;  // which libprotobuf lets through, against the conformance suite
    CHECK_MESSAGE((error == "no error") == (parse_message(codec.type.full_name, bytes) != nullptr), error);
    ++(error == "no error" ? accepted : refused);
    if (error != "no error") return;
    const std::string text = codec.print(kTextFormat, bytes);
    if (text.find("nan") == std::string::npos) CHECK(quote(codec.from_text(text)) == quote(canonical));
  });
  CHECK(refused > 30);
  CHECK(accepted > 30);
}

// A message that comes in two parts is always checked through views.
TEST_CASE("the quick check of a message misses nothing that views would say") {
  int clean = 0;
  int faulty = 0;
  for_each_message({"kinds2.All", "kinds3.All"}, [&](Codec& codec, const Message& message, Random& random) {
    const std::string whole =
        scrambled(*message.GetDescriptor(), deterministic_bytes(message), random) + "\x28\x01";
    const Value nothing;
    for (int round = 0; round < 10; ++round) {
      std::string bytes = whole;
      bytes[random.below(bytes.size())] ^= static_cast<char>(1 << random.below(8));
      Limits limits;
      if (random.one_in(4)) limits.max_depth = static_cast<uint32_t>(random.below(4));
      const auto findings = [&](const Value* second_part) {
        Warnings warnings;
        Reader reader(schema(), limits, UnknownFields::kKeep, warnings);
        Value value = reader.start(bytes);
        value.next = second_part;
        std::string text = error_of([&] { open_all(reader, codec.type, value); });
        for (const Warning& warning : warnings.take()) text += warning.diagnostic.cause;
        return reader.tally().unknown == 0 ? text : text + "; unknown fields";
      };
      const std::string expected = findings(&nothing);
      CHECK(findings(nullptr) == expected);
      ++(expected == "no error" ? clean : faulty);
    }
  });
  CHECK(clean > 300);
  CHECK(faulty > 300);
}

}  // namespace
}  // namespace pbtool::test
