// The one-pass converters against the general ones. Codec runs both on every small input and compares their
// results, errors and warnings, so these tests only have to supply inputs that are straight, or nearly.
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "format/json/straight_parser.h"
#include "format/json/straight_printer.h"
#include "format/text/straight_parser.h"
#include "format/text/straight_printer.h"
#include "oracle/oracle.h"
#include "support/codec.h"

namespace pbtool::test {
namespace {

// A whole random message nearly always has some field that is not straight, so this keeps only a few.
std::string few_fields(const std::string& type, Random& random) {
  const std::string bytes = deterministic_bytes(*random_message(type, random));
  const uint64_t kept = random.bits() & random.bits();
  std::string some;
  Cursor cursor(bytes);
  for (WireField field; cursor.read(field);) {
    if ((kept >> field.number % 64 & 1) != 0) some += field.whole();
  }
  return some;
}

template <typename Straight>
bool is_printed_straight(const MessageType& type, std::string_view bytes) {
  Warnings warnings;
  Reader reader(schema(), {}, UnknownFields::kKeep, warnings);
  Buffer out;
  return Straight(reader, out, {}).print(type, reader.start(bytes), 0);
}

template <typename Straight, typename Lexer>
bool is_parsed_straight(const MessageType& type, std::string_view text, bool (Straight::*parse)()) {
  Warnings warnings;
  MessageBuilder builder(schema(), {}, MessageBuilder::RepeatedKeys::kRefuse, warnings, {});
  builder.start(type);
  Lexer lexer;
  lexer.start(text);
  return (Straight(builder, lexer, {}).*parse)();
}

std::string with_a_slip(std::string text, Random& random) {
  static const char* const kSlips[] = {"",  " ", "\n", "\"", "'", "\\", ",", ":",  "{", "}",    "[", "]", "-",
                                       "0", "9", ".",  "e",  "f", "#",  ";", "\t", "<", "null", "x", "\r"};
  const size_t at = random.below(text.size() + 1);
  if (random.one_in(8)) return text.insert(at, text.substr(random.below(text.size() + 1), random.below(40)));
  if (random.one_in(12)) return text.substr(0, at);
  return text.replace(at, random.below(2), kSlips[random.below(std::size(kSlips))]);
}

TEST_CASE("a try gives what the general code does, on straight input and on slips in it") {
  constexpr int kRounds = 400;
  for (const char* name : {"kinds2.All", "kinds3.All"}) {
    Codec codec(name);
    std::array<int, 4> straight = {};
    for (int seed = 0; seed < kRounds; ++seed) {
      INFO(name, ", seed ", seed);
      Random random(seed);
      const std::string bytes = few_fields(name, random);
      codec.parsing.limits = {};
      codec.printing = {random.one_in(4), random.one_in(2), random.one_in(4), random.one_in(4)};
      const std::string text = codec.print(kTextFormat, bytes);
      const std::string json = codec.json(bytes);
      straight[0] += is_printed_straight<StraightTextPrinter>(codec.type, bytes) ? 1 : 0;
      straight[1] += is_printed_straight<StraightJsonPrinter>(codec.type, bytes) ? 1 : 0;
      straight[2] +=
          is_parsed_straight<StraightTextParser, TextLexer>(codec.type, text, &StraightTextParser::parse_all)
              ? 1
              : 0;
      straight[3] +=
          is_parsed_straight<StraightJsonParser, JsonLexer>(codec.type, json, &StraightJsonParser::parse) ? 1
                                                                                                          : 0;
      CHECK(codec.from_text(text) == bytes);
      CHECK(codec.from_json(nlohmann::json::parse(json).dump()) == bytes);

      if (random.one_in(4)) codec.parsing.limits.max_depth = static_cast<uint32_t>(random.below(4));
      for (int slip = 0; slip < 6 && !bytes.empty(); ++slip) {
        std::string damaged = slip == 0 ? bytes + few_fields(name, random) : bytes;
        damaged[random.below(damaged.size())] ^= static_cast<char>(1 << random.below(8));
        error_of([&] { codec.print(slip % 2 == 0 ? kTextFormat : kJsonFormat, damaged); });
        error_of([&] { codec.from_text(with_a_slip(text, random)); });
        error_of([&] { codec.from_json(with_a_slip(json, random)); });
      }
    }
    for (const int count : straight) CHECK(count > kRounds / 4);
  }
}

TEST_CASE("a try copes with lengths around each change in their size, and with running out of room") {
  Codec codec("kinds3.All");
  for (const size_t around : {32, 128, 16'384}) {
    for (size_t size = around - 12; size < around + 3; ++size) {
      const std::string text = format(
          "child {{ labels {{ key: \"{0}b\" value: \"\" }} labels {{ key: \"{0}a\" "
          "value: \"\" }} f_string: \"{1}\" }} o_int32: 1",
          std::string(size % 256, 'k'), std::string(size, 'v'));
      const std::string bytes = codec.from_text(text);
      CHECK(codec.from_json(codec.json(bytes)) == bytes);
      CHECK(codec.from_text(codec.print(kTextFormat, bytes)) == bytes);
    }
  }
  const std::string deep = codec.from_text(repeated("child {", 200) + repeated("}", 200));
  codec.printing.pretty = true;
  CHECK(codec.from_text(codec.print(kTextFormat, deep)) == deep);
  CHECK(codec.from_json(codec.json(deep)) == deep);
}

TEST_CASE("a try does not take the end of what it may read for the end of the input") {
  Codec codec("kinds3.All");
  const std::string space(200'000, ' ');
  CHECK(codec.from_text("f_int32: 1" + space + "f_string: 'a'") ==
        codec.from_text("f_int32: 1 f_string: 'a'"));
  CHECK(codec.from_text(R"(child { f_string: "\n")" + space + "'b' }") ==
        codec.from_text(R"(child { f_string: "\nb" })"));
}

TEST_CASE("a type whose tries fail gets fewer of them, and gets them back") {
  const MessageType& type = MessageType::schemaless();
  StraightTries tries(true);
  const auto count_tries = [&](bool has_worked) {
    int count = 0;
    for (int round = 0; round < 2000; ++round) {
      if (!tries.is_due(type)) continue;
      ++count;
      tries.note(type, has_worked);
    }
    return count;
  };
  CHECK(count_tries(false) < 20);
  CHECK(count_tries(true) > 1700);
}

}  // namespace
}  // namespace pbtool::test
