// Valid input in an unusual form is read, and the cause of a refusal is named.
#include "base/format.h"
#include "support/shell.h"
#include "support/trickle.h"

namespace pbtool::test {
namespace {

TEST_CASE("hex as programs print it") {
  for (const char* text : {"0A-01-61", "[0xa, 0x1, 0x61]\n", "{ 0x0A,\n 0x01, 0x61 }", "0a01-61"}) {
    CHECK(kHexEncoding.decode(text) == wire("0a 01 61"));
    CHECK(kHexEncoding.decoded(Trickle::byte_by_byte(text)).read_all({}) == wire("0a 01 61"));
  }
  CHECK(error_of([] { kHexEncoding.decode("[10, 11, 97]"); }) == Has{"may be decimal"});
  CHECK(error_of([] { kHexEncoding.decode("0x0a, -0x6a"); }) == Has{"expected a hex digit"});
  CHECK(Shell().out("pbtool convert $ITEM --to text", "[0xa, 0x1, 0x61]") == "name: \"a\"\n");
}

TEST_CASE("text after the marker of DebugString") {
  CHECK(Shell().out("pbtool encode $ITEM", "goo.gle/debugonly  \n" + kBoltText) == kBolt);
  CHECK(Shell().out("pbtool encode $ITEM", "goo.gle/debugproto   name: \"bolt\" count: 300") == kBolt);
}

TEST_CASE("zstd with a window of 256 MiB") {
  CHECK(Shell().out("pbtool convert $ITEM --from json --to json", wire("28b52ffd 00 90 11 0000 7b7d")) ==
        "{}\n");
}

TEST_CASE("a discovery response has no apiVersion, in either direction") {
  const Shell shell;
  const std::string response =
      wire("'k8s' 00 0a 13 0a 00 12 0f 'APIResourceList' 12 04 0a 02 'v1' 1a 00 22 00");
  shell.write("response", response);
  CHECK(shell.out("pbtool decode response --to json") ==
        Has{R"({"kind":"APIResourceList","groupVersion":"v1")"});
  for (const char* to : {"text", "json", "yaml"})
    CHECK(shell.out(format("pbtool decode response --to {0} | pbtool encode --from {0}", to)) == response);
}

TEST_CASE("forms that pbtool does not read are named") {
  const Shell shell;
  CHECK(shell.err("pbtool decode $ITEM", wire("fd '7zXZ' 00 00 04")) == Has{"compressed with xz"});
  CHECK(shell.err("pbtool encode $ITEM", wire("'BZh91AY&SY' 00 01")) == Has{"compressed with bzip2"});
  CHECK(shell.err("pbtool decode", wire("'/registry/a' 0a d9d9f7 a0")) == Has{"CBOR"});
  CHECK(shell.err("pbtool decode", wire("d9d9f7 a0")) == Has{"CBOR"});
  CHECK(shell.err("pbtool decode $ITEM --from base64", "EAE%3D") == Has{"percent-encoded"});
  CHECK(shell.err("pbtool decode $ITEM", "CgRib2x0EAE%3D") == Has{"percent-encoded"});
  shell.write("a.tfrecord", wire("0000000f 10 04 0e 00 09 01 1c 6162636465666768"));
  CHECK(shell.err("pbtool decode a.tfrecord") == Has{"Snappy"});
  CHECK(shell.err("pbtool encode $ALL", R"({"known": {"when": {"seconds": 1}}})") ==
        Has{R"(like "2024-02-29T13:05:00Z")"});
  CHECK(shell.err("pbtool encode $ALL", R"({"known": {"span": 90}})") == Has{R"(like "1.5s")"});
  CHECK(shell.err("pbtool encode $ALL", R"({"known": {"big": {"value": 1}}})") == Has{"bare value"});
}

TEST_CASE("an empty JSON or YAML file is a warning") {
  const Shell shell;
  shell.write("a.json", " \n");
  shell.write("a.yaml", "# nothing\n");
  CHECK(shell.warning("pbtool encode $ITEM --framing varint a.json") ==
        Has{"a.json: there is no JSON in it"});
  CHECK(shell.warning("pbtool diff $ITEM a.json a.yaml") == Has{"a.yaml: there is no YAML in it"});
}

TEST_CASE("inspect and stats give the framing's warnings, and stats goes on after a missing file") {
  const Shell shell;
  shell.write("failed", wire("80 0000000f 'grpc-status: 13'"));
  CHECK(shell.warning("pbtool inspect $ITEM --framing grpc failed") == Has{"grpc-status 13"});
  CHECK(shell.err("pbtool stats $ITEM --framing grpc failed --strict") == Has{"grpc-status 13"});
  shell.write("a", kBolt);
  const Ran ran = shell.run("pbtool stats $ITEM gone a a");
  CHECK(ran.status == 2);
  CHECK(ran.out == Has{"18 bytes in 2 records"});
  CHECK(shell.out("pbtool stats --to json", R"({"apiVersion":"a.io/v1","kind":"K"})") ==
        Has{R"x({"path":"(JSON)","bytes":35,)x"});
}

TEST_CASE("a folder of schemas is followed through links, even ones that go round") {
  CHECK(Shell().out("mkdir protos; ln -s $SCHEMAS protos/linked; ln -s . protos/again; pbtool decode -s "
                    "protos -t kinds3.Item",
                    kBolt) == kBoltText);
}

TEST_CASE("an exported descriptor set has JSON names, as protoc's has") {
  const Shell shell;
  shell.write("a.proto", R"(syntax = "proto2";
    message A { optional int32 short_name = 1 [deprecated = true]; optional int32 b = 2 [json_name = "c"]; extensions 9 to 10;
                message B { optional int32 in_b = 1; extend A { optional int32 ex_b = 10; } } }
    extend A { optional int32 ex_a = 9; })");
  shell.out("protoc a.proto -o theirs; pbtool schema export -s a.proto | cmp - theirs");
}

}  // namespace
}  // namespace pbtool::test
