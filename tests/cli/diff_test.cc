// diff and check as commands: the two sides, streams, config files, and golden folders.
#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

std::string items(int first, int count) {
  std::string text;
  for (int i = first; i < first + count; ++i) text += format("{{\"count\":{}}}\n", i);
  return text;
}

constexpr const char* kPod =
    "apiVersion: v1\nkind: Pod\nmetadata: {name: web, labels: {app: web}}\n"
    "spec: {containers: [{name: main, image: 'a:1', resources: {limits: {cpu: 0.5}}}]}\n";

TEST_CASE("either side may be in any format or framing, and one's type serves both") {
  const Shell shell;
  shell.write("a.txtpb", "# proto-message: tensorflow.NodeDef\nname: 'a'\n---\n---\nname: 'c'\n");
  shell.out(R"(
    pbtool encode a.txtpb --framing varint -o a.bin
    pbtool encode a.txtpb --framing grpc -o b.bin
    pbtool encode a.txtpb -o a.tfrecord.gz
    pbtool convert a.txtpb --to json | pbtool diff - a.txtpb
    pbtool diff a.tfrecord.gz a.txtpb
    pbtool diff a.bin a.tfrecord.gz --framing varint -t NodeDef
    pbtool diff <(cat a.bin) <(cat b.bin) --left-framing varint --right-framing grpc)");
  CHECK(shell.err("echo '{}' >a.json; pbtool diff a.json a.json") ==
        Has{"a.json: JSON has field names, and no type is given"});
  CHECK(shell.err("pbtool diff - -") == Has{"only one side"});
  CHECK(shell.differences("echo '# proto-message: tensorflow.OpDef' >b.txtpb; pbtool diff a.txtpb b.txtpb") ==
        Has{"~ .: \"tensorflow.NodeDef\" -> \"tensorflow.OpDef\""});
}

TEST_CASE("damage is trouble even where both sides have it") {
  const Shell shell;
  shell.write("a.pb", wire("0a 02 'hi' 5a 02 0a 05"));
  CHECK(shell.err("pbtool diff -s $SCHEMAS/kinds3.proto -t All a.pb a.pb") == Has{"a.pb: byte 6: child"});
}

TEST_CASE("streams are aligned, across windows too") {
  const Shell shell;
  shell.write("a.jsonl", items(1, 40000));
  shell.write("b.jsonl",
              items(-300, 300) + items(1, 29999) + "{\"count\":30000,\"name\":\"x\"}\n" + items(30001, 9999));
  const std::string found = shell.differences("pbtool diff $ITEM a.jsonl b.jsonl --to json");
  CHECK(split(trim(found), '\n').size() == 302);
  CHECK(found == Has{R"({"op":"added","record":299,"path":".","left":null,"right":{"count":-1}})"});
  CHECK(found ==
        Has{R"({"op":"changed","record":29999,"right_record":30299,"path":"name","left":"","right":"x"})"});
  CHECK(found == Has{R"({"op":"removed","record":39999,"path":".","left":{"count":40000},"right":null})"});
  shell.out("tac a.jsonl | pbtool diff $ITEM a.jsonl - --unordered .");
  CHECK(shell
            .run("pbtool diff $ITEM a.jsonl <(sed s/count/name/ a.jsonl | tr 0-9 a-j | sed 's/:/:\"/; "
                 "s/}/\"}/') | head -1")
            .status == 1);
}

TEST_CASE("Kubernetes objects are compared in their own terms, and the paths lead into watches") {
  const Shell shell;
  shell.write("pod.yaml", kPod);
  shell.out(R"(
    pbtool encode pod.yaml -o pod.bin
    sed 's/a:1/a:2/; s/0.5/1/' pod.yaml >new.yaml
    pbtool diff pod.bin - <pod.yaml
    pbtool diff -t core.v1.Pod pod.yaml pod.bin
    printf 'apiVersion: v1\nkind: Pod\nspec: {containers: [{name: main}]}' | pbtool diff --partial - pod.bin
    for name in pod new; do
      echo "{\"type\": \"ADDED\", \"object\": $(pbtool convert $name.yaml --to json)}" | pbtool encode -o $name.watch
    done)");
  CHECK(shell.differences("pbtool diff pod.bin new.yaml") ==
        "~ spec.containers[name=\"main\"].image: \"a:1\" -> \"a:2\"\n"
        "~ spec.containers[name=\"main\"].resources.limits[\"cpu\"]: \"500m\" -> \"1\"\n"
        "2 differences: 2 changed\n");
  CHECK(shell.differences("pbtool diff pod.watch new.watch --ignore '**.resources'") ==
        Has{"~ record 0: object.spec.containers[name=\"main\"].image: \"a:1\" -> \"a:2\"\n1 difference"});
  CHECK(
      shell.out("pbtool decode new.watch --to json --select 'object.spec.containers[name=\"main\"].image'") ==
      "\"a:2\"\n");
  shell.write("custom.json",
              R"({"apiVersion": "a.example/v1", "kind": "Thing", "spec": {"sizes": [1, {"n": 2}]}})");
  CHECK(shell.out(
            "pbtool convert custom.json --to json --select 'spec.sizes[*]' --where 'spec.sizes[1].n > 1'") ==
        "1\n{\"n\":2}\n");
}

TEST_CASE("a partial message sets the zeros that it spells") {
  const Shell shell;
  const auto status = [&](const char* part, const char* whole) {
    return shell
        .run(format(
            "pbtool diff --partial -s $SCHEMAS/kinds3.proto -t All --from json <(echo '{}') <(echo '{}')",
            part, whole))
        .status;
  };
  CHECK(status(R"({"fString": "", "fInt32": 0})", R"({"fInt32": 5})") == 1);
  CHECK(status(R"({"fString": "", "fInt32": 0})", R"({"fInt64": 5})") == 0);
  CHECK(status(R"({"known": {"big": 0}})", R"({"known": {"big": 5}})") == 1);
  CHECK(status(R"({"known": {"object": {"a": []}}})", R"({"known": {"object": {"a": [1]}}})") == 1);
  shell.write("pod.yaml", "apiVersion: v1\nkind: Pod\nspec: {hostNetwork: true, nodeName: a}");
  CHECK(shell.differences("sed 's/true.*/false}/' pod.yaml | pbtool diff --partial - pod.yaml") ==
        "~ spec.hostNetwork: false -> true\n1 difference: 1 changed\n");
}

TEST_CASE("etcdctl's output is taken as it comes, and paths into managed fields can be pasted") {
  const Shell shell;
  shell.write("a.yaml",
              "apiVersion: v1\nkind: Pod\nmetadata: {name: a long enough name, managedFields: [{fieldsV1: "
              "{'f:a': {'f:b': 1}}}]}");
  shell.out(R"({ echo /registry/pods/default/a; pbtool encode a.yaml; echo; } | pbtool diff a.yaml -)");
  CHECK(shell.err("pbtool diff a.yaml -") == Has{"the input is empty"});
  const std::string path = R"(metadata.managedFields[0].fieldsV1["f:a"]["f:b"])";
  CHECK(shell.differences("sed s/1}/2}/ a.yaml >b.yaml; pbtool diff a.yaml b.yaml") == Has{path});
  CHECK(shell.out(
            format("pbtool diff a.yaml b.yaml --ignore '{0}'; pbtool convert b.yaml --to json --select '{0}'",
                   path)) == "2\n");
}

TEST_CASE("a path into a tensor or a nested graph needs no --expand") {
  const Shell shell;
  shell.write("t.txtpb", R"(dtype: DT_FLOAT tensor_shape {} tensor_content: '\0\0\x80\x3f')");
  CHECK(shell.out("pbtool convert -t TensorProto t.txtpb --to json --select float_val") == "1\n");
  CHECK(shell.out("pbtool convert -t tensorflow.Event --to json --select graph_def.node.op",
                  R"(graph_def: '\n\3\22\1A')") == "\"A\"\n");
}

TEST_CASE("a config file holds any of the options, with paths from its own folder") {
  const Shell shell;
  shell.write("a.txtpb", "f_double: 1 f_string: 'id-12' labels { key: 'a,b' value: '1' } maybe: 1");
  shell.write("b.txtpb", "f_double: 1.5 f_string: 'id-345' maybe: 2");
  shell.write("ci/rules.toml",
              "\xEF\xBB\xBFtype = 'All'\r\nschema = '../../schemas/kinds3.proto'\r\nabs_tol = 1\r\n"
              "scrub = '\\d{2,3}'\r\nignore = [\r\n  'labels[\"a,b\"]',  # why\r\n]\r\n");
  shell.out("pbtool diff a.txtpb b.txtpb --config ci/rules.toml --ignore maybe");
  CHECK(shell.differences("pbtool diff a.txtpb b.txtpb --config ci/rules.toml --abs-tol 0") ==
        Has{"2 differences"});
  const auto error = [&](const char* config) {
    shell.write("bad.toml", config);
    return shell.err("pbtool check a.txtpb b.txtpb --config bad.toml");
  };
  CHECK(error("\nignor = 'x'") == Has{"bad.toml:2:1: unknown key \"ignor\"\n  hint: did you mean ignore?"});
  CHECK(error("ignore = **.x") == Has{"the file is TOML"});
  CHECK(error("abs-tol = -1") == Has{"takes a number from 0"});
  CHECK(error("update = true") == Has{"only on the command line"});
}

TEST_CASE("check makes goldens that need no options, and rewrites only those that differ") {
  const Shell shell;
  shell.write("out/one.binpb", wire("0a 01 'a'"));
  shell.write("out/sub/two.pb", wire("10 02"));
  shell.write("out/.hidden", "x");
  CHECK(shell.err("pbtool check golden out") == Has{"--update makes it"});
  CHECK(shell.out("cp $SCHEMAS/kinds3.proto .; pbtool check golden out -s kinds3.proto -t Item --update") ==
        Has{"2 files: 2 added"});
  CHECK(shell.read("golden/sub/two.txtpb") ==
        "# proto-file: ../../kinds3.proto\n# proto-message: kinds3.Item\n\ncount: 2\n");
  CHECK(shell.out("pbtool check golden out") == "2 files: 2 same\n");

  shell.write("out/one.binpb", wire("0a 01 'b'"));
  shell.write("golden/old.txtpb", "");
  shell.out("sed -i '1i # Keep this.' golden/one.txtpb; echo '# And this.' >>golden/sub/two.txtpb");
  const std::string report = shell.differences("pbtool check golden out");
  CHECK(report == Has{"different golden/one.txtpb: 1 difference: 1 changed\n  ~ name: \"a\" -> \"b\"\n"});
  CHECK(report == Has{"3 files: 1 same, 1 different, 1 missing"});
  CHECK(shell.err("pbtool check golden out --update --ignore nmae") == Has{"did you mean name?"});
  CHECK(shell.read("golden/one.txtpb") == Has{"name: \"a\""});
  shell.out("pbtool check golden out --update; test -f golden/old.txtpb");
  CHECK(shell.read("golden/one.txtpb") ==
        "# Keep this.\n# proto-file: ../kinds3.proto\n# proto-message: kinds3.Item\n\nname: \"b\"\n");
  CHECK(shell.read("golden/sub/two.txtpb") == Has{"# And this."});
  CHECK(shell.err("mkdir a b; pbtool check a b") == Has{"nothing to compare"});
}

TEST_CASE("an update keeps each golden's own format") {
  const Shell shell;
  shell.write("pod.yaml", kPod);
  shell.out(R"(
    mkdir golden out
    for name in a.json b.yaml c.binpb d.txtpb.gz e.tfrecord; do
      echo 'count: 1' | pbtool convert $ITEM --pretty -o golden/$name
      echo 'count: 2' | pbtool encode $ITEM -o out/${name%%.*}.binpb
    done
    pbtool check $ITEM golden out --update | grep -q '5 updated'
    pbtool check $ITEM golden out >/dev/null
    printf '{\n  "count": 2\n}\n' | cmp golden/a.json
    echo 'count: 2' | cmp golden/b.yaml
    echo 'count: 2' | cmp <(zcat golden/d.txtpb.gz)
    pbtool decode golden/e.tfrecord --framing tfrecord --count | grep -qx 1
    sed s/a:1/a:2/ pod.yaml | pbtool encode | pbtool check pod.yaml - --update >/dev/null
    grep -q 'image: a:2' pod.yaml)");
  shell.write("out/a.binpb", wire("38 01"));
  CHECK(shell.err("pbtool check $ITEM golden out --update") ==
        Has{"it is left as it was, since JSON cannot hold all of out/a.binpb"});
  CHECK(shell.out("ls -A golden | wc -l; grep -c 2 golden/a.json") == "5\n1\n");
}

TEST_CASE("streams of no record and of one empty record keep apart as goldens") {
  const Shell shell;
  shell.out(R"(
    mkdir out; : >out/none.tfrecord; : >out/none.tfrecord2.jsonl; echo '{}' | pbtool encode -t Example -o out/one.tfrecord
    pbtool check -q golden out --update >/dev/null; pbtool check -q golden out >/dev/null)");
  shell.differences("pbtool check golden/none.txtpb out/one.tfrecord");
  shell.differences("pbtool check golden/one.txtpb out/none.tfrecord");
}

TEST_CASE("a file that cannot be read does not stop the others, and text stays text in the reports") {
  const Shell shell;
  shell.write("golden/a.txtpb", "nmae: 1");
  shell.write("out/a.binpb", "");
  shell.write("golden/b,<c>.txtpb", R"(name: "100% </failure> ##[x] \033")");
  shell.write("out/b,<c>.binpb", "");
  const Ran ran = shell.run("GITHUB_ACTIONS=true pbtool check $ITEM golden out --junit report.xml");
  CHECK(ran.status == 2);
  CHECK(ran.err == Has{"golden/a.txtpb:1:1: unknown field \"nmae\""});
  CHECK(ran.out == Has{"\n::error file=golden/b%2C<c>.txtpb,title=pbtool check%3A b%2C<c>::1 difference: 1 "
                       "changed%0A~ name: \"100%25 "});
  CHECK(ran.out == Has{"  ~ name: \"100% </failure> #\\043[x] \\033\""});
  const std::string xml = shell.read("report.xml");
  CHECK(xml == Has{R"(tests="2" failures="1" errors="1")"});
  CHECK(xml == Has{"name=\"b,&lt;c&gt;\""});
  CHECK(xml == Has{"100% &lt;/failure&gt;"});
}

}  // namespace
}  // namespace pbtool::test
