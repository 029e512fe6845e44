// What summary, stats and plot say of many records.
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

TEST_CASE("summary counts each feature across files") {
  const Shell shell;
  shell.out("pbtool encode --flat --from json -o a.tfrecord",
            R"({"id":9007199254740993,"x":[1.0,{"float":"NaN"},{"float":"Infinity"}],"odd":1,"name":"b"}
               {"id":-2,"x":[],"name":["b","a"]})");
  shell.out("pbtool encode --flat --from json -o b.tfrecord.gz", R"({"id":1,"x":4.0,"odd":"1","name":"c"})");
  const auto row = [&](const char* path, const char* keys) {
    return shell.out(
        format("pbtool summary a.tfrecord b.tfrecord.gz --to json | jq -c 'select(.path == \"{}\") | [{}]'",
               path, keys));
  };
  CHECK(row("x", ".kind,.records,.missing,.values,.min_length,.max_length,.min,.max,.mean,.nan") ==
        "[\"float\",2,1,4,1,3,1,\"Infinity\",2.5,1]\n");
  CHECK(row("name", ".distinct,.exact,(.top[] | .value,.count)") == "[3,true,\"b\",2,\"a\",1,\"c\",1]\n");
  CHECK(row("odd", ".kind,.values") == "[\"mixed\",2]\n");
  CHECK(shell.out("pbtool summary a.tfrecord --to json") == Has{R"("min":-2,"max":9007199254740993,)"});
  CHECK(shell.out("pbtool summary a.tfrecord b.tfrecord.gz --where 'id > 0'") == Has{"2 records of"});
}

TEST_CASE("summary has a row for each path and each string key of any type") {
  CHECK(
      Shell().out("pbtool summary $ALL --from json --to json | jq -r '[.path, .kind, .values] | join(\" \")'",
                  R"({"children":[{"mood":"CALM"},{}],"labels":{"a":"x"},"weights":{"1":2,"3":4}})") ==
      "children.mood enum 2\nlabels[\"a\"] string 1\nweights[*] float 2\n");
}

TEST_CASE("past 10,000 values summary estimates, alike on any number of threads") {
  const Shell shell;
  shell.out(
      R"(seq 1 24000 | awk '{ printf "count: %d name: \"%040d\"\n", $1, $1 % 4 ? $1 : 0 }' | sed '$!a---' |
               pbtool encode $ITEM --from text --framing varint -o items)");
  const std::string summary = "pbtool summary $ITEM --framing varint items --to json --select name -j";
  const std::string alone = shell.out(summary + "1");
  CHECK(shell.out(summary + "3") == alone);
  const nlohmann::json row = nlohmann::json::parse(alone);
  CHECK(row["exact"] == false);
  CHECK(row["distinct"].get<double>() == doctest::Approx(18001).epsilon(0.05));
  CHECK(row["top"][0]["value"] == repeated("0", 40));
}

TEST_CASE("stats names the largest feature, however late it comes") {
  std::string rows;
  for (int index = 0; index < 200; ++index) rows += format("{{\"f{}\":1}}\n", index);
  CHECK(Shell().out("pbtool encode --flat --from json -o a.tfrecord; pbtool stats a.tfrecord --top 1",
                    rows + format(R"({{"zz":"{}"}})", repeated("a", 5000))) == Has{R"(feature["zz"])"});
}

const std::string kLosses = R"(step: 1 summary { value { tag: "loss" simple_value: 4 } }
---
step: 2 summary { value { tag: "loss" simple_value: 1 } }
---
step: 7 summary { value { tag: "weights" histo { min: 0 max: 1 num: 2 bucket_limit: 1 bucket: 2 } } })";

TEST_CASE("plot lists the tags, smooths a curve and gives a histogram's step") {
  const Shell shell;
  shell.out("pbtool encode -t tensorflow.Event -o events.out.tfevents.1", kLosses);
  const std::string plot = "pbtool plot events.out.tfevents.1 ";
  CHECK(shell.out(plot + "--tags --to csv") ==
        "tag,kind,run,values,first_step,last_step\nloss,scalars,,2,1,2\nweights,histograms,,1,7,7\n");
  // TensorBoard's average, with its correction for the start: (0.5 * 4 + 1) / 1.5.
  CHECK(shell.out(plot + "--tag loss --smooth 0.5 --to csv") == "step,tag,value\n1,loss,4\n2,loss,2\n");
  CHECK(shell.out(plot + "--tag weights") == Has{"step 7"});
}

TEST_CASE("a difference between event logs names its tag and step") {
  const Shell shell;
  shell.write("a.txtpb", kLosses);
  shell.write("b.txtpb", replaced(kLosses, {{"simple_value: 1", "simple_value: 3"}}));
  CHECK(shell.differences("pbtool diff -t tensorflow.Event a.txtpb b.txtpb") == Has{R"(tag "loss", step 2)"});
}

}  // namespace
}  // namespace pbtool::test
