// Compression, its detection, hex and base64.
#include "base/format.h"
#include "input/detect.h"
#include "support/random.h"
#include "support/shell.h"
#include "support/trickle.h"

namespace pbtool::test {
namespace {

struct Collected final : Sink {
  void write(std::string_view more) override { bytes += more; }
  std::string bytes;
};

std::string compressed(const Compression& compression, std::string_view bytes) {
  Collected out;
  const std::unique_ptr<Sink> sink = compressing_sink(out, compression);
  sink->write(bytes);
  sink->finish();
  return out.bytes;
}

std::string detected(Input input, const Framing* framing = nullptr) {
  InputDescription found;
  decompress(found, input, framing, ReadOptions({}, {}));
  return found.compression == nullptr ? "none" : std::string(found.compression->name);
}

const std::string kZlibHello = wire("78 9c cb 48 cd c9 c9 07 00 06 2c 02 15");

TEST_CASE("members are joined, wherever the input is split") {
  for (const auto& [compression, member] : {std::pair{&kGzip, compressed(kGzip, "hello")},
                                            {&kZstd, compressed(kZstd, "hello")},
                                            {&kZlib, kZlibHello}}) {
    const std::string twice = member + member;
    for (size_t at = 0; at <= twice.size(); ++at) {
      CHECK(detected(Trickle::split_at(twice, at)) == compression->name);
      CHECK(decompressed(Trickle::split_at(twice, at), *compression).read_all(Limits()) == "hellohello");
    }
    const Compression& used = *compression;
    CHECK(error_of([&] {
            decompressed(Input::of(twice.substr(0, twice.size() - 1)), used).read_all(Limits());
          }) == Has{"truncated"});
  }
}

TEST_CASE("gzip reads what is written, and data that swells stops at the limit") {
  const std::string bytes = Random(5).bytes(1000000) + std::string(3000000, 'x');
  CHECK(Shell().out("gzip -d", compressed(kGzip, bytes)) == bytes);
  Input input = decompressed(Input::of(compressed(kZstd, bytes)), kZstd);
  CHECK(error_of([&] { input.read_all({.max_size = 2000000}); }) == Has{"--max-size"});
}

TEST_CASE("detection never claims what reads well as it is") {
  for (const char* message :
       {"78 01", "78 9c 01", "08 1d 10 01", "28 b5 2f fd 01 00 00 00 00", "50 2a 4d 18 00 00 00"}) {
    CHECK(detected(Trickle::byte_by_byte(wire(message))) == "none");
  }
  CHECK(detected(Input::of(wire("08 1d 12 09 'cut'"))) == "none");
  CHECK(detected(Trickle::byte_by_byte(wire("08 1d 00000000 'z' 01 'a'")), &kVarintFraming) == "none");
  Buffer record;
  kTfRecordFraming.append(record, std::string(0x088b1f, 'x'), {});
  CHECK(detected(Input::of(std::string(record.view()))) == "none");
}

TEST_CASE("hex and base64 as people paste them") {
  for (const char* text :
       {"0a02FF00", "0A 02\r\nff 00\n", "0x0a, 0x2, 0xFF, 0x00", "\\x0a\\x02\\xff\\x00", "0a:02:ff:00"}) {
    CHECK(kHexEncoding.decode(text) == wire("0a 02 ff 00"));
  }
  CHECK(error_of([] { kHexEncoding.decode("0a 0"); }) == Has{"1:4: a hex digit is left over"});
  CHECK(error_of([] { kHexEncoding.decode("00000000: 0a02  .."); }) == Has{"xxd -r"});
  for (const char* text : {"CgL/AA==", "CgL_AA", "Cg\r\nL/AA==\n", "Cg==Av8=AA=="}) {
    CHECK(kBase64Encoding.decode(text) == wire("0a 02 ff 00"));
  }
  CHECK(error_of([] { kBase64Encoding.decode("CgL/\nA*"); }) == Has{"2:2: expected a base64 digit"});
}

TEST_CASE("hex and base64 read the same wherever they are split, up to the same fault") {
  const auto read = [](const TextEncoding& encoding, Input text) {
    Input bytes = encoding.decoded(std::move(text));
    try {
      return std::string(bytes.read_all(Limits()));
    } catch (const Error& error) {
      return format("{} then {}", bytes.window(), error.diagnostic().summary());
    }
  };
  struct Case {
    const TextEncoding& encoding;
    std::string text;
    std::string result;
  };
  for (const Case& each : std::vector<Case>{
           {kHexEncoding,
            "\xEF\xBB\xBF"
            "61 62\r\n0x63,0x9:\\x64\\x65",
            "abc\tde"},
           {kHexEncoding, repeated("6162", 20) + '\n', repeated("ab", 20)},
           {kHexEncoding, "61\n62 6", "ab then 2:4: a hex digit is left over: each byte takes two"},
           {kHexEncoding, "616200x63", "ab" + wire("00") + " then 1:7: expected a hex digit, found \"x\""},
           {kHexEncoding, "61620", "ab then 1:5: a hex digit is left over: each byte takes two"},
           {kBase64Encoding, "YW\nJjZA==ZQ", "abcde"},
           {kBase64Encoding, "YWJj\nYWJj *", "abcabc then 2:6: expected a base64 digit, found \"*\""}}) {
    CHECK(read(each.encoding, Trickle::byte_by_byte(each.text)) == each.result);
    for (size_t at = 0; at <= each.text.size(); ++at)
      CHECK(read(each.encoding, Trickle::split_at(each.text, at)) == each.result);
  }
  CHECK(read(kHexEncoding, Trickle::byte_by_byte("00000000: 0a02")) ==
        Has{"1:9: this is a dump with offsets"});
  CHECK(read(kBase64Encoding, Input::of("YW" + std::string(1'000'000, ' ') + "Jj")) == "abc");
  CHECK((read(kHexEncoding, Input::of(' ' + repeated("6162", 200'000))) == repeated("ab", 200'000)));
}

}  // namespace
}  // namespace pbtool::test
