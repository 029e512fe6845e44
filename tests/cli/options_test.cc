// Each option and name of the contract reaches what it is for. The library's tests hold the details.
#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

constexpr const char* kAllKinds = "-s $SCHEMAS/kinds3.proto -t All";

TEST_CASE("the styles of text and JSON") {
  const Shell shell;
  shell.write("a.binpb", wire("4a 02 c3a9 70 01 98 06 01"));
  CHECK(shell.out(format("pbtool decode {} a.binpb --protoc-style", kAllKinds)) ==
        "f_string: \"\\303\\251\"\nmood: CALM\n99: 1\n");
  CHECK(shell.out(format("pbtool decode {} a.binpb --to json -q --proto-names --enum-numbers", kAllKinds)) ==
        "{\"f_string\":\"é\",\"mood\":1}\n");
  CHECK(shell.out("pbtool decode $ITEM --to json --emit-defaults --pretty") ==
        "{\n  \"name\": \"\",\n  \"count\": 0\n}\n");
}

TEST_CASE("extensions, known names and protoc's spellings of options") {
  const Shell shell;
  for (const char* extension : {"txtpb", "textproto", "textpb", "pbtxt", "yaml", "yml"})
    CHECK(shell.out(format("echo 'count: 3' >a.{0}; pbtool decode $ITEM a.{0}", extension)) == "count: 3\n");
  shell.write("fingerprint.pb", wire("08 07"));
  CHECK(shell.out("pbtool decode fingerprint.pb") == "saved_model_checksum: 7\n");
  CHECK(shell.out("pbtool decode --proto kinds3.proto --proto_path=$SCHEMAS -t Item", kBolt) == kBoltText);
  CHECK(shell.out("pbtool decode $ITEM", wire("78 9c 13 60 04 00 00 23 00 12")) == "count: 1\n");  // zlib
}

TEST_CASE("what counts in a comparison") {
  const Shell shell;
  shell.write("a.txtpb", "f_double: 100 children { f_int32: 1 } children { f_int32: 2 }");
  shell.write("b.txtpb", "f_double: 101 children { f_int32: 2 } children { f_int32: 1 }");
  const std::string diff = format("pbtool diff {} a.txtpb b.txtpb ", kAllKinds);
  shell.out(diff + "--rel-tol 0.02 --key children=f_int32");
  CHECK(shell.run(diff + "--rel-tol 0.002 --key children=f_int32").status == 1);
  CHECK(shell.run(diff + "--abs-tol 1 --to json").out == Has{R"({"op":"moved","path":"children[)"});
  const Ran extra = shell.run("mkdir golden out; cp a.txtpb out; pbtool check golden out");
  CHECK(extra.status == 1);
  CHECK(extra.out == Has{"1 extra"});
  CHECK(shell.run("GITHUB_ACTIONS=true pbtool check golden out -o report").out ==
        Has{"::error file=out/a.txtpb"});
}

TEST_CASE("a comparison loses no unknown field in silence") {
  const Shell shell;
  shell.write("a.binpb", wire("5a 03 98 06 07"));
  CHECK(shell.run(format("pbtool diff {} /dev/null a.binpb --from binary --to json", kAllKinds)).out ==
        Has{R"("right":"99: 7")"});
  CHECK(
      shell
          .run(format("pbtool diff {} /dev/null a.binpb --from binary --to json --ignore-unknown", kAllKinds))
          .out == Has{R"("right":{})"});
  shell.write("entry.binpb", wire("fa 01 05 0a 01 'a' 18 01"));
  CHECK(shell.run(format("pbtool diff {} entry.binpb entry.binpb", kAllKinds)).err == Has{"unknown field 3"});
}

TEST_CASE("--strict, and the warning of a wrong type, are in every command") {
  const Shell shell;
  shell.write("a.binpb", wire("98 06 01 98 06 02"));
  shell.write("out", "old");
  for (const char* command : {"decode", "inspect", "stats", "diff a.binpb", "check a.binpb"}) {
    const Ran ran = shell.run(format("pbtool {} a.binpb $ITEM", command));
    CHECK(ran.status == 0);
    CHECK(ran.err == Has{"wrong --type"});
    CHECK(shell.err(format("pbtool {} a.binpb $ITEM --strict -o out", command)) == Has{"wrong --type"});
  }
  shell.write("a.proto", "syntax = 'proto3'; import 'missing.proto'; message M {}");
  for (const char* command :
       {"schema list", "guess a.binpb", "plot a.binpb --select 99", "diff a.binpb a.binpb"})
    CHECK(shell.err(format("pbtool {} -s a.proto --strict -o out", command)) ==
          Has{"error: a.proto:1:20: cannot find the import"});
  CHECK(shell.err("pbtool check $ITEM golden.txtpb a.binpb --update --strict") == Has{"wrong --type"});
  CHECK(shell.out("ls") == "a.binpb\na.proto\nout\n");
  CHECK(shell.read("out") == "old");
}

TEST_CASE("plot draws calibration histograms, and looks into any bytes") {
  const Shell shell;
  CHECK(shell.out("pbtool plot -t CalibrationStatistics --from text --to csv",
                  "histogram_statistics { bin_width: 1 lower_bound: 0 hist_freq: [2, 3] }") ==
        "lower,upper,count,name\n0,1,2,histogram_statistics\n1,2,3,histogram_statistics\n");
  CHECK(shell.out(format("pbtool plot {} --as f_bytes=Item --select f_bytes.count --to csv", kAllKinds),
                  wire("62 02 10 05")) == "index,path,value\n0,f_bytes.count,5\n");
}

TEST_CASE("CSV takes no whole message, which would go past its quoting") {
  CHECK(Shell().err("pbtool convert -t StringValue --from json --to csv --select .", "\"=1+1\"") ==
        Has{"name a field"});
}

}  // namespace
}  // namespace pbtool::test
