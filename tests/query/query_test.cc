// Paths, --select, --where and CSV.
#include "support/shell.h"

namespace pbtool::test {
namespace {

const std::string kMessage = R"(
  f_int64: 9007199254740993  f_float: 0.1  mood: CALM
  children { f_string: "a" f_int32: 1 r_int32: [1, 2] }
  children { f_string: "=b" child { f_string: "deep" } }
  labels { key: "app.io/x" value: "web" }
  nodes { key: -1 value { f_int32: 5 } }
  known { any { [x/kinds3.Item] { name: "packed" } } })";

const std::string kConvert = "pbtool convert -s $SCHEMAS/kinds3.proto -t All --from text ";

std::string query(const std::string& options) { return Shell().out(kConvert + options, kMessage); }
std::string refusal(const std::string& options) { return Shell().err(kConvert + options, kMessage); }

std::string selected(const std::string& path) { return query("--to json --select '" + path + "'"); }
bool passes(const std::string& test) { return query("--count --where '" + test + "'") == "1\n"; }

TEST_CASE("each form of path") {
  CHECK(selected("children.f_string") == "\"a\"\n\"=b\"\n");
  CHECK(selected("children[*].fString") == "\"a\"\n\"=b\"\n");
  CHECK(selected(".children[0].r_int32[1]") == "2\n");
  CHECK(selected(R"(children[f_string="=b"].child)") == "{\"fString\":\"deep\"}\n");
  CHECK(selected(R"(labels["app.io/x"])") == "\"web\"\n");
  CHECK(selected("labels") == "{\"app.io/x\":\"web\"}\n");
  CHECK(selected("nodes[-1].f_int32") == "5\n");
  CHECK(selected("**.f_string") == "\"a\"\n\"=b\"\n\"deep\"\n");
  CHECK(selected("known.any.[kinds3.Item].name") == "\"packed\"\n");
  CHECK(selected("children[7]") == std::string());
  CHECK(Shell().out("pbtool decode -s $SCHEMAS/kinds2.proto -t All --select '[kinds2.e_int32]'",
                    wire("a0 06 03")) == "3\n");
}

TEST_CASE("--as opens a field that the schema does not know") {
  const Shell shell;
  shell.write("a", wire("10 01  3a 02 10 05  42 04 12 02 10 06"));
  CHECK(shell.out("pbtool decode $ITEM a --as 7=Item --as 8.2=Item | xargs") ==
        "count: 1 7 { count: 5 } 8 { 2 { count: 6 } }\n");
  CHECK(shell.out("pbtool decode $ITEM a --as 7=Item --as 8.2=Item --to json") ==
        "{\"count\":1,\"7\":{\"count\":5},\"8\":{\"2\":{\"count\":6}}}\n");
  CHECK(shell.out("pbtool decode $ITEM a --as 7=Item --select 7.count --where '7.count > 4'") == "5\n");
  CHECK(shell.out("pbtool decode -q -s $SCHEMAS a --as 7=kinds3.Item --select 7") == "count: 5\n");
}

TEST_CASE("a pattern beyond Latin-1 finds values that are not UTF-8") {
  const auto count = [](const std::string& pattern) {
    return Shell().out("pbtool decode $ALL --count --where 'f_bytes ~ " + pattern + "'",
                       wire("62 05 ff e282ac '5'"));
  };
  for (const char* pattern : {"\\x{20AC}5", "[€£]5", "^\\xff", "€"}) CHECK(count(pattern) == "1\n");
  CHECK(count("[₤]") == "0\n");
}

TEST_CASE("in CSV, what ** finds goes into the row of its element") {
  const std::string csv = kConvert + "--to csv --select children.f_int32 --select '**.f_string' | sed 1d";
  CHECK(Shell().out(csv,
                    "children { f_int32: 1 f_string: 'a' child { f_string: 'b' } } children { f_int32: 2 } "
                    "f_string: 'top'") == "1,\"[\"\"a\"\",\"\"b\"\"]\"\n2,\n,top\n");
  CHECK(Shell().out(csv, "children { f_int32: 1 } children { f_int32: 2 } f_string: 'top'") ==
        "1,top\n2,top\n");
}
TEST_CASE("a field without presence is selected as its zero") {
  CHECK(selected("children.f_int32") == "1\n0\n");
  CHECK(selected("maybe") == std::string());
}

TEST_CASE("a path that fits no field is an error") {
  const auto error = [](const std::string& path) { return refusal("--to json --select '" + path + "'"); };
  CHECK(error("childs.f_int32") == Has{"kinds3.All has no field \"childs\"\n  hint: did you mean child?"});
  CHECK(error("**.nothing") == Has{"no message there has a field"});
  CHECK(error("mood.x") == Has{"mood is not a message"});
  CHECK(error("child[0]") == Has{"neither a list nor a map"});
  CHECK(error("nodes[\"a\"]") == Has{"sint64"});
  CHECK(error("children[0") == Has{"expected \"]\""});
}

TEST_CASE("several selections cut the message down") {
  CHECK(
      query("--to json --select mood --select 'children[1].child' --select nodes.f_int32 --select labels") ==
      R"({"mood":"CALM","children":[{"child":{"fString":"deep"}}],"labels":{"app.io/x":"web"},"nodes":{"-1":{"fInt32":5}}})"
      "\n");
}

TEST_CASE("several selections keep a nested map's entry whose key is left out, and no other such entry") {
  const std::string select = "pbtool decode $ALL --to json --select child.weights --select f_int32";
  const std::string keyless = wire("9a 02 05 15 0000c03f");
  for (const char* options : {"", " --expand"}) {
    CHECK(Shell().out(select + options, wire("5a 08") + repeated(keyless, 2)) ==
          "{\"child\":{\"weights\":{\"0\":1.5}}}\n");
    CHECK(Shell().out(select + options, wire("5a 03 9a 02 00")) == "{\"child\":{\"weights\":{\"0\":0}}}\n");
  }
}

TEST_CASE("selections that start with ** share a walk, and each still finds its own values") {
  CHECK(query("--to json --select '**.f_string' --select mood --select '**.**.name' --select "
              "'**.nodes.**.f_int32'") ==
        R"({"mood":"CALM","children":[{"fString":"a"},{"fString":"=b","child":{"fString":"deep"}}],)"
        R"("nodes":{"-1":{"fInt32":5}},"known":{"any":{"@type":"x/kinds3.Item","name":"packed"}}})"
        "\n");
  // A type that is of no use to the first ** can be to the second.
  CHECK(selected("**.known.**.name") == "\"packed\"\n");
}

TEST_CASE("a message that is cut down shows no value that the whole one lacks") {
  const std::string convert = "pbtool convert -s $SCHEMAS/kinds3.proto -t Known ";
  const std::string json = R"({"when": "2020-01-01T00:00:00.5Z", "big": "-5"})";
  CHECK(Shell().out(convert + "--to json --select when.nanos --select flag", json) ==
        "{\"when\":\"2020-01-01T00:00:00.500Z\"}\n");
  CHECK(Shell().out(convert + "--to csv --select big", json) == "big\n-5\n");
  CHECK(query("--to json --select mood --select maybe --emit-defaults") == "{\"mood\":\"CALM\"}\n");
}

TEST_CASE("conditions") {
  for (const char* test :
       {"f_int64 == 9007199254740993", "f_int64>9007199254740992", "f_float == 0.1", "f_int32 < 0.5",
        "mood == CALM", "mood >= 1", "children.f_string == \"=b\"", "**.f_string ~ ^d\\w+p$", "labels",
        "labels == web", "f_bool == false", "f_uint64 > -1"}) {
    CHECK_MESSAGE(passes(test), std::string(test));
  }
  for (const char* test :
       {"f_int64 == 9007199254740992", "mood != CALM", "f_int32", "child", "maybe == 0", "mood ~ GLUM"}) {
    CHECK_MESSAGE(query("--count --where '" + std::string(test) + "'") == "0\n", std::string(test));
  }
  for (const std::string slip : {"=== a", "~= a", "<> a", "== a and mood", "~ a&&mood"}) {
    CHECK(refusal("--count --where 'f_string " + slip + "'") == Has{"quote the value"});
  }
  CHECK(Shell().out(R"(pbtool decode -s $SCHEMAS/kinds3.proto -t All --count --where 'f_bytes ~ ^\xff\xd8')",
                    wire("62 02 ff d8")) == "1\n");
  CHECK(refusal("--count --where 'mood == CLAM'") == Has{"did you mean CALM?"});
  CHECK(refusal("--count --where 'f_int32 == x'") == Has{"holds int32 values"});
  CHECK(refusal("--count --where 'f_int32 = 1'") == Has{"expected one of == !="});
  CHECK(refusal("--count --where 'f_string ~ ('") == Has{"invalid regular expression"});
}

TEST_CASE("selection does not open what it does not need") {
  CHECK(Shell().out("pbtool decode -s $SCHEMAS/kinds3.proto -t All --to json --select f_int32",
                    wire("28 07 5a 01 ff b8 3e 01")) == "7\n");
}

TEST_CASE("CSV has a row for each element, and text never becomes a formula") {
  CHECK(query("--to csv --select mood --select children.f_string --select 'children[*].r_int32'") ==
        "mood,children.f_string,children[*].r_int32\nCALM,a,\"[1,2]\"\nCALM,'=b,\n");
  CHECK(Shell().out("pbtool convert $ITEM --to csv --select name --select count",
                    R"({"name": "a,\"b\"\n", "count": -1} {"name": " @x"} {"name": "-1"})") ==
        "name,count\n\"a,\"\"b\"\"\n\",-1\n' @x,0\n'-1,0\n");
  CHECK(refusal("--to csv") == Has{"--select"});
}

}  // namespace
}  // namespace pbtool::test
