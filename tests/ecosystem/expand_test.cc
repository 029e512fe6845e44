// --expand and --as.
#include "base/format.h"
#include "base/quote.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

// What is printed after the shape.
std::string values(std::string_view dtype, int count, std::string_view content) {
  const std::string json =
      Shell().out("pbtool convert -t TensorProto --from text --to json --expand",
                  format("dtype: DT_{} tensor_shape {{ dim {{ size: {} }} }} tensor_content: {}", dtype,
                         count, quote(wire(content))));
  const size_t start = json.find("}]},") + 4;
  return json.substr(start, json.size() - start - 2);
}

TEST_CASE("tensor_content becomes the values of its dtype") {
  CHECK(values("FLOAT", 2, "0000c03f 000080ff") == R"("floatVal":[1.5,"-Infinity"])");
  CHECK(values("DOUBLE", 1, "000000000000f83f") == R"("doubleVal":[1.5])");
  CHECK(values("INT8", 2, "ff 7f") == R"("intVal":[-1,127])");
  CHECK(values("INT4", 2, "0f 07") == R"("intVal":[-1,7])");
  CHECK(values("UINT16", 1, "ffff") == R"("intVal":[65535])");
  CHECK(values("QINT32", 1, "feffffff") == R"("intVal":[-2])");
  CHECK(values("UINT64", 1, "ffffffffffffffff") == R"("uint64Val":["18446744073709551615"])");
  CHECK(values("BOOL", 2, "01 00") == R"("boolVal":[true,false])");
  CHECK(values("COMPLEX64", 1, "0000803f 00000040") == R"("scomplexVal":[1,2])");
  CHECK(values("STRING", 2, "01 02 'abc'") == R"("stringVal":["YQ==","YmM="])");
}

TEST_CASE("small floats get their numeric value beside their bits") {
  CHECK(values("HALF", 4, "003e ff7b 0100 00fc") ==
        R"("floatVal":[1.5,65504,5.9604645e-08,"-Infinity"],"halfVal":[15872,31743,1,64512])");
  CHECK(values("BFLOAT16", 2, "c03f c07f") == R"("floatVal":[1.5,"NaN"],"halfVal":[16320,32704])");
  CHECK(values("FLOAT8_E4M3FN", 2, "7e ff") == R"("floatVal":[448,"NaN"],"float8Val":"fv8=")");
  CHECK(values("FLOAT8_E5M2FNUZ", 2, "7f 80") == R"("floatVal":[57344,"NaN"],"float8Val":"f4A=")");
  CHECK(Shell().out("pbtool convert -t TensorProto --to json --expand --select float_val",
                    "dtype: DT_HALF half_val: 15872") == "1.5\n");
}

TEST_CASE("content that does not fit its shape stays bytes") {
  const Ran ran = Shell().run("pbtool convert -t TensorProto --to json --expand",
                              "dtype: DT_FLOAT tensor_content: 'abc'");
  CHECK(ran.out == Has{"\"tensorContent\":\"YWJj\""});
  CHECK(ran.err == Has{"tensor_content: this does not fit"});
}

TEST_CASE("a graph inside an event is shown, and selection sees through it") {
  const Shell shell;
  const std::string graph = shell.out("pbtool encode -t GraphDef", R"(
      node { name: "w" attr { key: "value" value { tensor { dtype: DT_INT8 tensor_content: "\377" } } } })");
  shell.out("pbtool encode -t tensorflow.Event -o a.tfevents", "step: 1\n---\ngraph_def: " + quote(graph));
  CHECK(shell.out("pbtool decode a.tfevents --expand --skip 1") ==
        Has{"graph_def {\n  node {\n    name: \"w\""});
  CHECK(shell.out("pbtool decode a.tfevents --expand --select '**.int_val'") == "-1\n");
  CHECK(shell.out("pbtool decode a.tfevents --expand --where 'graph_def.node.name == w' --count") == "1\n");
  CHECK(shell.out("pbtool decode a.tfevents --expand --to json --select step --select graph_def.node.name") ==
        "{\"step\":\"1\"}\n{\"graphDef\":{\"node\":[{\"name\":\"w\"}]}}\n");
  CHECK(shell.err("pbtool decode a.tfevents --select summary.value.obsolete_old_style_histogram.min") ==
        Has{"give --as"});
}

TEST_CASE("messages without a tensor are passed over, but not a tensor beside them, nor a flaw in them") {
  const Shell shell;
  const auto graph = [&](std::string_view values) {
    const std::string plain = R"(node { name: "a" attr { key: "T" value { i: 1 } } })";
    const std::string mixed = format(R"(node {{ attr {{ key: "a" value {{ i: 1 }} }}
        attr {{ key: "b" value {{ tensor {{ dtype: DT_INT8 {} }} }} }} attr {{ key: "c" value {{ i: 2 }} }} }})",
                                     values);
    return shell.out("pbtool encode -t GraphDef", plain + mixed + plain + mixed + "library { function { " +
                                                      replaced(mixed, {{"node", "node_def"}}) + "} }");
  };
  CHECK(shell.out("pbtool decode -t GraphDef --expand", graph(R"(tensor_content: "\377")")) ==
        shell.out("pbtool decode -t GraphDef", graph("int_val: -1")));
  const std::string flawed = graph(R"(tensor_content: "\377")") + wire("0a 03 0a 01 ff");
  CHECK(shell.err("pbtool decode -t GraphDef --expand", flawed) ==
        shell.err("pbtool decode -t GraphDef", flawed));
}

TEST_CASE("a message inside bytes comes out of --expand in its canonical form") {
  CHECK(Shell().out("pbtool decode $ALL --expand --as f_bytes=Item --to hex",
                    wire("62 05 10 01 0a 01 'a'")) == "62050a01611001\n");
}

TEST_CASE("--as opens only the values that its path selects") {
  const Shell shell;
  const std::string decode = "pbtool decode -s $SCHEMAS/kinds3.proto -t All --to json ";
  const std::string bytes = wire("d2 01 02 10 01  d2 01 02 10 02  d2 01 01 0f");
  CHECK(shell.out(decode + "--as 'r_bytes[1]=Item'", bytes) ==
        "{\"rBytes\":[\"EAE=\",{\"count\":2},\"Dw==\"]}\n");
  const Ran ran = shell.run(decode + "--as r_bytes=Item --select r_bytes.count", bytes);
  CHECK(ran.out == "1\n2\n");
  CHECK(ran.err == Has{"byte 10: r_bytes[2]: this is not a valid kinds3.Item"});
  CHECK(shell.err(decode + "--as f_string=Item", bytes) == Has{"--as is for bytes fields"});
}

}  // namespace
}  // namespace pbtool::test
