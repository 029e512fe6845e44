// Streams through the commands: order, damage, reframing, and records that arrive slowly.
#include "base/format.h"
#include "support/random.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

std::string lines(int first, int count) {
  std::string text;
  for (int i = first; i < first + count; ++i) text += format("{{\"name\":\"item {0}\",\"count\":{0}}}\n", i);
  return text;
}

TEST_CASE("a long stream keeps its order through every framing, format and number of threads") {
  const Shell shell;
  shell.write("in.jsonl", lines(1, 60000));
  shell.out(R"(
    for framing in varint u32be u32le grpc tfrecord; do
      pbtool encode $ITEM in.jsonl --framing $framing -j 1 -o one
      pbtool decode $ITEM one --framing $framing -j 3 | pbtool encode $ITEM --framing $framing -j 4 | cmp one
      cat one | pbtool decode $ITEM --framing $framing --to json --pretty | pbtool convert $ITEM --to json | cmp in.jsonl
    done
    for name in out.gz out.zst; do
      pbtool convert one --to binary -o $name
      cat $name $name | pbtool decode $ITEM --to json | cmp <(cat in.jsonl in.jsonl)
    done)");
}

TEST_CASE("records too large to copy keep their place among small ones") {
  const Shell shell;
  const std::string large = "{\"name\":\"" + std::string(5000000, 'x') + "\"}\n";
  shell.write("in.jsonl", lines(1, 20000) + large + lines(1, 20000) + large + large + lines(1, 1));
  shell.out(
      "cat in.jsonl | pbtool encode $ITEM --framing varint -j 3 |"
      "pbtool decode $ITEM --framing varint --to json -j 3 | cmp in.jsonl");
}

TEST_CASE("empty records and empty streams survive text") {
  const Shell shell;
  for (const char* stream : {"", "00", "00 00", "00 02 10 01 00"}) {
    CHECK(shell.out("pbtool decode $ITEM --framing varint | pbtool encode $ITEM --framing varint",
                    wire(stream)) == wire(stream));
  }
  CHECK(shell.out("pbtool decode $ITEM --framing varint", wire("02 10 01 02 10 02")) ==
        "count: 1\n---\ncount: 2\n");
}

TEST_CASE("several records are not written unframed") {
  const Shell shell;
  shell.write("a.json", lines(1, 1));
  for (const std::string& input : {lines(1, 2), std::string("count: 1\n---\ncount: 2\n")}) {
    const Ran ran = shell.run("pbtool encode $ITEM", input);
    CHECK(ran.out == std::string());
    CHECK(ran.err == Has{"--framing"});
  }
  const Ran ran = shell.run("pbtool encode $ITEM a.json a.json");
  CHECK(ran.out == std::string());
  CHECK(ran.err == Has{"--framing"});
  CHECK(shell.out("pbtool encode $ITEM --skip 1 --limit 1 | pbtool decode $ITEM --to json", lines(1, 3)) ==
        lines(2, 1));
}

TEST_CASE("no records are not turned into an empty message") {
  const Shell shell;
  CHECK(shell.out("pbtool encode $ITEM -o a.tfrecord; pbtool decode a.tfrecord --count") == "0\n");
  CHECK(shell.out("touch a.jsonl; pbtool decode -q $ITEM a.jsonl --count") == "0\n");
  CHECK(shell.err("pbtool encode $ITEM --skip 2", lines(1, 2)) == Has{"no record is left"});
  CHECK(shell.err("pbtool decode $ITEM missing --limit 0") == Has{"cannot open"});
}

TEST_CASE("options that would lose everything are refused") {
  const Shell shell;
  shell.write("a", wire("10 01"));
  CHECK(shell.err("pbtool convert a --to binary --ignore-unknown -o a") == Has{"would drop them all"});
  CHECK(shell.err("pbtool decode $ITEM a --follow --framing varint -o out") == Has{"redirect"});
  shell.write("b", wire("0a 0c 'long enough!'"));
  CHECK(shell.err("pbtool decode $ITEM b --follow") == Has{"--framing"});
}

TEST_CASE("output follows the name given to -o, or says that it does not") {
  const Shell shell;
  CHECK(
      shell.out("pbtool convert --from binary --framing varint -o a.tfrecord; pbtool decode $ITEM a.tfrecord",
                wire("02 10 01")) == "count: 1\n");
  CHECK(shell.run("pbtool convert $ITEM a.tfrecord -o a.binpb").err == Has{"give --out-framing none"});
  CHECK(shell.run("pbtool decode $ITEM a.tfrecord -o b.tfrecord").err == Has{"give --to binary"});
  CHECK(shell.run("pbtool decode $ITEM a.tfrecord -o b.json").err == Has{"give --to json"});
}

TEST_CASE("base64 with a message on each line is not merged in silence") {
  CHECK(Shell().err("pbtool decode $ITEM --from base64", "EAE=\nEAI=\n") == Has{"each line is a message"});
  CHECK(Shell().out("pbtool decode $ITEM --from hex", "0a 01 61\n10 01\n") == "name: \"a\"\ncount: 1\n");
}

TEST_CASE("a message that starts with group 15 is not taken for stored JSON") {
  CHECK(Shell().out("pbtool decode -q", "{(A|") == "15 <\n  5: 65\n>\n");
}

TEST_CASE("reframing needs no type and leaves the bytes alone") {
  const Shell shell;
  CHECK(shell.out("pbtool convert --framing varint --out-framing u32be --from binary",
                  wire("05 10 81 00 0a 00 01 ff")) == wire("00000005 10 81 00 0a 00 00000001 ff"));
  CHECK(shell.out("pbtool convert $ITEM --framing varint --from binary --to binary",
                  wire("05 10 81 00 0a 00")) == wire("02 10 01"));
}

TEST_CASE("known file names give the type and the framing") {
  const Shell shell;
  shell.out("pbtool encode -t tensorflow.Event -o events.out.tfevents.1", "{\"step\": 3} {\"step\": 4}");
  CHECK(shell.out("pbtool decode events.out.tfevents.1 -t Event --select step") == "3\n4\n");
  CHECK(shell.out("touch empty.tfrecord; pbtool decode empty.tfrecord --count") == "0\n");
  CHECK(shell.out("pbtool encode -t SavedModel -o saved_model.pb; pbtool decode saved_model.pb",
                  "saved_model_schema_version: 1") == "saved_model_schema_version: 1\n");
}

TEST_CASE("Confluent indexes name the type, and are written from it") {
  const Shell shell;
  const std::string record = wire("00 00000007 04 02 00 08 05");
  CHECK(shell.out("pbtool decode -s $SCHEMAS/kinds2.proto --framing confluent", record) == "id: 5\n");
  CHECK(shell.out("pbtool encode -s $SCHEMAS/kinds2.proto -t Stop --framing confluent --schema-id 7",
                  "id: 5") == record);
  CHECK(shell.err("pbtool encode $ITEM --framing confluent", "count: 5") == Has{"--schema-id"});
}

TEST_CASE("Confluent indexes never name a map's entry, and a GUID is kept") {
  const Shell shell;
  shell.write("a.proto",
              "syntax = 'proto3'; message Outer { map<string, string> tags = 1; message A { int32 a = 1; } "
              "message B { int32 b = 1; } }");
  const std::string decode = "pbtool decode -s a.proto --framing confluent";
  CHECK(shell.out(decode, wire("00 00000001 04 00 00 08 05")) == "a: 5\n");
  CHECK(shell.out(decode, wire("00 00000001 04 00 04 08 05")) == "b: 5\n");
  CHECK(shell.run(decode, wire("00 00000001 04 00 02 08 05")).err == Has{"taken to name Outer.A, but"});
  CHECK(shell.err(decode, wire("00 00000001 04 00 06")) == Has{"[0][3]"});
  const std::string record = wire("01 00112233445566778899aabbccddeeff 04 00 04 08 05");
  CHECK(shell.out(decode + " --to binary", record) == record);
}

TEST_CASE("a stream's format goes by all the records at hand") {
  const Shell shell;
  const std::string encode = "pbtool encode -s $SCHEMAS/kinds3.proto -t All --framing varint";
  shell.write("a", "f_int32: 1\n---\nchild:\n  f_int32: 2\n");
  CHECK(shell.out(encode + " a") == wire("02 28 01 04 5a 02 28 02"));
  shell.write("a", "{}\n---\n{}\n");
  CHECK(shell.out(encode + " a") == wire("00 00"));
  shell.write("a", "f_int32: 1\n---\nf_bytes: \"1234\"\n");
  CHECK(shell.err(encode + " a") == Has{"reads both as text format and as YAML"});
  CHECK(shell.out("{ printf 'f_bytes: \"1234\"\\n---\\n'; sleep 0.2; echo 'child {}'; } | " + encode) ==
        wire("06 62 04 '1234' 02 5a 00"));
  CHECK(shell.out(encode, "---\nf_int32: 1\n") == wire("00 02 28 01"));
  CHECK(shell.out("pbtool convert $ITEM --to json", "---\nname: a\n") == "{\"name\":\"a\"}\n");
  for (const char* text : {"---\ncount: 1\n", "# a\n---\ncount: 1\n", "---\ncount: 1\n---\ncount: 2\n"})
    CHECK(shell.err("pbtool convert $ITEM --to json", text) == Has{"reads both as"});
  CHECK(shell.err(encode + " --from text", "child:\n  f_int32: 2\n") == Has{"--from yaml"});
}

TEST_CASE("a failed gRPC-Web call is a warning") {
  CHECK(Shell().run("pbtool decode $ITEM --framing grpc", wire("80 00000002 10 01")).err ==
        Has{"no grpc-status"});
  const Ran ran = Shell().run("pbtool decode $ITEM --framing grpc",
                              wire("80 00000023 'grpc-status:5' 0d0a 'grpc-message:no%20it'"));
  CHECK(ran.status == 0);
  CHECK(ran.err == Has{"grpc-status 5: \"no it\""});
}

TEST_CASE("--where, then --skip, then --limit, across files") {
  const Shell shell;
  shell.out("pbtool encode $ITEM -o a.tfrecord", lines(1, 30000));
  const std::string decode = "pbtool decode $ITEM --to json a.tfrecord a.tfrecord ";
  CHECK(shell.out(decode + "--skip 29999 --limit 2") == lines(30000, 1) + lines(1, 1));
  CHECK(shell.out(decode + "--where 'count > 20000' --where 'name ~ 0$' --skip 1 --limit 1") ==
        lines(20020, 1));
  CHECK(shell.out(decode + "--count") == "60000\n");
  CHECK(shell.out(decode + "--count --where 'count <= 5' --skip 1") == "9\n");
  CHECK(shell.out(decode + "--limit 0") == std::string());
}

TEST_CASE("damage comes after all the good records before it, with record and offset") {
  const Shell shell;
  const std::string good = shell.out("pbtool encode $ITEM --framing varint", lines(1, 40000));
  const std::string damaged = good + wire("04 10 01 0a 05") + good;
  Ran ran = shell.run("pbtool decode $ITEM --framing varint --to json -j 4", damaged);
  CHECK(ran.status == 2);
  CHECK((ran.out == lines(1, 40000)));
  CHECK(ran.err == Has{format("record 40000, byte {}: name: truncated", good.size() + 3)});

  ran = shell.run("pbtool decode $ITEM --framing varint --to json --keep-going", damaged);
  CHECK(ran.status == 2);
  CHECK((ran.out == lines(1, 40000) + lines(1, 40000)));
  CHECK(ran.err == Has{"skipped 1 damaged record"});
  CHECK(shell.out("pbtool decode $ITEM --framing varint --where count --limit 40000 --count", damaged) ==
        "40000\n");

  ran = shell.run("pbtool convert $ITEM --to json --keep-going",
                  lines(1, 1) + "{\"count\": 1,\n{\"count\": x}\n" + lines(2, 1));
  CHECK(ran.out == lines(1, 2));
  CHECK(ran.err == Has{"<stdin>:3:11: record 2: count"});
}

TEST_CASE("--keep-going repairs into a new file, never over an old one") {
  const Shell shell;
  std::string bytes = shell.out("pbtool encode $ITEM --framing tfrecord", lines(1, 3));
  bytes[bytes.size() / 2] ^= 1;
  shell.write("bad", bytes);
  CHECK(shell.err("pbtool convert bad --to binary --keep-going -o bad") == Has{"left as it was"});
  CHECK(shell.read("bad") == bytes);
  shell.err("pbtool convert bad --to binary --keep-going -o good");
  CHECK(shell.out("pbtool decode $ITEM good --to json") == lines(1, 1) + lines(3, 1));
  CHECK(shell.run("pbtool decode $ITEM --keep-going", wire("10 01 0a 09 'cut'")).out == "count: 1\n");
}

TEST_CASE("a cut gzip file gives its whole records first") {
  const Shell shell;
  shell.out("pbtool encode $ITEM -o a.tfrecord.gz", lines(1, 5000));
  const Ran ran = shell.run("head -c -2000 a.tfrecord.gz | pbtool decode $ITEM --to json");
  CHECK(ran.out.size() > 100000);
  CHECK(lines(1, 5000).starts_with(ran.out));
  CHECK(ran.err == Has{"truncated: the gzip data ends early"});
  CHECK(shell.err("cat a.tfrecord.gz <(echo) | pbtool decode --count") ==
        Has{"something else follows its end"});
}

// The pipe stays open throughout, so a reader that waited for more would run into the time-out.
TEST_CASE("each record is printed as soon as it has arrived") {
  const Shell shell;
  CHECK(shell.out(R"(
    mkfifo in out
    pbtool encode $ITEM --framing grpc < in | pbtool decode $ITEM --framing grpc --to json > out &
    exec 3> in 4< out
    for n in 1 2 3; do echo "{\"count\": $n}" >&3; read -r line <&4; echo "$line"; done)") ==
        "{\"count\":1}\n{\"count\":2}\n{\"count\":3}\n");
}

TEST_CASE("base64 and inspect do not wait for the end of a stream") {
  const Shell shell;
  CHECK(shell.out(R"(
    mkfifo in out
    pbtool decode $ITEM --from base64 --framing grpc --to json < in > out &
    exec 3> in 4< out
    for frame in AAAAAAIQAQ== AAAAAAIQAg==; do printf $frame >&3; read -r line <&4; echo "$line"; done)") ==
        "{\"count\":1}\n{\"count\":2}\n");
  CHECK(Shell().out(R"(
    mkfifo in out
    pbtool inspect $ITEM --framing u32be < in > out &
    exec 3> in 4< out
    for n in 1 2; do printf '\0\0\0\10\12\6wrench' >&3; for row in 1 2 3; do read -r line <&4; done; echo $line; done)") ==
        "4 0a 06 77 72 65 6e 63 68 1:len name = \"wrench\"\n16 0a 06 77 72 65 6e 63 68 1:len name = "
        "\"wrench\"\n");
  const Ran ran = shell.run("pbtool decode $ITEM --from base64 --framing grpc", "AAAAAAIQAQ==\nAAAA<html>");
  CHECK(ran.out == "count: 1\n");
  CHECK(ran.err == Has{"<stdin>:2:5: record 1, byte 7: expected a base64 digit"});
}

TEST_CASE("inspect shows all the bytes of a piped or compressed stream, without holding it whole") {
  const Shell shell;
  shell.out("pbtool encode $ITEM -o whole.tfrecord", lines(1, 20'000));
  const std::string whole = shell.read("whole.tfrecord");
  shell.write("damaged", whole.substr(0, 100'000) + std::string(300'000, 'x') + whole.substr(100'000));
  shell.out("gzip -k whole.tfrecord damaged; head -c 30000 whole.tfrecord.gz > cut.gz");
  const std::string inspect = "pbtool inspect $ITEM --full";
  const Ran plain = shell.run(inspect + " damaged");
  CHECK(plain.out == Has{"record 19999"});
  for (const std::string& other : {"cat damaged | " + inspect, inspect + " damaged.gz"})
    CHECK(shell.run(format("diff -w <({} damaged) <({})", inspect, other)).status == 0);
  CHECK(shell.out(inspect + " -q whole.tfrecord.gz --max-size 1K --skip 19999") == Has{"count = 20000"});
  const Ran cut = shell.run(inspect + " cut.gz");
  CHECK(cut.out == Has{"record 100\n"});
  CHECK(cut.err == Has{"the gzip data ends early"});
  CHECK(shell.err("head -c 1000 cut.gz | pbtool diff $ITEM whole.tfrecord -") == Has{"<stdin>: record "});
}

TEST_CASE("a fault in reading the rest of a damaged stream is reported too") {
  const Shell shell;
  shell.write("a", wire("00 00000002 10 01 07") + Random(1).bytes(600'000));
  shell.write("good", wire("00 00000002 10 02"));
  shell.out("gzip <a | head -c 400000 >cut.gz || true");
  for (const char* command : {"inspect", "stats", "decode --raw"}) {
    CHECK(shell.err(format("pbtool {} --framing grpc cut.gz", command)) ==
          Has{"cut.gz: truncated: the gzip"});
    CHECK(shell.err(format("pbtool {} --framing grpc --max-size 100K < <(cat a)", command)) ==
          Has{"--max-size"});
  }
  CHECK(shell.run("pbtool decode --raw --framing grpc cut.gz good").out.ends_with("---\n2: 2  # zigzag 1\n"));
  CHECK(shell.err("pbtool inspect -t google.protobuf.Struct --from text --strict",
                  "fields {key: 'a'} fields {key: 'a'}") == Has{"twice"});
}

TEST_CASE("--limit, and an error, stop reading") {
  const Shell shell;
  CHECK(shell.out(R"(mkfifo in; exec 3<> in; printf '\2\20\1\2\20\2' >&3
                     pbtool decode $ITEM --framing varint --where 'count == 2' --limit 1 -j 2 in)") ==
        "count: 2\n");
  CHECK(shell.err(R"(exec 3<> in; printf '\1\17' >&3; pbtool decode $ITEM --framing varint -j 2 in)") ==
        Has{"wire type 7"});
}

TEST_CASE("--follow waits out a half-written record") {
  const Shell shell;
  shell.out("pbtool encode $ITEM --framing tfrecord -o whole", lines(1, 2));
  CHECK(shell.out(R"(
    head -c -5 whole > log; mkfifo out
    pbtool decode $ITEM log --follow --limit 2 --to json > out &
    exec 4< out; read -r line <&4; echo "$line"
    tail -c 5 whole >> log; cat <&4; wait $!)") == lines(1, 2));
}

}  // namespace
}  // namespace pbtool::test
