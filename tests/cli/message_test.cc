// decode, encode and convert on single messages: formats, output files, terminals and limits.
#include "support/shell.h"

namespace pbtool::test {
namespace {

TEST_CASE("the README's sample") {
  CHECK(Shell().out("pbtool decode --type tensorflow.HistogramProto '" +
                    source_path("docs/samples/histogram.pb") + "'") == Has{"min: -1.5\nmax: 2.25\nnum: 8\n"});
}

TEST_CASE("formats come from flags, then names, then content") {
  const Shell shell;
  shell.write("a.pb", kBolt);
  shell.out(
      "pbtool convert $ITEM a.pb -o A.JSON; pbtool convert $ITEM A.JSON -o a.txtpb.gz; pbtool convert $ITEM "
      "a.txtpb.gz -o a.binpb");
  CHECK(shell.read("A.JSON") == kBoltJson);
  CHECK(shell.read("a.binpb") == kBolt);
  CHECK(shell.out("pbtool decode $ITEM A.JSON") == kBoltText);
  for (const std::string& input : {kBolt, kBoltText, kBoltJson, "\n " + kBoltJson,
                                   std::string("0a04626f6c7410ac02\n"), std::string("CgRib2x0EKwC")}) {
    CHECK(shell.out("pbtool encode $ITEM", input) == kBolt);
  }
  CHECK(shell.out("pbtool encode $ITEM --to hex", kBoltText) == "0a04626f6c7410ac02\n");
  CHECK(shell.out("pbtool decode $ITEM --to base64", kBolt) == "CgRib2x0EKwC\n");
  CHECK(shell.out("pbtool convert $ITEM --to json", "") == "{}\n");
  CHECK(shell.err("pbtool convert $ITEM a.pb") == Has{"give --to"});
}

TEST_CASE("content that reads well two ways is refused") {
  // A line feed and a space are also the tag and length of a 32-byte name.
  CHECK(Shell().err("pbtool encode $ITEM", "\n count: 1" + std::string(24, ' ')) ==
        Has{"reads both as text format and as binary"});
}

TEST_CASE("an error names the input, the place, the path and the cause") {
  const Shell shell;
  shell.write("cut.pb", kBolt.substr(0, 4));
  CHECK(shell.err("pbtool decode $ITEM cut.pb") ==
        "pbtool: error: cut.pb: byte 0: name: truncated: the field claims 4 bytes, with only 2 left\n");
  CHECK(shell.err("pbtool encode $ITEM", "{\n \"cuont\": 1}") ==
        "pbtool: error: <stdin>:2:2: unknown field \"cuont\" in kinds3.Item\n  hint: did you mean count?\n");
  CHECK(shell.err("pbtool encode $ITEM", wire("ff fe '{' 00 '}' 00")) == Has{"UTF-16"});
  CHECK(shell.err("mkdir empty; pbtool decode $ITEM empty") == Has{"empty: this folder holds no files"});
}

TEST_CASE("a bad file does not stop the others") {
  const Shell shell;
  shell.write("good", kBolt);
  shell.write("bad", kBolt + "\x0f");
  const Ran ran = shell.run("pbtool decode $ITEM --to json good bad missing good");
  CHECK(ran.status == 2);
  CHECK(ran.out == kBoltJson + kBoltJson);
  CHECK(ran.err == Has{"missing: cannot open"});
}

TEST_CASE("warnings, --strict, -q and --ignore-unknown") {
  const Shell shell;
  const std::string newer = kBolt + wire("18 2f");
  const Ran ran = shell.run("pbtool decode $ITEM --to json", newer);
  CHECK(ran.status == 0);
  CHECK(ran.err == Has{"warning: <stdin>: byte 9: unknown field 3 of kinds3.Item (varint 47)"});
  CHECK(shell.err("pbtool decode $ITEM --to json --strict -o out.json", newer) == Has{"error: "});
  CHECK(shell.out("ls") == std::string());
  CHECK(shell.out("pbtool decode $ITEM --to json -q", newer) == kBoltJson);
  CHECK(shell.out("pbtool decode $ITEM --ignore-unknown --strict", newer) == kBoltText);
  CHECK(shell.out("pbtool decode $ITEM | pbtool encode $ITEM", newer) == newer);
  CHECK(shell.run("pbtool decode -t HistogramProto", kBolt).err == Has{"may be the wrong --type"});
}

TEST_CASE("without a type, fields go by number") {
  const Ran ran = Shell().run("pbtool decode", kBolt);
  CHECK(ran.out == "1: \"bolt\"\n2: 300\n");
  CHECK(ran.err == Has{"--type"});
}

TEST_CASE("the limits name their flags, and the deepest allowed nesting fits the stack") {
  const Shell shell;
  CHECK(shell.err("pbtool decode $ITEM --max-size 8", kBolt) == Has{"larger than 8 bytes (--max-size)"});
  shell.write("a", kBolt);
  CHECK(shell.out("pbtool decode $ITEM --max-size 8 a") == kBoltText);

  const auto nested = [](std::string_view open, std::string_view close, int depth) {
    std::string text;
    for (int i = 0; i < depth; ++i) text += open;
    for (int i = 0; i < depth; ++i) text += close;
    return text;
  };
  const std::string all = " -s $SCHEMAS/kinds3.proto -t All ";
  CHECK(shell.err("pbtool encode" + all, nested("child {", "}", 100000)) == Has{"--max-depth"});
  CHECK(shell.err("pbtool encode --ignore-unknown" + all, "{\"x\":" + nested("[", "]", 100000)) ==
        Has{"--max-depth"});
  CHECK(shell.err("pbtool decode" + all, nested("\x0b", "\x0c", 100000)) == Has{"--max-depth"});
  const std::string deep = all + "--max-depth 5000 ";
  shell.out("pbtool encode" + deep + "-o deep; pbtool decode" + deep + "deep --to json | pbtool encode" +
                deep + "| cmp deep\n" + "pbtool decode" + deep + "deep | pbtool encode" + deep +
                "| pbtool encode" + deep + "| cmp deep",
            nested("children {", "}", 5000));
}

TEST_CASE("help has examples, and mistakes in the arguments get suggestions") {
  const Shell shell;
  CHECK(shell.out("pbtool --help") == Has{"Examples:"});
  CHECK(shell.out("pbtool help schema export") == Has{"--proto-dir DIR"});
  CHECK(shell.out("pbtool --version") == Has{"pbtool 0."});
  CHECK(shell.err("pbtool") == Has{"Commands:"});
  CHECK(shell.err("pbtool decoed") == Has{"did you mean decode?"});
  CHECK(shell.err("pbtool decode --tpye X") == Has{"did you mean --type?"});
  CHECK(shell.err("pbtool decode --to jsno") == Has{"did you mean json?"});
  CHECK(shell.err("pbtool decode --limit -1") == Has{"--limit"});
  CHECK(shell.err("pbtool decode --max-size 2x") == Has{"a size such as"});
}

TEST_CASE("a failed parse gets the explanation that fits its bytes, and no other") {
  const Shell shell;
  const auto hint = [&](const std::string& bytes, const std::string& options = "") {
    const std::string err = shell.err("pbtool decode $ITEM " + options, bytes);
    return err.substr(std::min(err.find("hint: "), err.size()));
  };
  CHECK(hint("\x09" + kBolt + "\x09" + kBolt) == Has{"(2 records); read it with --framing varint"});
  CHECK(hint(wire("00000009") + kBolt) == Has{"--framing u32be"});
  CHECK(hint(wire("09000000") + kBolt, "--framing u32be") == Has{"--framing u32le"});
  CHECK(hint(wire("00 00000009") + kBolt) == Has{"--framing grpc"});
  CHECK(hint(wire("00 00000001 00") + kBolt) == Has{"--framing confluent"});
  CHECK(hint(kBolt + "\n") == Has{"trailing newline"});
  CHECK(hint("\r" + kBolt) == Has{"CRLF"});
  CHECK(hint(wire("ff fe 0d 00 0a 00")) == Has{"UTF-16"});
  CHECK(hint(wire("0a 02 c3 83 c2 a9")) == Has{"taken for Latin-1"});
  CHECK(hint(kBoltText) == Has{"--from text"});
  CHECK(hint(kBoltJson + kBoltJson) == Has{"--from json"});
  CHECK(hint("CgRib2x0EKwC\n") == Has{"--from base64"});
  CHECK(hint("AAAAAAkKBGJvbHQQrAI=") == Has{"--from base64 --framing grpc"});
  CHECK(hint("<html>502 Bad Gateway") == Has{"plain text"});
  CHECK(shell.err("pbtool decode $ITEM", "k8s:enc:aescbc:v1:key1:\x9f\x01") ==
        Has{"encrypted at rest (provider \"aescbc\")"});
  CHECK(hint(wire("0a 09 'bolt' 0a")) == std::string());
  CHECK(hint(wire("00 00000009 ff ff")) == std::string());
}

}  // namespace
}  // namespace pbtool::test
