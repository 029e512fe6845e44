#include "format/text/header.h"
#include "support/codec.h"
#include "support/random.h"

namespace pbtool::test {
namespace {

std::string reread(std::string_view type, std::string_view text) {
  Codec codec(type);
  return codec.text(codec.from_text(text));
}

std::string text_error(std::string_view text) {
  return error_of([&] { Codec("kinds3.All").from_text(text); });
}

TEST_CASE("text input in every spelling gives canonical bytes") {
  CHECK(reread("kinds3.All", "r_int32: [0x10, 010, - 1]; f_float: 1.5F, r_int32: 4 child: < f_bool: t >") ==
        "f_float: 1.5 child { f_bool: true } r_int32: 16 r_int32: 8 r_int32: -1 r_int32: 4");
  CHECK(reread("kinds3.All", R"(f_string: 'a' # note
                                "\x41\101\u00e9")") == R"(f_string: "aAAé")");
  CHECK(reread("kinds2.All", "[kinds2.e_int32]: 1 box { size: 2 }") == "Box { size: 2 } [kinds2.e_int32]: 1");
  CHECK(reread("kinds3.All", "\xEF\xBB\xBF# note\r\nf_int32: 1\r\n") == "f_int32: 1");
  CHECK(reread("kinds3.All", "# note\rf_int32: 1\r") == "f_int32: 1");
  CHECK(Codec("kinds3.All").from_text("r_int32: 1 f_bool: true r_int32: 2") == wire("40 01 aa 01 02 01 02"));
}

TEST_CASE("errors in text give line, column, path and remedy") {
  CHECK(text_error("children {}\nchildren {\n  f_strng: 1\n}") ==
        R"(3:3: children[1]: unknown field "f_strng" in kinds3.All | did you mean f_string?)");
  CHECK(text_error("mood: CALN") ==
        Has{"1:7: mood: unknown value \"CALN\" of the enum kinds3.Mood | did you mean CALM?"});
  CHECK(text_error("r_int32: [1, 2147483648]") == "1:14: r_int32[1]: 2147483648 is out of range for int32");
  CHECK(text_error("nodes { key: 3 value { f_bool: 2 } }") == Has{"nodes[3].f_bool: expected true or false"});
  CHECK(text_error("f_string: “é”") ==
        Has{"1:11: f_string: expected a quoted string, found a typographic quote"});
  CHECK(text_error("f_int32: 1 f_int32: 1") == Has{"1:12: f_int32: the field is given twice"});
  CHECK(text_error("o_int32: 1 o_string: ''") == Has{"o_int32 is already given"});
  CHECK(text_error("child {\n f_int32: 1\n") ==
        Has{"1:7: child: the message that opens here is never closed"});
  CHECK(text_error(R"(f_string: "\377")") == Has{"not valid UTF-8"});
  CHECK(text_error(R"(f_string: "C:\dir")") == Has{"1:14: f_string: a backslash before \"d\""});
  CHECK(text_error("f_int32: 09") == Has{"octal"});
  CHECK(text_error(wire("'f_int32: 1' 00")) == Has{"a control character (U+0000)"});
}

TEST_CASE("text that loses something says so") {
  Codec codec("kinds2.All");
  CHECK(codec.from_text("counts { key: 'a' value: 1 } counts { key: 'a' value: 2 }") ==
        wire("fa 01 05 0a 01 'a' 10 02"));
  CHECK(codec.warnings == Has{"has the key \"a\" twice"});
  CHECK(codec.from_text("retired { a: [1, 2] }") == std::string());
  CHECK(codec.warnings == Has{"retired is a reserved name"});
  codec.from_text("f_float: 1e39");
  CHECK(codec.warnings == Has{"becomes infinity"});
}

TEST_CASE("--ignore-unknown skips names of fields and of enum values") {
  Codec codec("kinds2.All");
  codec.parsing.ignore_unknown = true;
  CHECK(codec.text(codec.from_text(
            "x { y: [{ z: 'a' 'b' }] } color: TEAL palette { key: 1 value: TEAL } 999: 1 f_bool: true")) ==
        "f_bool: true");
}

TEST_CASE("strings are readable, and bytes are if they are text") {
  Codec codec("kinds2.All");
  CHECK(codec.text(wire("4a 05 'é' ff 'é'")) == R"(f_string: "é\377é")");
  CHECK(codec.text(wire("62 02 'é'")) == R"(f_bytes: "é")");
  CHECK(codec.text(wire("62 03 'é' 00")) == R"(f_bytes: "\303\251\000")");
}

TEST_CASE("an Any is expanded only if that reads back") {
  Codec codec("kinds3.Known");
  CHECK(reread("kinds3.Known", R"(any { type_url: "x/kinds3.Item" value: "\020\001\n\001a" })") ==
        R"(any { [x/kinds3.Item] { name: "a" count: 1 } })");
  CHECK(reread("kinds3.Known", R"(any { type_url: "x/no.Such" value: "a" })") ==
        R"(any { type_url: "x/no.Such" value: "a" })");
  CHECK(reread("kinds3.Known", R"(any { type_url: "x/kinds3.Item" value: "\n" })") == Has{"type_url"});
  CHECK(reread("kinds3.Known", R"(any { type_url: "a b/kinds3.Item" })") == Has{"type_url"});
  CHECK(error_of([&] { codec.from_text("any { [x/kinds3.Item] { count: x } }"); }) ==
        Has{"any.[kinds3.Item].count"});
}

TEST_CASE("unknown fields are shown by number in a form that says their wire type") {
  Codec codec("");
  const std::string bytes =
      wire("08 96 01  15 01000000  19 0200000000000000  22 02 'hi'  2a 02 08 01  33 08 02 34  38 81 00");
  CHECK(codec.text(bytes) ==
        R"(1: 150 2: 0x00000001 3: 0x0000000000000002 4: "hi" 5 { 1: 1 } 6 < 1: 2 > !raw "8\201\000")");
  CHECK(codec.from_text(codec.print(kTextFormat, bytes)) == bytes);
  CHECK(codec.from_text("1: -1 2: 1.5f") == wire("08 ffffffffffffffffff01 15 0000c03f"));
  codec.printing.protoc_style = true;
  CHECK(codec.text(wire("22 02 'hi' 33 08 02 34")) == "4 { 13: 105 } 6 { 1: 2 }");
}

TEST_CASE("a declared field given by number takes its place") {
  CHECK(Codec("kinds3.All").from_text("999: 1 f_bool: true 5: 2") == wire("28 02 40 01 b8 3e 01"));
  CHECK(text_error(R"(9: "\377")") == Has{"in a field given by number"});
}

TEST_CASE("any well-formed bytes come back from text without a schema") {
  Codec codec("");
  Random random(3);
  int accepted = 0;
  for (int i = 0; i < 20000; ++i) {
    std::string bytes = random.bytes(12);
    for (char& byte : bytes) byte &= static_cast<char>(0x8F);  // so that lengths often fit
    if (!is_well_formed(bytes)) continue;
    ++accepted;
    REQUIRE(codec.from_text(codec.print(kTextFormat, bytes)) == bytes);
  }
  CHECK(accepted > 1000);
}

TEST_CASE("headers are read from the leading comments only") {
  const TextHeader header = read_text_header(
      "# proto-file: a.proto\r\n\n#proto-message:  A \n# proto-import: b.proto\nx: 1\n# proto-message: B\n");
  CHECK(header.message == "A");
  CHECK(header.files == std::vector<std::string>{"a.proto", "b.proto"});
}

}  // namespace
}  // namespace pbtool::test
