// The merge rules one by one, and what is said about bytes that break them.
#include "message/salvage.h"
#include "message/unknown.h"
#include "support/codec.h"
#include "support/random.h"

namespace pbtool::test {
namespace {

TEST_CASE("the last value wins, and a zero without presence is absent") {
  Codec codec("kinds3.All");
  CHECK(codec.text(wire("28 01 28 02")) == "f_int32: 2");
  CHECK(codec.text(wire("28 01 28 00")) == std::string());
  CHECK(codec.text(wire("28 80 80 80 80 10")) == std::string());  // 2^32, narrowed
  CHECK(codec.text(wire("50 00")) == "maybe: 0");
  CHECK(codec.text(wire("15 00 00 00 80")) == "f_float: -0");
}

TEST_CASE("a oneof keeps its last member, and merges only an unbroken series") {
  Codec codec("kinds3.All");
  CHECK(codec.text(wire("d2 02 02 28 01  d2 02 02 18 02")) == "o_message { f_int64: 2 f_int32: 1 }");
  CHECK(codec.text(wire("d2 02 02 28 01  c8 02 00  d2 02 02 18 02")) == "o_message { f_int64: 2 }");
  CHECK(codec.text(wire("c8 02 05  d0 02 01")) == "o_int32: 5 42: 1");
}

TEST_CASE("overwritten values are still checked") {
  Codec codec("kinds3.All");
  CHECK(error_of([&] { codec.text(wire("4a 01 ff  4a 01 'a'")); }) ==
        Has{"byte 0: f_string: the string is not valid UTF-8"});
  CHECK(error_of([&] { codec.text(wire("d2 02 01 28  c8 02 01")); }) ==
        Has{"byte 3: o_message.f_int32: truncated"});
  CHECK(error_of([&] { codec.text(wire("82 02 05 08 02 12 01 28  82 02 02 08 02")); }) ==
        Has{"nodes[1].f_int32"});
}

TEST_CASE("map entries are sorted, replaced whole and completed") {
  Codec codec("kinds3.All");
  CHECK(codec.json(wire("82 02 06 08 02 12 02 28 01  82 02 02 08 01  82 02 06 12 02 18 07 08 02")) ==
        R"({"nodes":{"-1":{},"1":{"fInt64":"7"}}})");
  CHECK(codec.canonical(wire("fa 01 00")) == wire("fa 01 04 0a 00 12 00"));
  CHECK(codec.text(wire("fa 01 05 0a 01 'k' 18 01")) == R"(labels { key: "k" value: "" })");
  CHECK(codec.warnings == Has{R"(labels["k"]: unknown field 3)"});
}

TEST_CASE("a number that a closed enum lacks becomes an unknown field") {
  Codec codec("kinds2.All");
  CHECK(codec.text(wire("70 01 70 09")) == "color: RED 14: 9");
  CHECK(codec.warnings == Has{"byte 2: color: field 14 has the number 9"});
  CHECK(codec.text(wire("ea 01 03 01 09 02")) == "p_colors: RED p_colors: GREEN 29: 9");
  CHECK(codec.json(wire("ea 01 01 09")) == "{}");
  CHECK(codec.text(wire("82 02 04 08 01 10 09")) == "32 { 1: 1 2: 9 }");
  CHECK(codec.warnings == Has{"palette[1]"});
  CHECK(Codec("kinds3.All").json(wire("70 09")) == R"({"mood":9})");
}

TEST_CASE("what JSON cannot hold gives one warning for each field") {
  Codec codec("kinds3.All");
  CHECK(codec.json(wire("c2 01 00  c2 01 06 f8 07 2f f8 07 30  2a 01 'x'")) == R"({"children":[{},{}]})");
  CHECK(codec.warnings ==
        "byte 12: f_int32: field 5 is declared as int32 but has wire type length-delimited (\"x\"), so it is "
        "left out\n"
        "byte 6: children[1]: unknown field 127 of kinds3.All (varint 47) is left out\n");
  codec.parsing.ignore_unknown = true;
  CHECK(codec.canonical(wire("f8 07 2f 28 01")) == wire("28 01"));
  CHECK(codec.warnings == std::string());
}

TEST_CASE("a missing required field is named by its path") {
  Codec codec("kinds2.Route");
  CHECK(codec.text(wire("0a 02 08 01 0a 00")) == "stops { id: 1 } stops { }");
  CHECK(codec.warnings == Has{"stops[1].id: required field 1"});
  codec.from_json(R"({"stops": [{"id": 1}, {}]})");
  CHECK(codec.warnings == Has{"1:24: stops[1].id: required"});
}

TEST_CASE("indexes in a path count across the parts of a merged message") {
  CHECK(error_of([] { Codec("kinds3.All").text(wire("5a 03 c2 01 00  5a 04 c2 01 01 0f")); }) ==
        Has{"byte 10: child.children[1]: invalid tag 0x0f"});
}

TEST_CASE("a packed run must hold whole elements") {
  CHECK(error_of([] { Codec("kinds3.All").json(wire("08 00 e2 01 03 00 00 00")); }) ==
        Has{"byte 2: r_fixed32: a packed run"});
}

TEST_CASE("a MessageSet is read in both encodings and written as items") {
  Codec codec("kinds2.Bag");
  const std::string item = wire("0b 10 4d 1a 02 08 05 0c");
  CHECK(codec.text(item) == "[kinds2.Item] { weight: 5 }");
  CHECK(codec.canonical(wire("0b 1a 02 08 05 10 4d 0c")) == item);
  CHECK(codec.canonical(wire("ea 04 02 08 05")) == item);
  CHECK(codec.from_text("[kinds2.Item] { weight: 5 }") == item);
  CHECK(codec.from_json(codec.json(item)) == item);
  codec.printing.protoc_style = true;
  CHECK(codec.text(wire("0b 10 09 1a 02 08 05 0c")) == "9 { 1: 5 }");
}

TEST_CASE("the depth limit is the same in every direction") {
  Codec codec("kinds3.All");
  const std::string bytes = codec.from_text("child { nodes { key: 1 value { child {} } } }");
  const std::string json = codec.json(bytes);
  const std::string text = codec.text(bytes);
  for (const uint32_t depth : {3, 4}) {
    codec.parsing.limits.max_depth = depth;
    const Has expected = {depth == 3 ? "--max-depth" : "no error"};
    CHECK(error_of([&] { codec.json(bytes); }) == expected);
    CHECK(error_of([&] { codec.canonical(bytes); }) == expected);
    CHECK(error_of([&] { codec.from_json(json); }) == expected);
    CHECK(error_of([&] { codec.from_text(text); }) == expected);
  }
}

TEST_CASE("salvage keeps the fields before the damage, at every level") {
  Codec codec("kinds3.All");
  Warnings warnings;
  Reader reader(schema(), Limits(), UnknownFields::kKeep, warnings);
  Buffer out;
  salvage(out, reader, codec.type, wire("28 01  4a 01 ff  5a 20 18 02 4a 09 'cut'"));
  CHECK(codec.text(out.view()) == "f_int32: 1 child { f_int64: 2 }");
}

TEST_CASE("the quick checks of a packed run agree with reading its elements") {
  Random random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string run(random.below(50), '\1');
    const size_t start = random.below(run.size() + 1);
    const size_t going_on = std::min(random.below(12), run.size() - start);
    run.replace(start, going_on, going_on, '\x81');
    CAPTURE(round);
    REQUIRE(has_long_varint(run) == (going_on >= 4));
    for (const Kind kind : {Kind::kInt64, Kind::kFloat, Kind::kDouble})
      REQUIRE(is_whole_run(stand_in(kind), run) == for_each_packed(stand_in(kind), run, [](const Value&) {}));
  }
}

TEST_CASE("an unlisted number in a packed run keeps all its bits") {
  CHECK(Codec("kinds2.All").canonical(wire("ea 01 06 01 87 80 80 80 70")) ==
        wire("ea 01 01 01 e8 01 87 80 80 80 70"));
}

}  // namespace
}  // namespace pbtool::test
