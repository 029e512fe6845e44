// Finding records in a data set, and getting them or their values out: conditions, CSV, samples and splits.
#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

const std::string kNumbered =
    R"(seq 1 3000 | sed 's/.*/{"count":&}/' | pbtool encode $ITEM --framing varint -o items; )";

TEST_CASE("conditions test for absence, length and alternatives") {
  const Shell shell;
  shell.out("pbtool encode $ALL --framing varint -o all", R"(
    {"rInt32":[1,2,3],"labels":{"app":"web"},"fBytes":"3q0=","known":{"when":"2026-01-02T00:00:00Z"}}
    {"rInt32":[1],"children":[{"fString":"Conv2D","fInt32":9},{"fString":"Relu"}],"fBytes":"MHhkZWFk"}
    {"known":{"span":"90s"}})");
  const auto passing = [&](const char* condition) {
    return shell.out(
        format("pbtool decode $ALL --framing varint all --select @index --where '{}' | xargs", condition));
  };
  CHECK(passing("!r_int32") == "2\n");
  CHECK(passing("len(r_int32) < 2") == "1 2\n");
  CHECK(passing("len(r_int32) == 3 || known.span > 1m") == "0 2\n");
  CHECK(passing(R"(children[f_string~"^Conv"].f_int32 == 9)") == "1\n");
  CHECK(passing("children[f_int32>9]") == "\n");
  CHECK(passing("known.when >= 2026-01-01T00:00:00Z") == "0\n");
  CHECK(passing("f_bytes == 0xdead") == "0\n");
  CHECK(passing(R"(f_bytes == "0xdead")") == "1\n");
  const std::string warning =
      shell.warning(R"(pbtool decode $ALL --framing varint all --count --where '!labels["ap"]')");
  CHECK(warning == Has{"\"ap\""});
  CHECK(warning == Has{"app"});
}

TEST_CASE("CSV with paths for headers fills any type") {
  const Shell shell;
  const std::string encode = "pbtool convert $ALL --from csv --to json";
  CHECK(shell.out(encode,
                  "f_string,child.mood,r_int32,\"labels[\"\"a\"\"]\",f_bool\n007,CALM,\"[1,2]\",x,TRUE\n") ==
        R"({"fBool":true,"fString":"007","child":{"mood":"CALM"},"rInt32":[1,2],"labels":{"a":"x"}})"
        "\n");
  CHECK(shell.err(encode, "f_strng,f_int32\na,1\n") == Has{"f_string"});
  CHECK(shell.err(encode, "f_string,f_int32\na,1\nb,1.5\n") == Has{"<stdin>:3"});
  CHECK(shell.out("pbtool convert $ITEM --from json --to csv --select name --select count | "
                  "pbtool convert $ITEM --from csv --to json",
                  R"({"name":"=1+1","count":-2})") == "{\"name\":\"=1+1\",\"count\":-2}\n");
}

TEST_CASE("a sample keeps the order, is spread evenly, and depends on the seed alone") {
  const Shell shell;
  const std::string sample = "pbtool decode $ITEM --framing varint items --select count --sample ";
  const std::string first = shell.out(kNumbered + sample + "300 -j1 | tee first");
  CHECK(shell.out(sample + "300 -j4") == first);
  CHECK(shell.out(sample + "300 --seed 1") != first);
  CHECK(shell.out("sort -nu first") == first);
  CHECK(shell.out("wc -l <first") == "300\n");
  const int early = std::stoi(shell.out("awk '$1 <= 1500' first | wc -l"));
  CHECK(early > 120);
  CHECK(early < 180);
  CHECK(shell.out(sample + "5 --where 'count < 3'") == "1\n2\n");
}

TEST_CASE("--split names files by values, and stays inside its folder") {
  const Shell shell;
  shell.out("pbtool encode $ALL --framing varint -o all", R"({"fString":"cat","fBytes":"iVBORw0KGgo="}
    {"fString":"../up","fBytes":"AQ=="} {"fString":"..","fBytes":"/9j/"} {"fString":"cat","fBytes":"Ag=="})");
  const std::string split = "pbtool decode $ALL --framing varint all --select f_bytes --split ";
  CHECK(shell.out(split + "'out/{f_string}/{@index}.{ext}'; find . -type f -name '*.*' | LC_ALL=C sort") ==
        "./out/%2E%2E/2.jpg\n./out/..%2Fup/1.bin\n./out/cat/0.png\n./out/cat/3.bin\n");
  CHECK(shell.read("out/cat/0.png") == "\x89PNG\r\n\x1a\n");
  CHECK(shell.err(split + "'two/{f_string}' --to bytes") == Has{"two/cat"});
  CHECK(shell.err(split + "'none/{child.f_string}.{ext}'") == Has{"child.f_string"});
  CHECK(shell.err("pbtool decode $ALL --framing varint all --select f_bytes --to bytes") == Has{"--split"});
}

TEST_CASE("--shards deals records out, to more files than can be open, and replaces them") {
  const Shell shell;
  const std::string deal =
      "pbtool convert $ITEM --framing varint items --shards 100 --split 's/{shard}-of-{shards}.jsonl.gz'; ";
  CHECK(shell.out(kNumbered + "ulimit -n 40; " + deal + deal + "ls s | wc -l") == "100\n");
  CHECK(shell.out("zcat s/00007-of-00100.jsonl.gz | sed -n '1p;2p;$='") ==
        "{\"count\":8}\n{\"count\":108}\n30\n");
}

TEST_CASE("compressed shards keep their order, and damage is reported in its turn") {
  const Shell shell;
  shell.out(kNumbered + "gzip <items >1.gz; head -c 9 items | gzip >2.gz; head -c 3000 1.gz >3.gz");
  const auto decode = [&](int threads) {
    const Ran ran = shell.run(format(
        "pbtool decode $ITEM --framing varint 1.gz 2.gz 3.gz 2.gz 1.gz --select count -j{} 2>&1", threads));
    CHECK(ran.status == 2);
    return ran.out;
  };
  const std::string alone = decode(1);
  CHECK(alone == Has{"3000\n1\n2\n3\n1\n2\n3\n4\n"});
  CHECK(alone == Has{"error: 3.gz"});
  CHECK(decode(4) == alone);
}

TEST_CASE("bytes and 64-bit integers are spelled as asked, and read back") {
  const Shell shell;
  const std::string message = wire("18 05 d2 01 02 'hi' d2 01 01 ff");
  for (const auto& [spelling, json] :
       {std::pair("hex", R"({"fInt64":5,"rBytes":["6869","ff"]})"),
        std::pair("utf8", R"({"fInt64":5,"rBytes":["hi",{"base64":"/w=="}]})")}) {
    CHECK(shell.out(format("pbtool decode $ALL --to json --int64-numbers --bytes {}", spelling), message) ==
          std::string(json) + "\n");
    CHECK(shell.out(format("pbtool encode $ALL --bytes {}", spelling), json) == message);
  }
}

TEST_CASE("--brief says how much it has cut, and its output is not read back") {
  const Shell shell;
  shell.out("pbtool encode $ALL -o long",
            format("f_string: '{}' {}", repeated("a", 5000), repeated("r_int32: 1 ", 700)));
  for (const char* form : {"text", "json", "yaml"}) {
    const std::string brief = shell.out(format("pbtool decode $ALL long --brief --to {}", form));
    CHECK(brief.size() < 1000);
    CHECK(brief == Has{"5000 bytes"});
    CHECK(brief == Has{"700 values"});
    CHECK(shell.err(format("pbtool encode $ALL --from {}", form), brief) == Has{"--brief"});
  }
}

}  // namespace
}  // namespace pbtool::test
