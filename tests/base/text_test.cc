// Numbers, times, base64, UTF-8 and quoting.
#include <bit>
#include <cmath>
#include <cstdio>
#include <numeric>

#include "base/base64.h"
#include "base/block.h"
#include "base/number_text.h"
#include "base/quote.h"
#include "base/source_text.h"
#include "base/string_order.h"
#include "base/suggest.h"
#include "base/time_text.h"
#include "base/utf8.h"
#include "support/codec.h"
#include "support/random.h"

namespace pbtool::test {
namespace {

template <typename Real>
std::string like_protoc(Real value) {
  char text[kNumberRoom];
  return {text, write_like_protoc(text, value)};
}

template <typename Real>
std::string shortest(Real value) {
  char text[kNumberRoom];
  return {text, write_shortest(text, value)};
}

template <typename Real>
std::string by_printf(Real value, int few, int all) {
  char text[64];
  std::snprintf(text, sizeof text, "%.*g", few, static_cast<double>(value));
  if (parse_real<Real>(text) != value)
    std::snprintf(text, sizeof text, "%.*g", all, static_cast<double>(value));
  return text;
}

TEST_CASE("protoc's digits") {
  CHECK(like_protoc(100000.0F) == "100000");
  CHECK(like_protoc(1e6F) == "1e+06");
  CHECK(like_protoc(1234567.0F) == "1234567");
  CHECK(like_protoc(1.0F / 3) == "0.333333343");
  CHECK(like_protoc(1e-45F) == "1.40129846e-45");
  CHECK(like_protoc(1e15) == "1e+15");
  CHECK(like_protoc(5e-324) == "4.94065645841247e-324");
  CHECK(like_protoc(-0.0) == "-0");
  CHECK(like_protoc(-INFINITY) == "-inf");
  CHECK(like_protoc(-NAN) == "nan");
}

TEST_CASE("random reals print as printf does, and their shortest form reads back") {
  Random random(1);
  for (int i = 0; i < 50000; ++i) {
    const double scale = std::pow(10.0, static_cast<double>(random.below(50)) - 30);
    const double wide =
        i % 2 == 0 ? std::bit_cast<double>(random.bits()) : static_cast<double>(random.number()) * scale;
    const auto narrow =
        i % 2 == 0 ? std::bit_cast<float>(static_cast<uint32_t>(random.bits())) : static_cast<float>(wide);
    if (std::isnormal(wide)) {
      REQUIRE(like_protoc(wide) == by_printf(wide, 15, 17));
      REQUIRE(parse_real<double>(shortest(wide)) == wide);
    }
    if (std::isnormal(narrow)) {
      REQUIRE(like_protoc(narrow) == by_printf(narrow, 6, 9));
      REQUIRE(parse_real<float>(shortest(narrow)) == narrow);
    }
  }
  CHECK(shortest(0.1F) == "0.1");
  CHECK(shortest(0.0001) == "0.0001");
  CHECK(shortest(1e21) == "1e+21");
}

TEST_CASE("reals out of range become infinity or zero, with their sign") {
  CHECK(parse_real<float>("-1e39") == -INFINITY);
  CHECK(parse_real<double>("0.001e400") == INFINITY);
  CHECK(parse_real<double>("1000e-400") == 0.0);
  CHECK(std::signbit(parse_real<double>("-1e-99999999999999999999").value_or(1)));
  CHECK(!parse_real<double>("1,5"));
}

TEST_CASE("whole numbers are read without rounding") {
  const auto read = [](std::string_view text) -> std::string {
    Integer number;
    const IntegerStatus status = parse_whole_number(text, number);
    if (status != IntegerStatus::kOk) return status == IntegerStatus::kFraction ? "fraction" : "too large";
    return (number.negative ? "-" : "") + std::to_string(number.magnitude);
  };
  CHECK(read("9007199254740993") == "9007199254740993");
  CHECK(read("1.8446744073709551615e19") == "18446744073709551615");
  CHECK(read("-1200e-2") == "-12");
  CHECK(read("0.0e999999") == "0");
  CHECK(read("10.010e2") == "1001");
  CHECK(read("1.5") == "fraction");
  CHECK(read("18446744073709551616") == "too large");
  CHECK(read("1e999999999999") == "too large");
}

TEST_CASE("times") {
  CHECK(timestamp_text({kEarliestTimestamp, 0}) == "0001-01-01T00:00:00Z");
  CHECK(timestamp_text({-1, 500'000'000}) == "1969-12-31T23:59:59.500Z");
  CHECK(parse_timestamp("2024-02-29T01:00:00.25+01:00").value_or(Time()).seconds == 1709164800);
  CHECK(!parse_timestamp("2023-02-29T00:00:00Z"));
  CHECK(!parse_timestamp("0001-01-01T00:00:00+00:01"));
  CHECK(duration_text({0, -1000}) == "-0.000001s");
  CHECK(parse_duration("-1.5s").value_or(Time()).nanos == -500'000'000);
  CHECK(!parse_duration("1.0000000001s"));
}

TEST_CASE("base64 reads back at every length, padded or not") {
  Random random(2);
  for (int i = 0; i < 200; ++i) {
    const std::string bytes = random.bytes(i == 0 ? 100000 : 20);
    Buffer text;
    append_base64(text, bytes);
    for (const std::string_view spelled : {text.view(), text.view().substr(0, text.view().find('='))}) {
      Buffer read;
      CHECK(decode_base64(read, spelled) == std::string_view::npos);
      CHECK(read.view() == bytes);
    }
  }
  Buffer out;
  CHECK(decode_base64(out, "-_8") == std::string_view::npos);
  CHECK(out.view() == "\xfb\xff");
  CHECK(decode_base64(out, "QUJD*") == 4);
  CHECK(decode_base64(out, "QUJDR") == 4);
}

TEST_CASE("UTF-8 is checked at every position of a block") {
  for (const char* bad : {"\x80", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82"}) {
    for (size_t before = 0; before < 40; ++before) {
      const std::string text = std::string(before, 'a') + bad;
      CHECK(find_invalid_utf8(text) == before);
      CHECK(!is_utf8(text, text.data() + text.size()));
      CHECK(is_utf8({text.data(), before}, text.data() + text.size()));
    }
  }
}

TEST_CASE("the last bytes of a text are loaded as they are, with zeros after them") {
  const std::string text = "\x81\x82\x83\x84\x85\x86\x87\x88\x89\x8a\x8b\x8c\x8d\x8e\x8f";
  for (size_t size = 0; size < kBlockSize; ++size) {
    std::string loaded(kBlockSize, '?');
    store_block(loaded.data(), load_tail(text.data(), text.data() + size));
    CHECK(loaded == text.substr(0, size) + std::string(kBlockSize - size, '\0'));
  }
}

TEST_CASE("no control character gets through a literal or a message") {
  const std::string text = "\x1b[2J\x7f\xc2\x9b é";
  Buffer json;
  CHECK(append_json_string(json, text));
  CHECK(json.view() == R"("\u001b[2J\u007f\u009b é")");
  CHECK(quote(text) == R"("\033[2J\177\302\233 é")");
  CHECK(printable(text + "\xff") == R"(\033[2J\177\302\233 é\377)");
}

TEST_CASE("a character that straddles two chunks of a long string stays whole") {
  for (size_t before = 8185; before < 8195; ++before) {
    const std::string text = std::string(before, 'a') + "🙂z";
    CHECK(quote(text) == '"' + text + '"');
  }
}

TEST_CASE("other encodings are named") {
  CHECK(checked_text("\xEF\xBB\xBFok") == "ok");
  CHECK(error_of([] { checked_text(wire("ff fe 'a' 00")); }) == Has{"UTF-16"});
  CHECK(error_of([] { checked_text(wire("00 'a' 00 'b'")); }) == Has{"UTF-16"});
  CHECK(error_of([] { checked_text("é\n é\xe9"); }) == Has{"2:3: the text is not UTF-8"});
}

TEST_CASE("suggestions") {
  CHECK(suggestion("quantty", {"quantity", "sku"}, "fields") == "did you mean quantity?");
  CHECK(suggestion("BucketLimit", {"bucket", "bucket_limit"}, "fields") == "did you mean bucket_limit?");
  CHECK(suggestion("zzz", {"a", "b"}, "fields") == "the fields are a, b");
}

TEST_CASE("sorted_order agrees with a stable sort") {
  Random random(5);
  std::vector<std::string> keys(3000);
  for (std::string& key : keys)
    key = std::string(random.below(20), random.one_in(2) ? 'a' : '\0') + random.bytes(1);
  std::vector<uint32_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return keys[a] < keys[b]; });
  CHECK(sorted_order(std::vector<std::string_view>(keys.begin(), keys.end())) == order);
}

}  // namespace
}  // namespace pbtool::test
