// The values that a tensor stands for are the ones that are encoded, compared, tested and drawn.
#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

TEST_CASE("expanded half floats encode to what they show, or are refused") {
  const Shell shell;
  shell.write("half.txtpb",
              R"(dtype: DT_HALF tensor_shape { dim { size: 2 } } tensor_content: "\000\074\100\126")");
  shell.out(R"(
    pbtool convert -t TensorProto half.txtpb --expand -o shown.txtpb
    pbtool diff -t TensorProto half.txtpb shown.txtpb
    pbtool encode -t TensorProto shown.txtpb | pbtool diff -t TensorProto half.txtpb -)");
  const std::string edited = shell.err(
      "sed 's/float_val: 100/float_val: 7/' shown.txtpb | pbtool encode -t TensorProto --from text");
  CHECK(edited == Has{"float_val[1] is 7, but in half_val that value is 100"});
  CHECK(edited == Has{"the bits of 7 are 18176"});
  CHECK(shell.err("pbtool encode -t AttrValue", R"({"tensor": {"dtype": "DT_BFLOAT16", "floatVal": [1]}})") ==
        Has{"tensor: float_val[0] is 1"});
  // TensorFlow reads this one as zeros.
  shell.differences("pbtool diff -t TensorProto half.txtpb - --from binary",
                    wire("08 13 12 04 12 02 08 02 2a 08 0000803f 0000c842"));
}

TEST_CASE("--where sees into tensor_content, and the output stays as it is") {
  const Shell shell;
  const std::string tensor = R"(dtype: DT_FLOAT tensor_content: "\000\000\000@")";
  const std::string convert = "pbtool convert -t TensorProto --from text --to json ";
  CHECK(shell.out(convert + "--where 'float_val > 1' --where tensor_content", tensor) ==
        Has{R"("tensorContent":"AAAAQA==")"});
  CHECK(shell.out(convert + "--where 'float_val > 2' --count", tensor) == "0\n");
}

TEST_CASE("a chart counts each value that a tensor repeats") {
  const auto plotted = [](std::string_view dtype, std::string_view values) {
    return Shell().out(
        "pbtool plot -t TensorProto --from text --select float_val --to csv | sed 1d | cut -d, -f3 | xargs",
        format("dtype: {} tensor_shape {{ dim {{ size: 4 }} }} {}", dtype, values));
  };
  CHECK(plotted("DT_FLOAT", "float_val: [1, 2]") == "1 2 2 2\n");
  CHECK(plotted("DT_FLOAT", "") == "0 0 0 0\n");
  CHECK(plotted("DT_HALF", "half_val: 15360") == "1 1 1 1\n");
  CHECK(Shell().err("pbtool plot -t TensorProto --from text --select float_val",
                    "dtype: DT_FLOAT tensor_shape { dim { size: 99999999999 } }") == Has{"--max-size"});
}

TEST_CASE("a histogram over several files counts the values themselves") {
  const Shell shell;
  shell.write("a.txtpb", "bucket: [1, 2]");
  shell.write("b.txtpb", "bucket: 3");
  CHECK(shell.out("pbtool plot -t HistogramProto ?.txtpb --select bucket --histogram --to csv | cut -d, "
                  "-f1-3 | xargs") == "lower,upper,count 1,2,1 2,3,1 3,4,0 1,2,0 2,3,0 3,4,1\n");
}

TEST_CASE("steps that a restart has superseded are not drawn, and linked runs are") {
  const Shell shell;
  const auto step = [](int number, int value) {
    return format("step: {} summary {{ value {{ tag: 'loss' simple_value: {} }} }}\n---\n", number, value);
  };
  const std::string before = step(0, 3) + step(1, 7001) + step(2, 7002);
  shell.write("marked.txtpb", "file_version: 'brain.Event:2'\n---\n" + before +
                                  "step: 1 session_log { status: START }\n---\n" + step(1, 2));
  shell.write("old.txtpb", before + step(1, 2));
  shell.write("unmarked.txtpb", "file_version: 'brain.Event:2'\n---\n" + before + step(1, 2));
  CHECK(shell.out("pbtool plot -q -t tensorflow.Event marked.txtpb") == Has{"last 2, min 2, max 3\n"});
  CHECK(shell.out("pbtool plot -q -t tensorflow.Event old.txtpb") == Has{"last 2, min 2, max 3\n"});
  CHECK(shell.out("pbtool plot -t tensorflow.Event unmarked.txtpb") == Has{"max 7002"});
  CHECK(shell.warning("pbtool plot -t tensorflow.Event marked.txtpb --to csv | grep 7002") ==
        Has{"superseded 2 values"});
  CHECK(shell.out("mkdir logs run; ln -s ../run logs/; pbtool encode unmarked.txtpb -t tensorflow.Event -o "
                  "run/tfevents.1; pbtool plot logs") == Has{"loss"});
}

TEST_CASE("SequenceExamples that are read as Examples are not passed over in silence") {
  const Shell shell;
  // They come too late for the file to be taken for SequenceExamples.
  shell.out(
      "pbtool encode -t SequenceExample -o a.tfrecord",
      repeated("context {}\n---\n", 100) +
          "context { feature { key: 'a' value {} } } feature_lists { feature_list { key: 'b' value {} } }");
  CHECK(shell.warning("pbtool decode a.tfrecord --select features.feature") ==
        Has{"give --type SequenceExample"});
  CHECK(shell.warning("pbtool decode a.tfrecord --where features --count") ==
        Has{"give --type SequenceExample"});
  CHECK(shell.warning("pbtool decode -t Example a.tfrecord --select '**.float_list'") ==
        Has{"nothing is selected"});
}

}  // namespace
}  // namespace pbtool::test
