// Records as they are found in logs, exports and folders, and their origins.
#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

const std::string kTwo = kBoltJson + "{\"count\":1}\n";
const std::string kBoltBase64 = "CgRib2x0EKwC";

TEST_CASE("origins work wherever a path does") {
  const Shell shell;
  shell.out("pbtool encode $ITEM --framing varint -o a; cp a b", kTwo);
  const std::string decode = "pbtool decode $ITEM --framing varint a b ";
  CHECK(shell.out(decode +
                  "--select @file --select @index --select @offset --select @size --select count --to csv") ==
        "@file,@index,@offset,@size,count\na,0,0,9,300\na,1,10,2,1\nb,0,0,9,300\nb,1,10,2,1\n");
  CHECK(shell.out(decode + "--where '@size < 5' --skip 1 --select @index") == "1\n");
  CHECK(shell.out(decode + "--where '@file == b' --where '@index == 0' --to json") == kBoltJson);
  CHECK(
      shell.out(decode + "--limit 1 --with-origin --to json") ==
      R"({"file":"a","index":0,"offset":0,"size":9,"type":"kinds3.Item","value":{"name":"bolt","count":300}})"
      "\n");
  CHECK(shell.out(decode + "--limit 1 --with-origin | pbtool encode $ITEM") == kBolt);
  CHECK(shell.err(decode + "--select @indx") == Has{"@index"});
  CHECK(shell.out("pbtool stats $ITEM --framing varint a --by count --to json") ==
        "{\"value\":300,\"bytes\":9,\"count\":1}\n{\"value\":1,\"bytes\":2,\"count\":1}\n");
}

TEST_CASE("a run that uses only origins parses no payload") {
  const Shell shell;
  CHECK(shell.out("pbtool decode $ITEM --framing varint --select @size", wire("02 ff ff 01 0f")) == "2\n1\n");
}

TEST_CASE("lines are read as logs and databases spell them") {
  const Shell shell;
  const std::string decode = "pbtool decode $ITEM --framing lines --to json --from ";
  for (const char* lines : {"CgRib2x0EKwC\nEAE=\n",
                            "\xEF\xBB\xBF"
                            "CgRib2x0EKwC\r\n\r\n  EAE",
                            "\"CgRib2x0EKwC\"\r'EAE%3D'\r", "CgRib2x0EKwC\n\"EAE\\u003d\"\n"})
    CHECK_MESSAGE(shell.out(decode + "base64", lines) == kTwo, lines);
  for (const char* lines : {"0a04626f6c7410ac02\n1001\n", "X'0A04626F6C7410AC02'\nx'1001'\n",
                            "0x0a04626f6c7410ac02\n\\x1001\n", "\\\\x0a04626f6c7410ac02\n\"10 01\"\n"})
    CHECK_MESSAGE(shell.out(decode + "hex", lines) == kTwo, lines);
  CHECK(shell.out(decode + "hex", "\"\"\n\\x\n0x\nX''\n") == "{}\n{}\n{}\n{}\n");
}

TEST_CASE("lines are written, an empty message too") {
  const Shell shell;
  CHECK(shell.out("pbtool encode $ITEM --to base64 --framing lines", kTwo + "{}") ==
        kBoltBase64 + "\nEAE=\n\"\"\n");
  CHECK(shell.out("pbtool convert --from base64 --to hex --framing lines", "EAE=\nEAI=\n") == "1001\n1002\n");
  CHECK(shell.err("pbtool encode $ITEM --framing lines", kTwo) == Has{"base64 or hex"});
}

TEST_CASE("a bad line has its number, and costs only itself") {
  const Shell shell;
  const std::string lines = kBoltBase64 + "\nnot base64!\nEAE=\n";
  const Ran ran =
      shell.run("pbtool decode $ITEM --from base64 --framing lines --to json --keep-going", lines);
  CHECK(ran.status == 2);
  CHECK(ran.out == kTwo);
  CHECK(ran.err == Has{"<stdin>:2"});
  CHECK(shell.err("pbtool decode $ITEM --from base64", kBoltBase64 + "\nEAE=\n") == Has{"--framing lines"});
  CHECK(shell.out("pbtool guess -s $SCHEMAS", kBoltBase64 + "\nCgNudXQQAQ==\n") == Has{"--framing lines"});
}

TEST_CASE("a JSON array is a stream of its elements, unless the type is read from one") {
  const Shell shell;
  CHECK(shell.out("pbtool convert $ITEM --to json", "[\n  " + kBoltJson + ", {\"count\": 1}\n]\n") == kTwo);
  CHECK(shell.out("pbtool convert $ITEM --count", "[]") == "0\n");
  CHECK(shell.out("pbtool convert -t protobuf.ListValue --from json --to json", "[{}, 1]") == "[{},1]\n");
  for (const char* bad : {"[{} {}]", "[{},", "[{}", "[1]", "[{},,{}]"})
    CHECK_MESSAGE(shell.err("pbtool convert $ITEM --from json --to json", bad) == Has{"<stdin>:1:"}, bad);
}

TEST_CASE("a folder stands for its files, in order of name, less hidden ones") {
  const Shell shell;
  shell.out("mkdir -p in/deeper in/.git");
  for (const char* name : {"in/b", "in/a", "in/deeper/c", "in/.hidden", "in/.git/d"})
    shell.write(name, kBolt);
  CHECK(shell.out("pbtool decode $ITEM in --select @file | xargs") == "in/a in/b in/deeper/c\n");
  CHECK(shell.out("pbtool stats $ITEM in") == Has{"27 bytes"});
}

TEST_CASE("Connect's closing frame is no record, and its error is a warning") {
  const Shell shell;
  const std::string decode = "pbtool decode $ITEM --framing grpc --to json";
  const std::string first = wire("00 00 00 00 09") + kBolt;
  CHECK(shell.out(decode, first + wire("02 00 00 00 02 '{}'")) == kBoltJson);
  CHECK(shell.warning(decode, first + wire(R"(02 00 00 00 1e '{"error":{"code":"not_found"}}')")) ==
        Has{"not_found"});
  CHECK(shell.err(decode, first + wire("02 00 00 00 02 10 01")) == Has{"no JSON object"});
}

TEST_CASE("each compression is written and read") {
  const Shell shell;
  shell.out(R"(
    seq 20000 | sed 's/.*/{"count":&}/' >in.jsonl
    for name in none gzip zlib zstd lz4 snappy snappy-block; do
      pbtool encode $ITEM in.jsonl --framing varint --out-compression $name -o $name
      cat $name | pbtool decode $ITEM --framing varint --compression $name --to json | cmp in.jsonl
    done
    for name in gzip zstd lz4 snappy; do
      cat $name $name | pbtool decode $ITEM --framing varint --to json | cmp <(cat in.jsonl in.jsonl)
    done
    pbtool decode $ITEM snappy-block --framing varint --compression snappy --to json | cmp in.jsonl)");
  for (const std::string name : {"lz4", "snappy", "snappy-block"})
    CHECK(shell.err(format("head -c 999 {0} | pbtool decode $ITEM --framing varint --compression {0}",
                           name)) == Has{"<stdin>"});
  CHECK(shell.err("pbtool decode $ITEM --compression lz4", kBolt) == Has{"lz4"});
}

TEST_CASE("what other programs compressed is read") {
  const Shell shell;
  // Both have the message as one literal.
  const std::string block = wire("09 20") + kBolt;
  CHECK(shell.out("pbtool decode $ITEM --to json",
                  wire("04 22 4d 18 60 40 82 09 00 00 80") + kBolt + wire("00 00 00 00")) == kBoltJson);
  CHECK(shell.out("pbtool decode $ITEM --to json --compression snappy", block) == kBoltJson);
  CHECK(shell.err("pbtool decode $ITEM", block) == Has{"--compression snappy"});
}

TEST_CASE("a record that is compressed by itself is opened") {
  const Shell shell;
  shell.write("bolt", kBolt);
  CHECK(shell.out(R"(
    for name in gzip zlib zstd lz4; do pbtool convert bolt --to binary --out-compression $name | base64 -w0; echo; done |
      pbtool decode $ITEM --from base64 --framing lines --to json)") ==
        kBoltJson + kBoltJson + kBoltJson + kBoltJson);
}

}  // namespace
}  // namespace pbtool::test
