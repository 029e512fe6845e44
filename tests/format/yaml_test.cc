#include "base/format.h"
#include "base/quote.h"
#include "support/random.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

const Format& yaml() { return format_named("yaml"); }

std::string as_json(std::string_view text) {
  Codec codec("kinds3.All");
  return codec.json(codec.parse(yaml(), text));
}

std::string yaml_error(std::string_view text) {
  return error_of([&] { as_json(text); });
}

TEST_CASE("YAML is laid out as kubectl does") {
  Codec codec("kinds3.All");
  const std::string bytes = codec.from_text(R"(
    f_double: 1e-7  f_float: -0  child {}  r_string: ["--flag=1", "a: b", "one\ntwo\n", "one\n\ntwo"]
    children { f_bool: true r_int32: [1, 2] }  labels { key: "app" value: "500m" })");
  CHECK(codec.print(yaml(), bytes) == R"(fDouble: 1.0e-07
fFloat: -0.0
child: {}
rString:
- --flag=1
- "a: b"
- |
  one
  two
- |-
  one

  two
children:
- fBool: true
  rInt32:
  - 1
  - 2
labels:
  app: 500m
)");
}

TEST_CASE("strings that some YAML reader would take for something else are quoted") {
  Codec codec("kinds3.Item");
  for (const char* text : {"true", "no", "Y", "Off", "null", "~", "1e3", "007", "0x1F", "1_000", "12:30",
                           ".inf", "2024-02-29", "-1", "<<", "=", "---", " a", "*a"}) {
    CHECK(codec.print(yaml(), codec.from_text("name: " + quote(text))) == format("name: \"{}\"\n", text));
  }
  CHECK(Codec("kinds3.Known").print(yaml(), wire("42 00")) == "words: \"\"\n");
}

TEST_CASE("any string survives YAML, as a key and as a value") {
  Codec codec("kinds3.All");
  Random random(6);
  const char* const pieces[] = {" ",  ": ", " #",           "- ",           "\r", "\n",  "\n",
                                "no", "1",  "\xE2\x80\xA8", "\xEF\xBB\xBF", "|",  "...", "a"};
  for (int i = 0; i < 3000; ++i) {
    std::string text = i % 2 == 0 ? random.text() : "";
    for (size_t count = random.below(5); count > 0; --count) text += pieces[random.below(std::size(pieces))];
    const std::string bytes =
        codec.from_text(format("r_string: {0} children {{ labels {{ key: {0} value: {0} }} }}", quote(text)));
    const std::string printed = codec.print(yaml(), bytes);
    INFO(printed);
    REQUIRE(codec.parse(yaml(), printed) == bytes);
  }
}

TEST_CASE("YAML as people write it") {
  CHECK(as_json("labels: {Null: a, ~: b}") == R"({"labels":{"Null":"a","~":"b"}})");
  CHECK(as_json("\xEF\xBB\xBF---\r\n# note\r\nf_int32: 0x10  # more\r\nrDouble: [.5, +1., -.inf, "
                "1e3]\r\nfString: 007\r\nchild:\r\n") ==
        R"({"fInt32":16,"fString":"007","rDouble":[0.5,1,"-Infinity",1000]})");
  CHECK(
      as_json("child: &base {fInt32: 1, fBool: True}\nchildren:\n- *base\n- <<: *base\n  fInt32: 2\n---\n") ==
      R"({"child":{"fInt32":1,"fBool":true},"children":[{"fInt32":1,"fBool":true},{"fInt32":2,"fBool":true}]})");
  CHECK(as_json("fBytes: !!binary |\n  Cg\n  I=\nflags: {true: ''}\nfString: no") ==
        R"({"fString":"no","fBytes":"CgI=","flags":{"true":""}})");
}

TEST_CASE("errors in YAML have their own line and column") {
  CHECK(yaml_error("labels: {é: é}\nchildren:\n- fStrng: a") ==
        Has{"3:3: children[0]: unknown field \"fStrng\""});
  CHECK(yaml_error("fString: 1.10") ==
        Has{"1:10: f_string: expected a string, found \"1\" | if it is meant as text"});
  CHECK(yaml_error("fInt32: 010") == Has{"expected an integer"});
  CHECK(yaml_error("fInt32: 1\nfInt32: 2") == Has{"2:1: the key \"fInt32\" is given twice"});
  CHECK(yaml_error("child:\n\tfInt32: 1\nmood: CALM") == Has{"indented with a tab"});
  CHECK(yaml_error("{fInt32: 1},\n") == Has{"1:12: invalid YAML: unexpected \",\""});
  CHECK(yaml_error("fString: \"a\\\"\nfBool: true\n") ==
        Has{"1:10: the string that opens here is never closed"});
  CHECK(yaml_error("fString: &a 'it''s\nfBool: true\n") == Has{"never closed"});
  CHECK(yaml_error("rInt32: [1, 2") == Has{"invalid YAML"});
  CHECK(yaml_error("child: &a {child: *a}") == Has{"refers to something that holds it"});
  CHECK(yaml_error("fInt32: 1\n---\nfInt32: 2") == Has{"--framing"});
}

TEST_CASE("aliases count against the limits") {
  std::string wide = "a0: &a0 [x, x]\n";
  std::string deep = wide;
  for (int i = 1; i < 600; ++i) {
    wide += format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
    deep += format("a{0}: &a{0} [*a{1}]\n", i, i - 1);
  }
  CHECK(yaml_error(wide) == Has{"--max-size"});
  CHECK(yaml_error(deep) == Has{"--max-depth"});
  CHECK(yaml_error(std::string(100000, '[')) == Has{"nested"});
}

TEST_CASE("a YAML stream keeps its empty records, and has none for a leading or closing ---") {
  const Shell shell;
  const std::string stream = wire("00 02 10 01 00");
  CHECK(shell.out("pbtool decode $ITEM --framing varint --to yaml", stream) ==
        "{}\n---\ncount: 1\n---\n{}\n");
  shell.write("a.YML", "# three\n%YAML 1.2\n---\n{}\n--- # next\ncount: 1\n---\n{}\n---\n");
  CHECK(shell.out("pbtool encode $ITEM --framing varint a.YML") == stream);
}

TEST_CASE("YAML is told from text format by its content") {
  const Shell shell;
  CHECK(shell.out("pbtool encode $ITEM", "name: bolt\n") == wire("0a 04 'bolt'"));
  CHECK(shell.out("pbtool encode $ITEM", "name: \"bolt\"\n") == wire("0a 04 'bolt'"));
  CHECK(shell.err("pbtool encode $ITEM", R"(name: 'a\n')") == Has{"reads both as text format and as YAML"});
}

}  // namespace
}  // namespace pbtool::test
