// diff and check exit with 0 only if nothing that either side holds differs, or an option leaves it out.
#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

TEST_CASE("headers that name two versions of a type are compared by name") {
  const Shell shell;
  const auto write_version = [&](const std::string& name, std::string_view inner, std::string_view text) {
    shell.write(name + ".proto", format(R"(syntax = "proto3"; import "google/protobuf/any.proto";
      message Box {{ int32 id = 1; google.protobuf.Any any = 2; }} message Size {{ {} }})",
                                        inner));
    shell.write(
        name + ".txtpb",
        format("# proto-file: {}.proto\n# proto-message: Box\nany {{ [x/Size] {{ {} }} }}", name, text));
  };
  write_version("v1", "int32 width = 1; int32 height = 2;", "width: 5");
  write_version("v2", "int32 height = 1; int32 width = 2;", "height: 5");
  write_version("copy", "int32 height = 2; int32 width = 1;", "width: 5");
  write_version("moved", "int32 height = 1; int32 width = 2;", "width: 5");
  CHECK(shell.differences("pbtool diff v1.txtpb v2.txtpb") == Has{"height: 0 -> 5"});
  CHECK(shell.out("pbtool diff v1.txtpb moved.txtpb") == std::string());
  CHECK(shell.run("pbtool check v1.txtpb v2.txtpb --update 2>&1").out ==
        Has{"another version of the schema"});
  CHECK(shell.out("pbtool diff v1.txtpb copy.txtpb") == std::string());
  CHECK(shell.differences("pbtool diff -s v1.proto v1.txtpb v2.txtpb") == Has{"width: 5 -> 0"});
}

TEST_CASE("messages on lines of their own are never merged unasked") {
  const Shell shell;
  const std::string decode = "pbtool decode $ALL --to json --from ";
  for (const char* lines : {"2801\n2802\n", "2801\r2802", "4a0161\n\n2801\n", "2801\n4a0161\n",
                            "ba010161\nba010162\n", "28 01\n28 02\n", "2801\n2802\n4a05\n"})
    CHECK(shell.err(decode + "hex", lines) == Has{"--framing none"});
  CHECK(shell.err(decode + "base64", "KAE= KAI=") == Has{"each line is a message"});
  CHECK(shell.err("for n in 1 2; do printf \"(\\\\$n\" | gzip | base64 -w0; echo; done | " + decode +
                  "base64") == Has{"each line is a message"});
  for (const char* command : {"diff - /dev/null", "stats", "inspect", "plot --select f_int32"})
    CHECK(shell.err(format("pbtool {} $ALL --from hex", command), "2801\n2802\n") == Has{"--framing none"});
  CHECK(shell.out(decode + "hex --framing none", "2801\n2802\n") == "{\"fInt32\":2}\n");
  // Each of these lines ends where a field does.
  CHECK(shell.out("base64 | pbtool decode $ALL --from base64 --select unpacked | wc -l",
                  repeated(wire("e8 01 05"), 50)) == "50\n");
}

TEST_CASE("what wraps a message counts, unless it is ignored") {
  const Shell shell;
  const auto envelope = [](std::string_view version, std::string_view kind) {
    return wire(format("'k8s' 00 0a 0a 0a 02 '{}' 12 04 '{}' 12 00", version, kind));
  };
  shell.write("node", envelope("v1", "Node"));
  shell.write("role", envelope("v1", "Role"));
  shell.write("later", envelope("v2", "Node"));
  CHECK(shell.differences("pbtool diff --raw node role") == Has{R"(~ @kind: "Node" -> "Role")"});
  CHECK(shell.differences("pbtool diff -t core.v1.Node node later") ==
        Has{R"(~ @api_version: "v1" -> "v2")"});
  shell.out("pbtool diff -t core.v1.Node node later --ignore @api_version");
  CHECK(shell.err("pbtool diff --raw node role --ignore @knid") == Has{"did you mean @kind?"});

  shell.write("seven", wire("00 00000007 02 04 10 01"));
  shell.write("eight", wire("00 00000008 02 04 10 01"));
  shell.write("first", wire("00 00000007 00 10 01"));
  CHECK(shell.differences("pbtool diff $ITEM --framing confluent seven eight") ==
        Has{R"(@schema_id: "7" -> "8")"});
  CHECK(shell.differences("pbtool diff $ITEM --framing confluent seven first") ==
        Has{R"(@message_indexes: "[2]" -> "[0]")"});

  shell.write("item.txtpb", "# proto-message: kinds3.Item\ncount: 1\n");
  shell.write("short.txtpb", "# proto-message: Item\ncount: 1\n");
  shell.write("other.txtpb", "# proto-message: shop.Line\ncount: 1\n");
  shell.out(
      "pbtool diff $ITEM item.txtpb short.txtpb; pbtool diff $ITEM --framing confluent item.txtpb seven");
  CHECK(shell.differences("pbtool diff $ITEM item.txtpb other.txtpb") == Has{"@proto_message"});
  CHECK(shell.warning("pbtool diff $ITEM --framing confluent other.txtpb seven") ==
        Has{"its header names shop.Line"});
  CHECK(
      shell.warning(
          "(cat item.txtpb; echo ---; cat other.txtpb) >two.txtpb; pbtool diff $ITEM two.txtpb two.txtpb") ==
      Has{"header names shop.Line"});

  shell.write("good", wire("00 00000002 10 01  80 0000000e 'grpc-status: 0'"));
  shell.write("failed", wire("00 00000002 10 01  80 0000000f 'grpc-status: 13'"));
  CHECK(shell.differences("pbtool diff $ITEM --framing grpc good failed") ==
        Has{R"(@grpc_status: "0" -> "13")"});
  shell.differences("pbtool check $ITEM --framing grpc item.txtpb failed");
  CHECK(shell.err("pbtool check $ITEM --framing grpc item.txtpb failed --update") ==
        Has{"--ignore @grpc_status"});
  shell.out("pbtool diff -q $ITEM --framing grpc good failed --ignore @grpc_status");
}

TEST_CASE("--update writes the wrapping of the actual file") {
  const Shell shell;
  shell.write("seven", wire("00 00000007 02 04 10 01"));
  shell.write("eight", wire("00 00000008 00 10 01"));
  shell.out(R"(
    for actual in seven eight; do
      pbtool check $ITEM --framing confluent golden.binpb $actual --update >/dev/null; cmp golden.binpb $actual
    done)");
  CHECK(shell.err(
            "echo 'count: 1' >a.txtpb; pbtool check $ITEM --framing confluent new.binpb a.txtpb --update") ==
        Has{"--schema-id"});
  shell.write("stale.txtpb", "# Kept.\n# proto-message: shop.Line\ncount: 2\n");
  shell.out("pbtool check -q $ITEM stale.txtpb a.txtpb --update >/dev/null");
  CHECK(shell.read("stale.txtpb") == Has{"# proto-message: kinds3.Item\n# Kept.\ncount: 1\n"});
}

TEST_CASE("--partial counts order, whatever else RIGHT has") {
  const Shell shell;
  const auto status = [&](std::string_view names, std::string_view options = "") {
    std::string right;
    for (const char name : names) right += name == '_' ? "node {}" : format("node {{ name: '{}' }}", name);
    shell.write("right.txtpb", right);
    return shell
        .run(format("pbtool diff -t GraphDef --partial - right.txtpb {}", options),
             "node { name: 'a' } node { name: 'b' }")
        .status;
  };
  for (const char* names : {"ab_", "_a_b", "abcc", "bab", "aabb"}) CHECK(status(names) == 0);
  for (const char* names : {"ba_", "bacc", "bba", "a_", "aa"}) CHECK(status(names) == 1);
  CHECK(status("ba_", "--unordered node") == 0);
  CHECK(shell.warning(": >none.txtpb; pbtool diff -t GraphDef --partial none.txtpb right.txtpb") ==
        Has{"it sets nothing"});
}

TEST_CASE("** does not match the field that only carries an Any's message or a document") {
  const Shell shell;
  shell.out(R"(
    for n in 1 2; do
      echo "known { any { [x/kinds3.Item] { count: $n } } }" >known$n.txtpb
      echo "known { any { type_url: 'x/Unknown' value: '$n' } }" >unknown$n.txtpb
      echo "{\"apiVersion\": \"a.io/v1\", \"kind\": \"K\", \"raw\": $n, \"size\": $n}" >custom$n.json
    done
    pbtool diff $ALL known?.txtpb --ignore known.any.value
    pbtool diff custom?.json --ignore '**.raw' --ignore size)");
  CHECK(shell.differences("pbtool diff $ALL known?.txtpb --ignore '**.value'") == Has{"count: 1 -> 2"});
  shell.differences("pbtool diff $ALL unknown?.txtpb --ignore '**.value'");
  CHECK(shell.differences("pbtool diff custom?.json --ignore '**.raw'") == Has{"size: 1 -> 2"});
}

TEST_CASE("unknown fields inside a map entry count") {
  const Shell shell;
  shell.write("one.binpb", wire("fa 01 08 0a 01 'k' 12 01 'v' 18 01"));
  shell.write("two.binpb", wire("fa 01 08 0a 01 'k' 12 01 'v' 18 02"));
  CHECK(shell.differences("pbtool diff $ALL one.binpb two.binpb") == Has{R"(~ labels["k"].3: 1 -> 2)"});
  shell.differences("pbtool diff $ALL one.binpb - --from text", "31 { 1: 'k' 2: 'v' 3: 2 }");
  shell.out(
      R"(pbtool diff $ALL one.binpb two.binpb --ignore-unknown; pbtool diff -q $ALL one.binpb two.binpb --ignore 'labels["k"]')");
}

TEST_CASE("a varint too wide for its field is a warning, and a difference") {
  const Shell shell;
  struct Case {
    const char* narrow;
    const char* wide;
    const char* words;
  };
  const Case cases[] = {
      {"28 4d", "28 cd80808010", "holds 4294967373, which is too wide for int32, so it is read as 77"},
      {"", "28 8080808010", "holds 4294967296, which is too wide for int32, so it is read as 0"},
      {"68 ffffffff0f", "68 ffffffffffffffffff01",
       "holds -1, which is too wide for uint32, so it is read as 4294967295"},
      {"8801 01", "8801 8180808010", "holds -2147483649, which is too wide for sint32, so it is read as -1"},
      {"70 01", "70 8180808010", "too wide for an enum"},
      {"aa01 0e 00000000000000000000000000 01", "aa01 12 00000000000000000000000000 8180808010",
       "4294967297"},
      {"9a02 07 08 01 15 00000000", "9a02 0b 08 8180808010 15 00000000", "4294967297"},
      {"9202 0b 09 0000000000000000 10 00", "9202 0f 09 0000000000000000 10 8080808010", "4294967296"},
  };
  for (const Case& each : cases) {
    shell.write("narrow.binpb", wire(each.narrow));
    shell.write("wide.binpb", wire(each.wide));
    for (const char* command : {"decode", "decode --to json", "inspect"})
      CHECK(shell.warning(format("pbtool {} $ALL wide.binpb", command)) == Has{each.words});
    shell.differences("pbtool diff $ALL narrow.binpb wide.binpb");
    shell.out("pbtool diff -q $ALL wide.binpb wide.binpb; pbtool decode $ALL narrow.binpb >/dev/null");
  }
  CHECK(shell.out("pbtool decode $ITEM", wire("10 ffffffff0f")) == "count: -1\n");
  CHECK(shell.out("pbtool encode $ITEM --from text", "2: 4294967373") == wire("10 cd80808010"));
}

}  // namespace
}  // namespace pbtool::test
