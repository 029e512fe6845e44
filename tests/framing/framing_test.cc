// Every reader of records, fed its input whole, split at every byte, and a byte at a time.
#include "base/crc32c.h"
#include "base/format.h"
#include "ecosystem/ecosystem.h"
#include "framing/confluent.h"
#include "framing/record_reader.h"
#include "support/random.h"
#include "support/shell.h"
#include "support/trickle.h"

namespace pbtool::test {
namespace {

using MakeFramer = std::unique_ptr<Framer> (*)(const Limits&);

// What a reader that keeps going finds, as "[payload]" for each record and "<summary>" for each fault.
std::string transcript(Input input, MakeFramer framer, bool is_text) {
  const Limits limits = {.max_size = 1000};
  RecordReader reader(input, framer(limits), limits, is_text, OnDamage::kSkip);
  std::string seen;
  for (Record record;;) {
    try {
      if (!reader.read(record)) return seen;
      seen += is_text
                  ? format("{}:{}[{}]", record.origin.place.line, record.origin.place.column, record.payload)
                  : format("[{}]", record.payload);
    } catch (const Error& error) {
      seen += format("<{}>", error.diagnostic().summary());
    }
  }
}

std::string records_in(const std::string& bytes, MakeFramer framer, bool is_text = false) {
  std::string whole = transcript(Input::of(bytes), framer, is_text);
  for (size_t at = 0; at <= bytes.size(); ++at)
    REQUIRE(transcript(Trickle::split_at(bytes, at), framer, is_text) == whole);
  CHECK(transcript(Trickle::byte_by_byte(bytes), framer, is_text) == whole);
  return whole;
}

std::string framed(const Framing& framing, const std::vector<std::string>& payloads) {
  Buffer out;
  for (const std::string& payload : payloads) framing.append(out, payload, {});
  return std::string(out.view());
}

TEST_CASE("each framing has the bytes that its specification gives") {
  const std::vector<std::string> one = {wire("08 01")};
  CHECK(framed(kVarintFraming, one) == wire("02 08 01"));
  CHECK(framed(kU32BigFraming, one) == wire("00000002 08 01"));
  CHECK(framed(kU32LittleFraming, one) == wire("02000000 08 01"));
  CHECK(framed(kGrpcFraming, one) == wire("00 00000002 08 01"));
  CHECK(framed(kTfRecordFraming, one) == wire("0200000000000000 78270b34 08 01 14275611"));
}

TEST_CASE("records come back, empty ones too, and a cut anywhere else than between them is an error") {
  const std::string large(200, 'x');
  for (const Framing* framing : all_framings()) {
    if (!framing->holds_many || framing->append == nullptr) continue;
    INFO(framing->name);
    CHECK(records_in("", framing->framer) == std::string());
    CHECK(records_in(framed(*framing, {"a", "", large, ""}), framing->framer) ==
          format("[a][][{}][]", large));
    const std::string first = framed(*framing, {"a"});
    const std::string both = framed(*framing, {"a", "bcd"});
    for (size_t size = first.size() + 1; size < both.size(); ++size) {
      CHECK(records_in(both.substr(0, size), framing->framer) ==
            Has{format("[a]<record 1, byte {}: truncated", first.size())});
    }
  }
}

TEST_CASE("a length past the limit is refused before any of it is read") {
  Input endless = Trickle::split_at(wire("ff ff ff ff 0f"), 5);
  CHECK(transcript(std::move(endless), kVarintFraming.framer, false) == Has{"--max-size"});
}

TEST_CASE("TFRecord damage is found by checksum, and reading goes on at the next good record") {
  const std::string good = framed(kTfRecordFraming, {"one", "two", "three"});
  for (size_t at = 19; at < 38; ++at) {
    std::string flipped = good;
    flipped[at] ^= 1;
    const std::string seen = records_in(flipped, kTfRecordFraming.framer);
    CHECK(seen == Has{"[one]<record 1, byte 19: the checksum"});
    CHECK(seen.ends_with(">[three]"));
    CHECK(records_in(std::string(good).erase(at, 1), kTfRecordFraming.framer).ends_with(">[three]"));
  }
  std::string nested = framed(kTfRecordFraming, {"x" + framed(kTfRecordFraming, {"inner"}), "next"});
  nested[12] ^= 1;
  CHECK(records_in(nested, kTfRecordFraming.framer) != Has{"inner"});
}

TEST_CASE("gRPC frames may be compressed, and trailers are no records") {
  const std::string gzipped = Shell().out("gzip -n", "packed");
  std::string body = framed(kGrpcFraming, {"plain", gzipped, "snappy", "last", "grpc-status: 0\r\n"});
  body[10] = body[15 + gzipped.size()] = 1;
  body[body.size() - 21] = static_cast<char>(0x80);
  const std::string seen = records_in(body, kGrpcFraming.framer);
  CHECK(seen == Has{"[plain][packed]<record 2"});
  CHECK(seen.ends_with("not with gzip, deflate, zstd, lz4 or Snappy>[last]"));
}

TEST_CASE("Confluent headers") {
  CHECK(records_in(wire("00 00000007 00 'rest'"), kConfluentFraming.framer) == "[rest]");
  CHECK(records_in(wire("01 '0123456789abcdef' 02 02 'rest'"), kConfluentFraming.framer) == "[rest]");
  CHECK(records_in(wire("00 000000"), kConfluentFraming.framer) == Has{"truncated"});
  const ConfluentHeader label = read_confluent_header(wire("00 00000107 04 02 00"));
  CHECK(label.schema_id == 263);
  CHECK(label.type_indexes == std::vector<uint32_t>{1, 0});
}

TEST_CASE("JSON values are found one a line or indented") {
  const auto values = [](const std::string& text) { return records_in(text, kJsonFormat.splitter, true); };
  CHECK(values("\xEF\xBB\xBF{} {\"a\":\"}\\\"\\\\\"}\r\n\n[\n{}\n]\"s\"\n12") ==
        "1:1[{}]1:4[{\"a\":\"}\\\"\\\\\"}]3:1[[\n{}\n]]5:2[\"s\"]6:1[12]");
  CHECK(values("{\"a\":1,\n{\"b\":\"cut\n{}") == "1:1[{\"a\":1,\n]2:1[{\"b\":\"cut\n]3:1[{}]");
}

// A byte at a time, the splitter never has enough to look at a whole stretch.
TEST_CASE("long JSON values end at the same place however they arrive, even broken ones") {
  constexpr const char* kPieces[] = {R"("a}":)", R"("[[ a longer string ]",)", "12, ",     "{", "[", "]", "}",
                                     "\n",       R"("k":{"x":[]},)",           R"("\"\\")"};
  Random random(3);
  for (int round = 0; round < 40; ++round) {
    std::string text = "{[[";
    while (text.size() < 300)
      text += random.one_in(60) ? "\"" : kPieces[random.below(std::size(kPieces) - round % 2)];
    CHECK(!records_in(text, kJsonFormat.splitter, true).empty());
  }
}

TEST_CASE("text records are parted by lines of three dashes") {
  const auto records = [](const std::string& text) { return records_in(text, kTextFormat.splitter, true); };
  CHECK(records("") == std::string());
  CHECK(records("a: '---'\n--- \r\n---\n----\n") == "1:1[a: '---'\n]3:1[]4:1[----\n]");
  CHECK(records("---\n") == "1:1[]2:1[]");
}

TEST_CASE("CRC-32C is the same with and without the processor's help") {
  CHECK(crc32c("123456789") == 0xE3069283);
  Random random(4);
  for (int i = 0; i < 500; ++i) {
    const std::string bytes = random.bytes(100);
    CHECK(crc32c(bytes) == crc32c_portable(bytes));
  }
}

}  // namespace
}  // namespace pbtool::test
