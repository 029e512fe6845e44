#include "format/yaml/yaml.h"
#include "format/yaml/from_json.h"

#include "base/format.h"
#include "base/quote.h"
#include "format/yaml/to_json.h"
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

// With no schema, on one line.
std::string untyped(std::string_view text, YamlVersion version = YamlVersion::k12) {
  std::string json = yaml_to_json(text, Limits(), version).json;
  std::erase(json, '\n');
  return json;
}

// The records' payloads, when the stream arrives `step` bytes at a time.
std::vector<std::string> documents_of(std::string_view stream, size_t step) {
  const std::unique_ptr<Framer> splitter = make_yaml_splitter(Limits());
  std::vector<std::string> documents;
  for (size_t start = 0, end = 0;;) {
    const bool is_complete = end >= stream.size();
    if (const std::optional<Frame> frame = splitter->next(stream.substr(start, end - start), is_complete)) {
      if (frame->is_record) documents.emplace_back(frame->payload);
      start += frame->size;
    } else if (is_complete) {
      return documents;
    } else {
      end += step;
    }
  }
}

using YamlCases = std::initializer_list<std::pair<std::string_view, std::string_view>>;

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
  for (const char* text :
       {"true",       "no", "Y",  "Off", "null", "~",  "1e3", "007",  "0x1F", "1_000", "12:30", ".inf",
        "2024-02-29", "-1", "<<", "=",   "---",  " a", "*a",  "0E-8", "0e-5", "0e+5",  "0_x1F", "0b-1"}) {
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

TEST_CASE("a string is written the same with much JSON after it, where it may be copied in blocks") {
  const std::string padding(200, 'p');
  std::vector<std::string> texts = {"",   "word", "No",  "null", "nulls", "a:",  "a:b",  "a b",
                                    "12", "1x",   "--x", "-",    "é",     "a\"", "a\x7f"};
  for (const size_t size : {31, 32, 33, 127, 128, 129}) texts.emplace_back(size, 'w');
  for (const std::string& text : texts) {
    const std::string members = format("{{{0}:{0},\"list\":[{0}]", json_string(text));
    Buffer alone;
    Buffer padded;
    append_yaml(alone, members + "}", 1);
    append_yaml(padded, format("{},\"z\":\"{}\"}}", members, padding), 1);
    CHECK(std::string(padded.view()) == format("{}z: {}\n", alone.view(), padding));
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

TEST_CASE("scalars keep their blank lines and their escapes") {
  for (const auto& [text, json] : YamlCases{{"'hello\n\n\n  '", R"("hello\n\n")"},
                                            {"\"\n\n\n\n  \"", R"("\n\n\n")"},
                                            {">+\n  two\n  words\n\n\n", R"("two words\n\n\n")"},
                                            {">\n  a\n\n   b\n  c\n", R"("a\n\n b\nc\n")"},
                                            {"|+\r\n  a\r\n\r\n", R"("a\n\n")"},
                                            {R"("a\_b\N\/\0")", "\"a\u00a0b\\u0085/\\u0000\""}}) {
    CHECK(untyped(text) == json);
  }
}

TEST_CASE("YAML that libyaml alone refuses or misreads") {
  for (const auto& [text, json] :
       YamlCases{{"a: [b]\n\t\n\t# c\nd:\n-\te\nf:\n \tg", R"({"a":["b"],"d":["e"],"f":"g"})"},
                 {"\t{a: 1}", R"({"a":1})"},
                 {"a: |\n  \tb\n  -\tc\n  \t\n  {d:, &e.f :g \\'}\n",
                  R"({"a":"\tb\n-\tc\n\t\n{d:, &e.f :g \\'}\n"})"},
                 {"%YAML 1.3\n%OTHER x\n---\na: 1", R"({"a":1})"},
                 {"# none\n...\na: 1\n...\n", R"({"a":1})"},
                 {"---\n\ufeffa: 1", R"({"a":1})"},
                 {"{a:, b: :80, c: \"d:,\", e:}", R"({"a":null,"b":":80","c":"d:,","e":null})"},
                 {"[?a]", R"(["?a"])"},
                 {"[&a.b 1, &a/b 2, &é 3, *a.b, *a/b, *é]", "[1,2,3,1,2,3]"},
                 {R"(["\'", "\\'", '\'])", R"(["'","\\'","\\"])"},
                 {"[a\xC2\x85z, \"\x7f\\U000F007F\U000F017F\"]",
                  "[\"a\\u0085z\",\"\\u007f\U000F007F\U000F017F\"]"}}) {
    CHECK(untyped(text) == json);
  }
  CHECK(as_json("fString: \"a \u2028 b\"") == as_json(R"(fString: "a \L b")"));
  CHECK(yaml_error("labels: {é: \x7f, a: :b}\n\t\nfStrng: a") == Has{"3:1: unknown field"});
  CHECK(yaml_error("child:\n  child:\n \tfInt32: 1") == Has{"indented with a tab"});
}

TEST_CASE("anchors and merges") {
  for (const auto& [text, json] :
       YamlCases{{"a: {<<: &b {c: &d [1], e: 2}, e: 3}\nf: *b\ng: *d",
                  R"({"a":{"e":3,"c":[1]},"f":{"c":[1],"e":2},"g":[1]})"},
                 {"- &a {b: 1}\n- &c {<<: [*a, {b: 2, <<: {d: 3}}]}\n- *c",
                  R"([{"b":1},{"b":1,"d":3},{"b":1,"d":3}])"},
                 {"{&a 0x10: *a, b: &c true, *c : 1, '<<': 2}", R"({"0x10":16,"b":true,"true":1,"<<":2})"},
                 {"[&a [&a 1], *a]", "[[1],1]"}}) {
    CHECK(untyped(text) == json);
  }
  CHECK(as_json("child: {<<: {fBool: TRUE, rDouble: [.inf]}}") ==
        R"({"child":{"fBool":true,"rDouble":["Infinity"]}})");
  CHECK(yaml_error("labels: &a {fString: b,\n  other: c}\nchild: {<<: *a}") ==
        Has{"2:3: child: unknown field"});
  CHECK(yaml_error("child: {<<: [{}, 1]}") == Has{"1:18: << merges only mappings"});
  CHECK(yaml_error("child: *a") == Has{"1:8: invalid YAML: no anchor \"a\""});
}

TEST_CASE("YAML 1.1 is typed as kubectl types it") {
  for (const auto& [text, json] :
       YamlCases{{"[1_000, 0b101, -0B11, 0o17, 0644, -010, +0x_1f, 08, -09.50, 1_0.5, .5_0]",
                  "[1000,5,-3,15,420,-8,31,8,-9.50,10.5,0.50]"},
                 {"[129e6, 1e-3, 1e21, 18446744073709551615]", "[129000000,0.001,1e21,18446744073709551615]"},
                 {"[_1, 0x, 0b2, 1:30, 1e999, ._5, 1.2.3, 2024-02-29, +, yEs]",
                  R"(["_1","0x","0b2","1:30","1e999","._5","1.2.3","2024-02-29","+","yEs"])"},
                 {"{on: n, 0x10: a, 1.10: b, 1e6: c, 'y': d}",
                  R"({"true":false,"16":"a","1.1":"b","1e+06":"c","y":"d"})"}}) {
    CHECK(untyped(text, YamlVersion::k11) == json);
  }
  CHECK(error_of([] { untyped("a: .inf", YamlVersion::k11); }) == Has{"1:4: .inf is a number"});
  CHECK(error_of([] { untyped("~: a", YamlVersion::k11); }) == Has{"a key is null"});
  CHECK(untyped("[1_000, 0b101, 08, on, 1e3.]") == R"(["1_000","0b101","08","on","1e3."])");
}

TEST_CASE(".inf and .nan are numbers, never text") {
  Codec value("google.protobuf.Value");
  CHECK(value.parse(yaml(), ".inf") == wire("11 00 00 00 00 00 00 f0 7f"));
  CHECK(value.parse(yaml(), "-.INF") == wire("11 00 00 00 00 00 00 f0 ff"));
  CHECK(value.parse(yaml(), "Infinity") == wire("1a 08 'Infinity'"));
  CHECK(value.json(value.parse(yaml(), "[NULL, True, FALSE]")) == "[null,true,false]");
  CHECK(as_json("fFloat: .NaN") == R"({"fFloat":"NaN"})");
  CHECK(yaml_error("fString: .inf") == Has{"1:10: f_string: expected a string, found the number .inf"});
  CHECK(yaml_error("fBytes: .nan") == Has{"found the number .nan"});
  CHECK(yaml_error("fInt32: -.inf") == Has{"expected an integer, found the number -.inf"});
  for (const char* json : {".inf", "-.inf", "NULL", "True"})
    CHECK(error_of([&] { value.from_json(json); }) != "no error");
}

TEST_CASE("an enum value may be named like one of YAML's words") {
  const Shell shell;
  shell.write("a.proto", R"(syntax = "proto3"; enum E { NONE = 0; NULL = 1; True = 2; FALSE = 3; }
                            message M { E one = 1; repeated E many = 2; M inner = 3; })");
  const std::string convert = "pbtool convert -s a.proto -t M --from yaml --to json";
  CHECK(shell.out(convert, "one: NULL\nmany: [True, FALSE, NULL]\ninner: NULL") ==
        "{\"one\":\"NULL\",\"many\":[\"True\",\"FALSE\",\"NULL\"]}\n");
  for (const char* unset : {"one: null", "one: ~", "one: Null", "one:"})
    CHECK(shell.out(convert, unset) == "{}\n");
  CHECK(shell.err(convert, "one: TRUE") == Has{"one: expected an enum value"});
  CHECK(shell.err(convert, "many: NULL") == Has{"expected an array"});
}

TEST_CASE("a YAML document's record has all that leads up to it") {
  const std::vector<std::string> documents = {"# first\n%YAML 1.2\n---\na: 1\n", "--- {a: 2}\n...\n",
                                              "# third\na: 3\n---a: ...\n",
                                              "%YAML 1.1\n---\n# empty\n--- |\n  ---\n", "---\ra: 5\r"};
  std::string stream;
  for (const std::string& document : documents) stream += document;
  stream += "---\n# the end\n";
  for (const size_t step : {size_t{1}, size_t{7}, stream.size()})
    CHECK(documents_of(stream, step) == documents);

  const Shell shell;
  shell.write("a.yaml",
              "--- {count: 1}\r\n--- {count: 2}\r\n...\r\ncount: 3\r\n...\r\n# note\r\n--- {cont: 4}\r\n");
  const Ran ran = shell.run("pbtool convert $ITEM a.yaml --to json");
  CHECK(ran.out == "{\"count\":1}\n{\"count\":2}\n{\"count\":3}\n");
  CHECK(ran.err == Has{"a.yaml:7:6"});
}

TEST_CASE("a comment is told from a # in a scalar") {
  // Each text is cut where its first comment starts.
  for (const auto& [before, after] : YamlCases{{"", "# a\nb: 1"},
                                               {"\ufeffé: 'a # b' ", "# c"},
                                               {"a: b#c\nd: |\n  # e\n", "# f\ng: 1"},
                                               {"a: >- ", "# b\n  c"},
                                               {"a: [\"#\", :b, ", "# c\n  ]"},
                                               {"--- ", "# a\nb: 1"}}) {
    CHECK(find_yaml_comment(format("{}{}", before, after)) == before.size());
  }
  for (const char* text : {"", "a: 1", "a: \"b\n  # c\"", "a: |\n  # b\n", "a: 'b # c"})
    CHECK(find_yaml_comment(text) == std::string_view::npos);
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
  CHECK(yaml_error("fInt32: 1\n...\nfInt32: 2") == Has{"3:1: a second document"});
  CHECK(yaml_error("labels: {é: é, é: a}") == Has{"1:16: the key"});
  CHECK(yaml_error(wire("'fString: é' 00")) == Has{"1:11: a control character (U+0000) cannot stand"});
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
