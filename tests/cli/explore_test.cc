// --raw, inspect, guess, stats and plot as commands.
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/utf8.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

std::vector<nlohmann::json> rows_of(std::string_view lines) {
  std::vector<nlohmann::json> rows;
  for (const std::string_view line : split(trim(lines), '\n')) rows.push_back(nlohmann::json::parse(line));
  return rows;
}

constexpr const char* kGraph = R"(
  node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
  node { name: "big" op: "Const" attr { key: "value" value { tensor { dtype: DT_STRING string_val: "{}" } } } }
  versions { producer: 27 })";

std::string graph_text() { return replaced(kGraph, {{"{}", std::string(1000, 'w')}}); }

TEST_CASE("raw text gives the other readings of values") {
  const Shell shell;
  CHECK(shell.out(
            "pbtool decode --raw",
            wire("0a 02 'hi' 10 03 1d 00 00 c0 3f 22 03 01 96 01 28 81 00 32 08 00 00 80 3f 00 00 00 40")) ==
        "1: \"hi\"\n2: 3  # zigzag -2\n3: 0x3fc00000  # float 1.5\n4: \"\\001\\226\\001\"  # 2 varints: 1, "
        "150\n"
        "!raw \"(\\201\\000\"  # 5: 1, padded\n6: \"\\000\\000\\200?\\000\\000\\000@\"  # 2 floats: 1, 2\n");
  CHECK(
      shell.out("pbtool decode --raw --to json",
                wire("10 01 0a 02 'hi' 1a 02 08 05 10 ff ff ff ff ff ff ff ff 7f 25 00 00 c0 3f 2a 01 ff")) ==
      R"({"1":"hi","2":[1,"9223372036854775807"],"3":{"1":5},"4":{"fixed32":1069547520,"float":1.5},"5":{"base64":"/w=="}})"
      "\n");
}

TEST_CASE("a message that is cut short stays readable as raw text") {
  const Ran ran = Shell().run("pbtool decode --raw", wire("08 01 12 20 0a 02 'hi' 12 09 'cut'"));
  CHECK(ran.status == 2);
  CHECK(ran.err == Has{"byte 2: truncated"});
  CHECK(ran.out == Has{"# field 2, truncated: the field claims 32 bytes, with only 9 left\n  1: \"hi\"\n  "
                       "!raw \"\\022\\tcut\""});
}

TEST_CASE("raw text keeps whatever is around the fields too") {
  const Shell shell;
  shell.out(R"(
    printf '{"count":1}\n{}\n{"count":3}\n' | pbtool encode $ITEM -o a.tfrecord
    head -c -3 a.tfrecord >cut; head -c 14 a.tfrecord >short; gzip <a.tfrecord >packed.gz; : >empty
    printf 'apiVersion: v1\nkind: Pod\nmetadata: {name: web}' | pbtool encode >pod
    { echo /registry/pods/a; cat pod; echo; } >etcd; echo 'k8s:enc:aescbc:v1:key1:x' >secret; echo '{"a": 1}' >a.json
    printf '\n\3abc' >word; printf '\10\3' >number
    for file in word number a.tfrecord cut short packed.gz empty pod etcd secret a.json; do
      pbtool decode --raw $file >text 2>/dev/null || true
      pbtool encode --raw <text | cmp $file
    done
    pbtool decode --raw etcd | sed s/web/longer/ | pbtool encode --raw | pbtool decode --to json | grep -q longer
    pbtool decode --raw a.tfrecord | sed 's/2: 3/2: 300/' | pbtool encode --raw | pbtool decode $ITEM | grep -qx 'count: 300')");
  CHECK(shell.err("pbtool decode --raw packed.gz") == Has{"compressed with gzip"});
  CHECK(shell.err("pbtool encode --raw", "1 { 2: 1\n") == Has{"never closed"});
  CHECK(shell.err("pbtool encode --raw --from text", "name: 1") == Has{"give --type in place of --raw"});
}

TEST_CASE("inspect names each field, folds long values and goes on after damage") {
  const Shell shell;
  const std::string bytes =
      wire("08 05 0f 07 10 01 1a 01 'a' 1a 01 'b' 22 03 12 05 00 4a 28") + std::string(40, 'x');
  shell.write("a.proto",
              "syntax = 'proto3'; message M { int32 a = 1; bool b = 2; repeated string c = 3; M d = 4; }");
  const Ran ran = shell.run("COLUMNS=80 pbtool inspect -s a.proto -t M", bytes);
  CHECK(ran.status == 2);
  CHECK(ran.out == Has{" 0  08 05                    1:varint a = 5\n"
                       " 2  0f 07                    !! invalid tag 0x0f: there is no wire type 7\n"
                       " 4  10 01                    2:varint b = true\n"
                       " 6  1a 01 61                 3:len c[0] = \"a\"\n"});
  CHECK(ran.out == Has{"14  12 05 00                  !! truncated"});
  CHECK(ran.out == Has{"33  ... 26 more\n"});
  CHECK(ran.err == Has{"byte 14: d: truncated"});
}

TEST_CASE("inspect and stats account for every byte, through framings") {
  const Shell shell;
  shell.write("graph.txtpb", graph_text());
  shell.out(R"(
    cat graph.txtpb <(echo; echo ---; echo ---) graph.txtpb >stream.txtpb
    for framing in tfrecord varint grpc; do pbtool encode -t GraphDef stream.txtpb --framing $framing -o $framing; done
    printf '\x80\0\0\0\x01x' >>grpc; cp tfrecord flipped; printf x | dd of=flipped bs=1 seek=20 conv=notrunc 2>/dev/null
    { echo /key; printf 'apiVersion: v1\nkind: Pod' | pbtool encode; echo; } >etcd; head -c -9 etcd >cut)");
  for (const std::string arguments : {"tfrecord -t GraphDef", "varint --framing varint",
                                      "grpc --framing grpc -t GraphDef", "flipped", "etcd", "cut"}) {
    INFO(arguments);
    const size_t size = shell.read(arguments.substr(0, arguments.find(' '))).size();
    size_t end = 0;
    for (const nlohmann::json& row : rows_of(shell.run("pbtool inspect --to json " + arguments).out)) {
      CHECK(row["offset"] == end);
      end += row["length"].get<size_t>();
    }
    CHECK(end == size);
    size_t sum = 0;
    for (const nlohmann::json& row : rows_of(shell.run("pbtool stats --to json " + arguments).out))
      sum += row["bytes"].get<size_t>();
    CHECK(sum == size);
  }
  CHECK(shell.out("pbtool inspect tfrecord --skip 1 --limit 1 | head -2") == Has{"record 1\n"});
}

TEST_CASE("stats finds the constant that makes a graph big") {
  const Shell shell;
  shell.out("pbtool encode -t GraphDef -o graph.pb", graph_text());
  const std::vector<nlohmann::json> rows = rows_of(shell.out("pbtool stats -t GraphDef graph.pb --to json"));
  CHECK(rows[0].dump() ==
        R"({"bytes":1003,"count":1,"path":"node.attr[\"value\"].tensor.string_val","total":1003})");
  CHECK(shell.out("pbtool stats -t GraphDef graph.pb --largest --top 1") ==
        Has{"1003 bytes  node[name=\"big\"].attr[\"value\"].tensor.string_val[0]\n"});
}

TEST_CASE("guess finds the type and the framing, and says when nothing fits") {
  const Shell shell;
  shell.write("graph.txtpb", graph_text());
  for (const std::string framing : {"none", "varint", "u32be", "u32le", "grpc", "tfrecord", "confluent"}) {
    const std::string found = shell.out(
        format("pbtool encode -t GraphDef graph.txtpb --framing {} --schema-id 7 | pbtool guess --to json",
               framing));
    CHECK(rows_of(found)[0]["type"] == "tensorflow.GraphDef");
    CHECK(rows_of(found)[0]["framing"] == framing);
  }
  shell.out("pbtool encode -t GraphDef graph.txtpb -o graph.pb");
  CHECK(shell.out("pbtool guess graph.pb") != Has{"BytesValue"});
  CHECK(shell.out("head -c 500 graph.pb | pbtool guess") == Has{"is cut short"});
  CHECK(shell.run("pbtool decode graph.pb").err == Has{"the likeliest: tensorflow.GraphDef"});
  CHECK(shell.out("pbtool guess -s $SCHEMAS/kinds3.proto --top 1", wire("0a 02 'hi' 10 07")) ==
        Has{"kinds3.Item"});
  CHECK(shell.out("pbtool guess", wire("f8 7f 01 f0 7f 02")) == Has{"No known type fits"});
  CHECK(shell.err("pbtool guess", "\xff\xff\xff\x07 no") == Has{"nothing fits"});
}

TEST_CASE("a histogram's open ends are closed by its min and max") {
  const Shell shell;
  const std::string histogram =
      "min: -1.5 max: 7 bucket_limit: [-5, 0, 2, 1.7976931348623157e308] bucket: [0, 1, 4, 2]";
  CHECK(shell.out("pbtool plot -t HistogramProto --from text --to csv", histogram) ==
        "lower,upper,count,name\n-1.5,0,1,HistogramProto\n0,2,4,HistogramProto\n2,7,2,HistogramProto\n");
  CHECK(shell.out("COLUMNS=40 pbtool plot -t HistogramProto --from text", histogram) ==
        Has{"   0 to    2  4 │█████████████████████\n"});
  CHECK(shell.out("pbtool plot -t HistogramProto --from text --to csv",
                  "bucket_limit: [1, 2, inf] bucket: [1, 1, 1]") ==
        Has{"\n-inf,1,1,HistogramProto\n1,2,1,HistogramProto\n2,inf,1,"});
  CHECK(shell.err("pbtool plot -t HistogramProto --from text", "bucket: 1") ==
        Has{"0 bucket limits but 1 bucket"});
}

TEST_CASE("scalars of both versions are plotted for each run, NaN and all") {
  const Shell shell;
  shell.write("a.txtpb",
              "step: 1 summary { value { tag: '=<loss>' simple_value: 0.1 } }\n---\n"
              "step: 2 summary { value { tag: '=<loss>' simple_value: nan } }\n---\n"
              "step: 3 summary { value { tag: '=<loss>' simple_value: 1e38 } }");
  shell.write(
      "b.txtpb",
      R"(step: 1 summary { value { tag: '=<loss>' tensor { dtype: DT_FLOAT tensor_shape {} tensor_content: '\0\0\0\x40' } }
      value { tag: 'hp' tensor { dtype: DT_FLOAT float_val: 0 } metadata { plugin_data { plugin_name: 'hparams' } } } })");
  shell.out(
      "mkdir -p logs/a logs/b; for run in a b; do pbtool encode -t tensorflow.Event $run.txtpb -o "
      "logs/$run/events.out.tfevents.1; done");
  CHECK(shell.out("pbtool plot logs --to csv") ==
        "step,tag,value,run\n1,'=<loss>,0.1,a\n2,'=<loss>,nan,a\n3,'=<loss>,1e+38,a\n1,'=<loss>,2,b\n");
  const std::string drawn = shell.out("COLUMNS=80 pbtool plot logs --log");
  CHECK(drawn == Has{"1 not drawn, first NaN at step 2"});
  for (const std::string_view line : split(drawn, '\n')) CHECK(count_characters(line) <= 80);
  const std::string svg = shell.out("pbtool plot logs -o a.svg; cat a.svg");
  CHECK(svg == Has{">=&lt;loss&gt;</text>"});
  CHECK(svg.find("nan") == std::string::npos);
  CHECK(shell.err("pbtool plot logs --tag los2") == Has{"no tag matches"});
  const Ran cut = shell.run("head -c -2 logs/a/* | pbtool plot -t tensorflow.Event --to csv");
  CHECK(cut.status == 2);
  CHECK(cut.out == Has{"2,'=<loss>,nan\n"});
}

TEST_CASE("any selected numbers can be plotted, or counted") {
  const Shell shell;
  const std::string items = "{\"count\":3}\n{}\n{\"count\":3}";
  CHECK(shell.out("pbtool plot $ITEM --from json --select count --to csv", items) ==
        "index,path,value\n0,count,3\n1,count,0\n2,count,3\n");
  CHECK(shell.out("pbtool plot $ITEM --from json --select count --histogram --to csv", items) ==
        Has{"0,1,1,count\n1,2,0,count\n2,3,0,count\n3,4,2,count\n"});
  CHECK(shell.out("pbtool plot -t tensorflow.Int64List --from text --select value --to csv",
                  "value: 9007199254740993") == Has{"0,value,9007199254740993\n"});
  CHECK(shell.err("pbtool plot $ITEM --from json --select name", items) ==
        Has{"selects string values, not numbers"});
}

}  // namespace
}  // namespace pbtool::test
