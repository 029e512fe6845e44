#include "base/format.h"
#include "support/differ.h"

namespace pbtool::test {
namespace {

const std::string kSame;

TEST_CASE("presence counts only where a field has it") {
  Differ three("kinds3.All");
  CHECK(three.text("", "f_int32: 5") == "~ f_int32: 0 -> 5");
  CHECK(three.text("", "maybe: 0") == "+ maybe: 0");
  CHECK(three.text("child {}", "") == "- child: {}");
  CHECK(three.text("o_int32: 1", "o_string: 'a'") == "- o_int32: 1\n+ o_string: \"a\"");
  CHECK(three.text("f_double: -0 f_float: nan", "f_float: -nan") == kSame);
  CHECK(Differ("kinds2.All").text("", "f_int32: -7 [kinds2.e_int32]: 1") ==
        "+ f_int32: -7\n+ [kinds2.e_int32]: 1");
}

TEST_CASE("an insertion, a removal or a move in a list is one difference") {
  Differ differ("kinds3.All");
  CHECK(differ.text("r_string: ['a', 'b', 'c']", "r_string: ['x', 'a', 'b', 'c']") == "+ r_string[0]: \"x\"");
  CHECK(differ.text("r_string: ['a', 'b', 'c']", "r_string: ['b', 'c', 'a']") ==
        "> r_string[0]: moved from 0 to 2");
  CHECK(differ.text("r_int32: [1, 2, 3]", "r_int32: [1, 3]") == "- r_int32[1]: 2");
  CHECK(differ.text("children { f_int32: 1 f_string: 'a' }",
                    "children { f_bool: true } children { f_int32: 2 f_string: 'a' }") ==
        "+ children[0]: {f_bool: true}\n~ children[0].f_int32: 1 -> 2");
  differ.settings.abs_tol = 0.01;
  CHECK(differ.text("children: [{ f_double: 1 }, { f_double: 2 }]",
                    "children: [{ f_double: 9 }, { f_double: 1.001 }, { f_double: 2.001 }]") ==
        "+ children[0]: {f_double: 9}");
}

TEST_CASE("elements with unique names go by them") {
  Differ differ("tensorflow.GraphDef");
  const std::string a = "node { name: 'a' op: 'A' input: 'x' } ";
  const std::string b = "node { name: 'b' op: 'B' } ";
  CHECK(differ.text(a + b, "node { name: 'b' op: 'C' }") ==
        "- node[name=\"a\"]: {name: \"a\" op: \"A\" input: \"x\"}\n~ node[name=\"b\"].op: \"B\" -> \"C\"");
  CHECK(differ.text(a + b, b + a) == "> node[name=\"a\"]: moved from 0 to 1");
  CHECK(differ.text(a + b, a + "node { name: 'c' op: 'B' }") == "~ node[name=\"b\"].name: \"b\" -> \"c\"");
  CHECK(differ.text(a + a, a + a + b) == "+ node[2]: {name: \"b\" op: \"B\"}");
  differ.settings.ignore = {"node.name"};
  CHECK(differ.text("node { name: 'a' op: 'A' } node { name: 'b' op: 'B' }",
                    "node { name: 'b' op: 'A' } node { name: 'a' op: 'B' }") == kSame);
}

TEST_CASE("an array of numbers is one difference") {
  Differ differ("kinds3.All");
  CHECK(differ.text("r_double: [1, 2, 3, 4, 5]", "r_double: [1, 2.5, 3, 5, 5]") ==
        "~ r_double: [3] 4 -> [3] 5  (2 of 5 values differ, by at most 1 (relative 0.2))");
  CHECK(differ.text("unpacked: [18446744073709551615, 0]", "unpacked: [18446744073709551614, 0]") ==
        Has{"1 of 2 values differs, by 1)"});
  CHECK(differ.text("r_int32: [1, 2]", "r_int32: [1, 3, 4, 5]") ==
        Has{"2 and 4 values, first differing at [1]"});
  differ.settings.ignore = {"r_int32[1]"};
  CHECK(differ.text("r_int32: [1, 2]", "r_int32: [1, 3]") == kSame);
}

TEST_CASE("tolerance is for finite floats") {
  Differ differ("kinds3.All");
  differ.settings.rel_tol = 0.1;
  CHECK(differ.text("f_double: 100 weights { key: 1 value: 1 }",
                    "f_double: 110 weights { key: 1 value: 1.05 }") == kSame);
  CHECK(differ.text("f_double: 100", "f_double: 112") == "~ f_double: 100 -> 112  (off by 12)");
  CHECK(differ.text("f_int32: 100", "f_int32: 101") == "~ f_int32: 100 -> 101");
  CHECK(differ.text("f_double: inf f_float: nan", "f_double: 1e308 f_float: 1") ==
        "~ f_double: inf -> 1e+308\n~ f_float: nan -> 1");
}

TEST_CASE("an unordered list is matched in full, although tolerance is not transitive") {
  Differ differ("kinds3.All");
  differ.settings = {.unordered = {"children", "r_int32[*]"}, .abs_tol = 1};
  CHECK(differ.text("children: [{ f_double: 2 }, { f_double: 3.5 }]",
                    "children: [{ f_double: 2.6 }, { f_double: 1.1 }]") == kSame);
  CHECK(differ.text("r_int32: [1, 2, 2]", "r_int32: [2, 1, 1]") == "- r_int32[2]: 2\n+ r_int32[2]: 1");
  CHECK(differ.text("children: [{ f_int32: 1 }, { f_int32: 2 f_string: 'a' mood: CALM }]",
                    "children: [{ f_int32: 2 f_string: 'b' mood: CALM }, { f_int32: 1 }]") ==
        "~ children[1].f_string: \"a\" -> \"b\"");
}

TEST_CASE("a key matches elements in any order") {
  Differ differ("kinds3.All");
  differ.settings.keys = {"children=child.f_int32"};
  CHECK(differ.text("children: [{ child { f_int32: 1 } }, { child { f_int32: 2 } }]",
                    "children: [{ child { f_int32: 2 } mood: CALM }, { child { f_int32: 1 } }]") ==
        "~ children[child.f_int32=2].mood: MOOD_UNSET -> CALM");
  differ.settings.keys = {"children=f_int32, f_bool"};
  CHECK(differ.text("children: [{ f_int32: 1 }, { f_int32: 1 f_bool: true }]",
                    "children: [{ f_int32: 1 f_bool: true maybe: 3 }, { f_int32: 1 }]") ==
        "+ children[1].maybe: 3");
}

TEST_CASE("a partial comparison lets the right side have more, but in a list that goes by position") {
  Differ differ("tensorflow.GraphDef");
  differ.settings.partial = true;
  const std::string whole =
      "node { name: 'a' } node { name: 'b' op: 'B' input: ['x', 'y'] attr { key: 'k' value { i: 1 } } }";
  CHECK(differ.text("node { name: 'b' op: 'B' }", whole) == kSame);
  CHECK(differ.text("node { name: 'b' op: 'B' }", whole + " node {} node { name: 'a' }") == kSame);
  CHECK(differ.text("node { name: 'b' input: 'x' }", whole) == "+ node[name=\"b\"].input[1]: \"y\"");
  CHECK(differ.text("node { name: 'a' op: 'A' }", whole) == "~ node[name=\"a\"].op: \"A\" -> \"\"");
}

TEST_CASE("scrubbing reaches strings, text in bytes, map keys and names") {
  Differ differ("kinds3.All");
  differ.settings.scrub = {"-[0-9]+"};
  CHECK(differ.text(
            "f_string: 'a-1' f_bytes: '-2' labels { key: 'k-1' value: 'x' } labels { key: 'k-2' value: 'y' }",
            "f_string: 'a-22' labels { key: 'k-3' value: 'y' } labels { key: 'k-4' value: 'x' }") == kSame);
  CHECK(differ.text("labels { key: 'k-1' value: 'x' }", "labels { key: 'k-2' value: 'y' }") ==
        "~ labels[\"k-1\"]: \"x\" -> \"y\"");
  Differ graph("tensorflow.GraphDef");
  graph.settings = differ.settings;
  CHECK(graph.text("node: [{ name: 'n-1' op: 'A' }, { name: 'n-2' op: 'B' }]",
                   "node: [{ name: 'n-7' op: 'A' }, { name: 'n-8' op: 'C' }]") ==
        "~ node[name=\"n-2\"].op: \"B\" -> \"C\"");
}

TEST_CASE("an element that is ignored for what it holds hides no other") {
  Differ differ("kinds3.All");
  differ.settings.ignore = {"children[f_string='noise']"};
  CHECK(differ.text("children { f_string: 'noise' }", "children { f_string: 'real' }") ==
        "+ children[0]: {f_string: \"real\"}");
}

TEST_CASE("an Any is unpacked, and times are whole") {
  Differ differ("kinds3.Known");
  CHECK(differ.text("any { [a.com/kinds3.Item] { count: 1 } }", "any { [b.com/kinds3.Item] { count: 2 } }") ==
        "~ any.[kinds3.Item].count: 1 -> 2");
  CHECK(differ.paths(differ.codec.from_text("any { [a/kinds3.Item] {} }"),
                     differ.codec.from_text("any { [a/kinds3.All] {} }")) ==
        std::vector<std::string>{"changed any"});
  CHECK(differ.text("when { seconds: 1 }", "when { seconds: 2 nanos: 5000000 }") ==
        "~ when: \"1970-01-01T00:00:01Z\" -> \"1970-01-01T00:00:02.005Z\"");
  CHECK(differ.text("value { number_value: 1 }", "value { string_value: '1' }") == "~ value: 1 -> \"1\"");
  differ.settings.ignore = {"**.count", "when.nanos"};
  CHECK(differ.text("any { [a/kinds3.Item] { count: 1 } } when { nanos: 1 }",
                    "any { [a/kinds3.Item] {} } when {}") == kSame);
}

TEST_CASE("unknown fields count, by number") {
  Differ differ("kinds3.Item");
  CHECK(differ.text("7: 1 8 { 1: 'a' 2: 5 }", "8 { 2: 5 1: 'a' } 7: 1") == kSame);
  CHECK(differ.text("7: 1 8 { 2: 5 }", "7: 1 7: 2 8 { 2: 6 } 9: 'x'") ==
        "+ 7[1]: 2\n~ 8.2: 5 -> 6\n+ 9: \"x\"");
  CHECK(differ.text("7: 1", "7: 0x00000001") == Has{"~ 7: 1 -> 0x00000001"});
  CHECK(differ.paths(wire("3a 02 08 01"), wire("3b 08 01 3c")) == std::vector<std::string>{"changed 7"});
}

TEST_CASE("the numbers in a tensor are compared, however they are stored") {
  Differ differ("tensorflow.TensorProto");
  const std::string shape = "tensor_shape { dim { size: 2 } } ";
  CHECK(differ.text(shape + R"(dtype: DT_FLOAT tensor_content: '\0\0\x80\x3f\0\0\0\x40')",
                    shape + "dtype: DT_FLOAT float_val: [1, 2]") == kSame);
  const std::string left = shape + R"(dtype: DT_HALF tensor_content: '\0\x3c\0\x40')";
  const std::string right = shape + "dtype: DT_HALF half_val: [15361, 16384]";
  CHECK(differ.text(left, right) == Has{"~ float_val"});
  differ.settings.abs_tol = 0.001;
  CHECK(differ.text(left, right) == kSame);
  differ.settings = {.ignore = {"tensor_content"}};
  CHECK(differ.text(left, shape + R"(dtype: DT_HALF tensor_content: '\1\2\3\4')") == kSame);
}

TEST_CASE("bytes are compared as the message that they hold") {
  Differ events("tensorflow.Event");
  CHECK(events.text(R"(graph_def: '\n\3\22\1A')", R"(graph_def: '\n\3\22\1B')") ==
        "~ graph_def.node[0].op (step 0): \"A\" -> \"B\"");
  Differ differ("kinds3.All");
  differ.settings.as = {"r_bytes=kinds3.Item"};
  CHECK(differ.text(R"(r_bytes: '\20\1')", R"(r_bytes: '\20\2')") == "~ r_bytes[0].count: 1 -> 2");
  CHECK(differ.text(R"(r_bytes: '\20\1')", R"(r_bytes: '\20')") == R"(~ r_bytes[0]: "\020\001" -> "\020")");
}

TEST_CASE("a partial comparison matches messages in bytes by what they hold") {
  Differ differ("kinds3.All");
  differ.settings = {.unordered = {"r_bytes"}, .as = {"r_bytes=kinds3.Item"}, .partial = true};
  std::string part;
  std::string whole;
  for (int i = 100; i < 700; ++i) {
    part += format(R"(r_bytes: '\n\003{}' )", i);
    whole += format(R"(r_bytes: '\n\003{}\20\5' )", i);
  }
  CHECK(differ.text(part, whole) == kSame);
}

TEST_CASE("embedded JSON is compared as JSON") {
  Differ differ("k8s.io.apimachinery.pkg.runtime.RawExtension");
  const auto text = [&](const char* left, const char* right) {
    return differ.text(format("raw: '{}'", left), format("raw: '{}'", right));
  };
  CHECK(text(R"({"a": 1.0, "b": "\\u0041"})", R"({"b":"A","a":1})") == kSame);
  CHECK(text(R"({"id": 9007199254740992})", R"({"id": 9007199254740993})") ==
        "~ id: 9007199254740992 -> 9007199254740993");
  CHECK(text(R"({"a b": [[1], [2, null]]})", R"({"a b": [[1], [2, {}]]})") ==
        R"(~ ["a b"][1][1]: null -> {})");
  CHECK(text(R"({"l": [{"name": "x", "v": true}]})", R"({"l": [{"name": "x", "v": false}]})") ==
        R"(~ l[name="x"].v: true -> false)");
  differ.settings.ignore = {R"(["a b"][1][1])", "**.v"};
  CHECK(text(R"({"a b": [[1], [2, null]], "l": [{"v": 1}]})", R"({"a b": [[1], [2, {}]], "l": [{}]})") ==
        kSame);
}

TEST_CASE("long values are cut short around the difference") {
  const std::string filler(200, 'x');
  const std::string text =
      Differ("kinds3.All")
          .text(format("f_string: '{0}old{0}'", filler), format("f_string: '{0}new{0}'", filler));
  CHECK(text == Has{"    - ...\"xxxxxxxxxxxxxxxxxxxxxoldxxx"});
  CHECK(text == Has{"(403 bytes, first differing at byte 200)"});
  CHECK(text.size() < 280);
}

TEST_CASE("an option that fits no field says why") {
  const auto error = [](const CompareOptions& settings) {
    Differ differ("kinds3.All");
    differ.settings = settings;
    return error_of([&] { differ.text("", ""); });
  };
  CHECK(error({.ignore = {"**.f_doubel"}}) == Has{"did you mean f_double?"});
  CHECK(error({.unordered = {"child"}}) == Has{"--unordered: child is not a list"});
  CHECK(error({.keys = {"children"}}) == Has{"--key takes PATH=FIELD"});
  CHECK(error({.keys = {"children=id"}}) == Has{"kinds3.All has no field \"id\""});
  CHECK(error({.as = {"f_string=kinds3.Item"}}) == Has{"--as is for bytes fields, and f_string is string"});
  CHECK(error({.scrub = {"("}}) == Has{"invalid regular expression"});
}

TEST_CASE("nested unordered lists do not multiply the work") {
  std::string left = "f_double: 1";
  std::string right = "f_double: 5";
  for (int depth = 0; depth < 100; ++depth) {
    left = format("children {{}} children {{ {} }}", left);
    right = format("children {{ {} }} children {{}}", right);
  }
  Differ differ("kinds3.All");
  differ.settings = {.unordered = {"**.children"}, .abs_tol = 0.5};
  CHECK(differ.text(left, right) == Has{"+ 5"});
}

}  // namespace
}  // namespace pbtool::test
