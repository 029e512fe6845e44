// fmt, and the comments that check --update keeps.
#include "support/shell.h"

namespace pbtool::test {
namespace {

std::string formatted(const std::string& text) {
  const Shell shell;
  std::string tidy = shell.out("pbtool fmt", text);
  CHECK(shell.out("pbtool fmt --check", tidy).empty());
  return tidy;
}

TEST_CASE("fields get decode's layout, and values keep their spelling") {
  CHECK(formatted("a:0x1F;b:<c:'x' \"y\",d:- 1e3f>[ p.e ]:{}") ==
        "a: 0x1F\nb {\n  c: 'x' \"y\"\n  d: -1e3f\n}\n[p.e] {\n}\n");
  CHECK(formatted("5<1:2>! raw'\\1'") == "5 <\n  1: 2\n>\n!raw '\\1'\n");
  CHECK(formatted("goo.gle/debugonly a:1") == "goo.gle/debugonly\na: 1\n");
  CHECK(formatted("a:'x'\n\n        'y'") == "a: 'x'\n\n  'y'\n");
  CHECK(formatted("a:1\n---\n\nb:2\n") == "a: 1\n---\nb: 2\n");
  CHECK(formatted("").empty());
}

TEST_CASE("a list stays a list, and keeps its rows") {
  CHECK(formatted("a:[1,2]b:[\n]") == "a: [1, 2]\nb: []\n");
  CHECK(formatted("a:[1,2 # two\n,3]") == "a: [\n  1, 2,  # two\n  3\n]\n");
  CHECK(formatted("a[{b:1},<>]") == "a: [\n  {\n    b: 1\n  },\n  {\n  }\n]\n");
}

TEST_CASE("comments stay with their fields, and blank lines are single") {
  CHECK(formatted("\n\n#top \n\n\na{#open\n\nb:1#after\n\n#last\n\n}#end") ==
        "#top\n\na {  #open\n  b: 1  #after\n\n  #last\n}  #end\n");
  CHECK(formatted("z:0 a #name\n: #colon\n1") == "z: 0\n#name\n#colon\na: 1\n");
}

TEST_CASE("line ends and a byte order mark stay as the file was saved") {
  CHECK(formatted("\xEF\xBB\xBF#c\r\na{b:1}\r\n") == "\xEF\xBB\xBF#c\r\na {\r\n  b: 1\r\n}\r\n");
  CHECK(formatted("#c\ra:1\r") == "#c\na: 1\n");
  CHECK(formatted("a:'x\ry' #c\r\rb:2\n") == "a: 'x\ry'  #c\n\nb: 2\n");
}

TEST_CASE("a file that cannot be formatted stays, and the others are still done") {
  const Shell shell;
  shell.out(
      "mkdir d; echo 'a:1' | tee d/a.prototxt >d/z.txtpb; printf 'a: 1\n---\nb {' >d/bad.pbtxt; echo {} "
      ">d/e.json");
  const Ran ran = shell.run("pbtool fmt --check d");
  CHECK(ran.status == 2);
  CHECK(ran.out == "d/a.prototxt\nd/z.txtpb\n");
  CHECK(ran.err == Has{"d/bad.pbtxt:3:3"});
  shell.err("pbtool fmt -i d");
  CHECK(shell.read("d/z.txtpb") == "a: 1\n");
  CHECK(shell.read("d/bad.pbtxt") == "a: 1\n---\nb {");
  CHECK(shell.err("pbtool fmt d") == Has{"-i"});
  CHECK(shell.err("pbtool fmt d/e.json") == Has{"says JSON"});
  CHECK(shell.err("pbtool fmt $ITEM", "cuont:1") == Has{"did you mean count?"});
  CHECK(shell.err("pbtool fmt", "# proto-message: no.Such\na:1") == Has{"--raw"});
  CHECK(shell.out("pbtool fmt --raw", "# proto-message: no.Such\na:1") == "# proto-message: no.Such\na: 1\n");
}

std::string updated(const std::string& golden, const std::string& actual, const std::string& options = "") {
  const Shell shell;
  shell.write("golden.txtpb", golden);
  shell.write("actual.txtpb", actual);
  shell.out("pbtool check $ALL golden.txtpb actual.txtpb --update " + options);
  return shell.read("golden.txtpb");
}

TEST_CASE("--update leaves what is ignored or close enough") {
  CHECK(updated("maybe: 1 f_double: 0.50 f_int32: 1 r_int32: [2, 1]",
                "maybe: 2 f_double: 0.51 f_int32: 2 r_int32: [1, 2]",
                "--ignore maybe --abs-tol 0.1 --unordered r_int32") ==
        "maybe: 1 f_double: 0.50 f_int32: 2 r_int32: [2, 1]");
}

TEST_CASE("--update keeps a zero only for the sake of its comment") {
  CHECK(updated("f_int64: 0\nf_int32: 1  # why\nf_bool: true\n", "") == "f_int64: 0\nf_int32: 0  # why\n");
}

TEST_CASE("--update aligns the records of a stream") {
  CHECK(updated("#  top\nmaybe: 1\n---\nmaybe: 2  # two\n--- # then\nf_string: 'a' maybe:3\n",
                "maybe: 2\n---\nmaybe: 4 f_string: 'a'\n---\nf_bool: true") ==
        "#  top\nmaybe: 2  # two\n--- # then\nf_string: 'a' maybe:4\n---\nf_bool: true\n");
}

TEST_CASE("--update says so if a comment goes with its value") {
  const Shell shell;
  shell.write("golden.txtpb", "name: 'bolt'\n7: 1  # why\n");
  CHECK(shell.warning("pbtool check $ITEM golden.txtpb - --from json --update", kBoltJson) ==
        Has{"1 comment went with"});
}

TEST_CASE("--update warns if it has to write a golden with comments anew") {
  const Shell shell;
  shell.write("golden.yaml", "count: 1  # why\n");
  CHECK(shell.warning("pbtool check $ITEM golden.yaml - --from json --update", kBoltJson) ==
        Has{"only the comments at its top stay"});
}

}  // namespace
}  // namespace pbtool::test
