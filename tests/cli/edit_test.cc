// edit, as a person runs it. oracle/edit_test.cc has the plain operations on random messages.
#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

const std::string kTicket = " -s $SCHEMAS/service.proto -t Ticket ";

// Of a kinds3.All that is given as text, and is edited as binary.
std::string as_binary(const std::string& text, const std::string& edits) {
  return joined_lines(trim(Shell().out(
      "pbtool encode $ALL --from text | pbtool edit $ALL --from binary " + edits + " | pbtool decode $ALL",
      text)));
}

std::string as_text(const std::string& text, const std::string& edits) {
  return Shell().out("pbtool edit $ALL --from text " + edits, text);
}

TEST_CASE("what a path creates depends on how it goes") {
  const std::string two = "children { child {} } children {}";
  CHECK(as_binary("", "--set 'child.nodes[-1].labels[\"a\"]=b'") ==
        R"(child { nodes { key: -1 value { labels { key: "a" value: "b" } } } })");
  CHECK(as_binary(two, "--set 'children[*].child.maybe=1'") ==
        "children { child { maybe: 1 } } children { }");
  CHECK(as_binary(two, "--append children.r_int32=1") ==
        "children { child { } r_int32: 1 } children { r_int32: 1 }");
  CHECK(as_binary(two, "--set 'children[1].child.maybe=1'") ==
        "children { child { } } children { child { maybe: 1 } }");
  CHECK(as_binary("child { maybe: 0 } children {}", "--set '**.maybe=1'") ==
        "child { maybe: 1 } children { }");
  CHECK(as_binary("", "--set 'known.any.[kinds3.Item].count=2'") ==
        "known { any { [type.googleapis.com/kinds3.Item] { count: 2 } } }");
  CHECK(Shell().warning("pbtool edit $ALL --from text --set 'child.children[0].maybe=1'", "maybe: 1") ==
        Has{"matched nothing"});
}

TEST_CASE("a value is JSON, text format or the text itself") {
  CHECK(as_binary("", R"(--set 'f_string= a=b ' --set f_bytes=AAAA --set 'renamed="\t"')") ==
        R"(f_string: " a=b " f_bytes: "AAAA" renamed: "\t")");
  CHECK(as_binary("", R"(--set f_int64='"7"' --set f_double=-inf --set mood=-2 --set f_uint32=0x10)") ==
        "f_double: -inf f_int64: 7 f_uint32: 16 mood: GLUM");
  CHECK(as_binary("", R"(--set 'r_bytes=["AAAA"]' --set r_string=one --set 'labels={"k": "v"}')") ==
        R"(r_string: "one" r_bytes: "AAAA" labels { key: "k" value: "v" })");
  CHECK(as_binary("", "--set known.when=1970-01-01T00:00:05Z --set known.span=2s --set known.words=12") ==
        R"(known { when { seconds: 5 } span { seconds: 2 } words { value: "12" } })");
  CHECK(as_binary("", "--set 'known.value={}'") == "known { value { struct_value { } } }");
  CHECK(as_binary("r_int32: [1, 2]", "--set 'r_int32=[]'").empty());
  CHECK(as_binary("", R"(--set 'f_string="a\/\ud83d\ude00"')") == R"(f_string: "a/😀")");
  CHECK(as_binary("known { any { [a/kinds3.Item] { count: 1 } } }", "--delete known.any.value") ==
        "known { any { [a/kinds3.Item] { } } }");
}

TEST_CASE("a bad edit is an error with the type and an example, before any output") {
  const auto refusal = [](const std::string& edits) {
    const Ran ran = Shell().run("pbtool edit $ALL --from binary --framing varint " + edits, wire("02 28 01"));
    CHECK(ran.status == 2);
    CHECK(ran.out.empty());
    return ran.err;
  };
  CHECK(refusal("--set child.f_int32=1.5") ==
        "pbtool: error: <stdin>: --set child.f_int32=1.5: expected an integer, found \"1.5\"\n  hint: the "
        "type is int32, as in: --set 'child.f_int32=42'\n");
  CHECK(refusal("--set mood=CLAM") == Has{"did you mean CALM?"});
  CHECK(refusal("--set 'child={f_int: 1}'") ==
        Has{"the type is kinds3.All, as in: --set 'child={f_double: 1.5}'"});
  CHECK(refusal("--set f_float=1e99") == Has{"out of range"});
  CHECK(refusal("--set 'f_int32=1 maybe: 2'") == Has{"the type is int32"});
  CHECK(refusal("--set 'r_int32=1 value: 2'") == Has{"nothing after the value"});
  CHECK(refusal("--set child=null") == Has{"--delete"});
  CHECK(refusal("--append labels=x") == Has{"a map, not a list"});
  CHECK(refusal("--rename 'r_int32[0]=1'") == Has{"not an entry of a map"});
  CHECK(refusal("--delete @index") == Has{"no part of it"});
  CHECK(refusal("--delete .") == Has{"whole message"});
  CHECK(refusal("--where 'maybee == 1' --delete maybe") == Has{"did you mean maybe?"});
  CHECK(refusal("") == Has{"no operation"});
}

TEST_CASE("a secret goes from values that were overwritten too") {
  const Shell shell;
  const std::string secret = "12 06 'secret'";
  // The first entry is replaced by the second, and the parent is cleared by the priority.
  const std::string ticket =
      wire(format("1a 0d 0a 01 'k' 12 08 {0} 1a 05 0a 01 'k' 12 00 2a 08 {0} 30 01 {0} 12 00", secret));
  for (const char* edits : {"--redact", "--delete '**.token'"}) {
    CHECK(shell.out("pbtool edit --from binary" + kTicket + edits, ticket) ==
          wire("1a 05 0a 01 'k' 12 00 1a 05 0a 01 'k' 12 00 2a 00 30 01"));
  }
  CHECK(shell.out("pbtool edit --from binary --delete priority" + kTicket, wire("2a 00 30 01")).empty());
  CHECK(shell.warning("pbtool edit --from text --redact" + kTicket,
                      "token: 'a' extra { type_url: 'x/other.Type' value: 'abc' }") ==
        Has{"extra.type_url: --redact cannot see into this Any"});
}

TEST_CASE("--keep leaves the messages on its way, and below ** only those that hold something") {
  const std::string text =
      "children { maybe: 1 f_bool: true } children {} child { child { maybe: 2 } children {} } f_int32: 3";
  CHECK(as_binary(text, "--keep children.maybe --keep f_int32") ==
        "f_int32: 3 children { maybe: 1 } children { }");
  CHECK(as_binary(text, "--keep '**.maybe'") == "child { child { maybe: 2 } } children { maybe: 1 }");
  CHECK(as_binary("known { any { [a/kinds3.Item] { name: 'n' count: 1 } } }", "--keep '**.count'") ==
        "known { any { [a/kinds3.Item] { count: 1 } } }");
}

TEST_CASE("fields go by number where no schema has them") {
  const Shell shell;
  const std::string raw = "pbtool edit --raw --from binary ";
  CHECK(shell.out(raw + "--set 2.1=nut --append 1=2 --set 3.4=1.5f", wire("08 01 12 02 10 05")) ==
        wire("08 01 08 02 12 07 0a 03 'nut' 10 05 1a 05 25 0000c03f"));
  CHECK(shell.out(raw + "--delete '1[1]'", wire("08 01 08 02 08 03")) == wire("08 01 08 03"));
  CHECK(shell.warning(raw + "--set 1=1.5", wire("0d 00000000")) == Has{"another wire type"});
  CHECK(shell.out("pbtool edit $ITEM --from binary --delete 9", kBolt + wire("48 01")) == kBolt);
  CHECK(shell.err("pbtool edit --from binary --delete 1", kBolt) == Has{"--raw"});
}

TEST_CASE("an edit that would be lost or spoil the message says so") {
  const Shell shell;
  CHECK(shell.err("pbtool edit -t TensorProto --from text --set 'float_val=[1]'",
                  R"(dtype: DT_FLOAT tensor_content: "\0\0\0\0")") ==
        Has{"the values are in tensor_content"});
  CHECK(shell.warning("pbtool edit -s $SCHEMAS/kinds2.proto -t Route --from text --delete stops.id",
                      "stops { id: 1 }") == Has{"required"});
  CHECK(shell.err("pbtool edit $SCHEMAS/../data/branches.db --delete a") == Has{"only read"});
  shell.write("a.binpb", kBolt);
  CHECK(shell.err("pbtool edit $ITEM a.binpb --delete name -o a.json") == Has{"pbtool convert"});
  CHECK(shell.err("pbtool edit $ITEM a.binpb a.binpb --delete name") == Has{"-i"});
  CHECK(shell.err("pbtool edit $ITEM -i --delete name", kBolt) == Has{"<stdin> is none"});
  CHECK(shell.err("pbtool edit $ITEM -i a.binpb --strict --delete name --delete 7") ==
        Has{"matched nothing"});
  CHECK(shell.read("a.binpb") == kBolt);
}

TEST_CASE("-i writes no file if the run as a whole is wrong") {
  const Shell shell;
  const std::string map = "apiVersion: v1\nkind: ConfigMap\n";
  shell.write("a.yaml", map);
  shell.write("b.yaml", "apiVersion: apps/v1\nkind: Deployment\n");
  const std::string edit = "pbtool edit -i a.yaml b.yaml --set metadata.name=z ";
  CHECK(shell.err(edit + "--set spec.replcas=1") == Has{"spec.replcas"});
  CHECK(shell.err(edit + "--strict --delete metadata.labels") == Has{"matched nothing"});
  CHECK(shell.read("a.yaml") == map);
  shell.out(edit + "--set spec.replicas=1");
  CHECK(shell.read("a.yaml") == map + "metadata:\n  name: z\n");
  CHECK(shell.read("b.yaml") == Has{"replicas: 1"});
}

TEST_CASE("each wrapping is written back as it was") {
  const Shell shell;
  shell.write("bolt", kBolt);
  const std::string edit = "pbtool edit $ITEM --set count=1 ";
  const std::string nut = wire("0a 04 'bolt' 10 01");
  CHECK(shell.out(edit + "--from binary --framing confluent", wire("00 00000007 02 04") + kBolt) ==
        wire("00 00000007 02 04") + nut);
  CHECK(shell.out(edit + "--from binary --framing grpc",
                  wire("00 00000009") + kBolt + wire("80 0000000d 'grpc-status:0'")) ==
        wire("00 00000008") + nut + wire("80 0000000d 'grpc-status:0'"));
  CHECK(shell.out(edit + "--from hex --framing lines --where '@index != 1'",
                  "X'10AC02'\r\n\r\n10 02\r\n\\x1003") == "X'1001'\r\n\r\n10 02\r\n\\x1001");
  CHECK(shell.out("gzip <bolt | base64 | " + edit + "--from base64 | base64 -d | gunzip") == nut);
  CHECK(shell.out("gzip <bolt | base64 -w0 | " + edit +
                  "--from base64 --framing lines | base64 -d | gunzip") == nut);
  CHECK(shell.out(R"({ printf '\1\0\0\0\35'; gzip <bolt; } | )" + edit +
                  "--from binary --framing grpc | tail -c +6 | gunzip") == nut);
  CHECK(shell.out(edit + "--from binary --compression snappy", wire("09 20") + kBolt) == wire("08 1c") + nut);
}

TEST_CASE("a long stream is edited on several threads, in order") {
  Shell().out(R"(
    seq 50000 | sed 's/.*/{"name":"n","count":&}/' | pbtool encode $ITEM -o a.tfrecord.zst
    pbtool edit $ITEM -i a.tfrecord.zst -j 3 --where 'count > 2' --delete name
    pbtool decode $ITEM a.tfrecord.zst --to json | cmp - <(seq 50000 | sed '1,2s/.*/{"name":"n","count":&}/; 3,$s/.*/{"count":&}/'))");
}

TEST_CASE("new text follows the layout around it") {
  CHECK(as_text("f_int32: 5  # why\n", "--set f_int32=0") == "f_int32: 0  # why\n");
  CHECK(as_text("", "--set maybe=1") == "maybe: 1\n");
  CHECK(as_text("newer: 1 maybe: 1", "--set maybe=2 --ignore-unknown") == "newer: 1 maybe: 2");
  CHECK(as_text("r_int32: 01  # one\nr_int32: 2  # two\n", "--set 'r_int32=[1, 3, 4]'") ==
        "r_int32: 01  # one\nr_int32: 3  # two\nr_int32: 4\n");
  CHECK(as_text("f_float: 5e-1f", "--set f_float=0.5") == "f_float: 5e-1f");
  CHECK(as_text("child {\r\n\tmaybe: 1\r\n}", "--set child.child.maybe=2 --set mood=CALM") ==
        "child {\r\n\tmaybe: 1\r\n\tchild {\r\n\t\tmaybe: 2\r\n\t}\r\n}\r\nmood: CALM\r\n");
  CHECK(as_text("child {} r_int32: []\n", "--set child.maybe=1 --append r_int32=1") ==
        "child { maybe: 1 } r_int32: [1]\n");
  CHECK(as_text("r_int32: [\n  1,  # one\n  2  # two\n]\n", "--append r_int32=3 --delete 'r_int32[0]'") ==
        "r_int32: [\n  2,  # two\n  3\n]\n");
  CHECK(as_text("r_string: 'a'  # first\nr_string: 'a'  # second\n", "--delete 'r_string[0]'") ==
        "r_string: 'a'  # second\n");
  CHECK(as_text("f_bool: true\n# the pick\no_int32: 1\n", "--set o_string=x") ==
        "f_bool: true\n# the pick\no_string: \"x\"\n");
  CHECK(as_text("f_int32:1 f_string:'x'maybe:3", "--delete f_string") == "f_int32:1 maybe:3");
  CHECK(as_text("# one\nmaybe: 1\n--- # next\nmaybe: 2\n", "--where 'maybe == 2' --set maybe=3") ==
        "# one\nmaybe: 1\n--- # next\nmaybe: 3\n");
  CHECK(as_text("f_bytes: '\\020\\001'  # an Item\n", "--as f_bytes=Item --set f_bytes.count=2") ==
        "f_bytes: \"\\020\\002\"  # an Item\n");
}

TEST_CASE("JSON and YAML print only the records that change anew") {
  const Shell shell;
  const std::string edit = "pbtool edit $ITEM --where 'count == 2' --set name=n --from ";
  CHECK(shell.out(edit + "json", "{ \"count\": 1 }\n{ \"count\": 2 }\n") ==
        "{ \"count\": 1 }\n{\"name\":\"n\",\"count\":2}\n");
  CHECK(shell.out(edit + "json", "[\n  {},\n  {\n    \"count\": 2\n  }\n]\n") ==
        "[\n  {},\n  {\n    \"name\": \"n\",\n    \"count\": 2\n  }\n]\n");
  CHECK(shell.out(edit + "yaml", "count: 1  # one\n---\n# two\ncount: 2\n...\ncount: 3\n") ==
        "count: 1  # one\n---\n# two\nname: \"n\"\ncount: 2\n...\ncount: 3\n");
  CHECK(shell.warning(edit + "yaml", "count: 2  # two\n") == Has{"<stdin>:1:11: YAML is printed anew"});
}

TEST_CASE("Kubernetes objects of several kinds, and the JSON in them") {
  const Shell shell;
  const std::string widget =
      R"({"apiVersion":"example.com/v1","kind":"Widget","spec":{"size":1.50,"tags":[{"k":"a"},{"k":"b"}]}})";
  const auto edited = [&](const std::string& edits) {
    const std::string out = shell.out("pbtool edit " + edits, widget);
    CHECK(out.starts_with(widget.substr(0, widget.find("spec"))));
    return out.substr(out.find("spec") + 6);
  };
  CHECK(edited("--set spec.a.b=word --delete 'spec.tags[k=\"a\"]'") ==
        R"({"size":1.50,"tags":[{"k":"b"}],"a":{"b":"word"}}})");
  CHECK(edited("--append spec.more=1 --rename spec.size=width --set 'spec.tags[*].v=[true]'") ==
        R"({"width":1.50,"tags":[{"k":"a","v":[true]},{"k":"b","v":[true]}],"more":[1]}})");
  CHECK(edited("--keep 'spec.tags[1]'") == R"({"tags":[{"k":"b"}]}})");

  const std::string pod = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: app\n";
  const std::string other = "---\napiVersion: v1\nkind: ConfigMap  # untouched\n";
  const std::string limit = " --set 'spec.containers[0].resources.limits[\"cpu\"]=0.5'";
  shell.write("all.yaml", pod + other);
  CHECK(shell.out("pbtool edit all.yaml" + limit) ==
        pod + "    resources:\n      limits:\n        cpu: 500m\n" + other);
  CHECK(shell.run("pbtool edit all.yaml --delete spec.containerz").out.empty());
  shell.out("pbtool encode all.yaml --framing varint | pbtool edit --framing varint" + limit +
            " | cmp - <(pbtool edit all.yaml" + limit + " | pbtool encode --framing varint)");
  // etcdctl's key and newline would spoil the value if it were put back.
  shell.out("pbtool encode -o pod.bin", pod);
  CHECK(shell.out("{ echo /registry/pods/a; cat pod.bin; echo; } | pbtool edit --set "
                  "'spec.containers[0].name=app'") == shell.read("pod.bin"));
}

}  // namespace
}  // namespace pbtool::test
