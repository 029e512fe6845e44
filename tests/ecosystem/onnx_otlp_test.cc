// The values in ONNX's tensors, and OpenTelemetry's JSON.
#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

TEST_CASE("raw_data is opened for each sort of data type") {
  const Shell shell;
  const auto opened = [&](int type, int count, const char* raw, const char* field) {
    return shell.out(
        format("pbtool convert -t onnx.TensorProto --from text --to json --select {} | xargs", field),
        format("dims: {} data_type: {} raw_data: '{}'", count, type, raw));
  };
  CHECK(opened(1, 1, R"(\0\0\300\77)", "float_data") == "1.5\n");
  CHECK(opened(5, 2, R"(\377\377\1\0)", "int32_data") == "-1 1\n");
  CHECK(opened(12, 1, R"(\377\377\377\377)", "uint64_data") == "4294967295\n");
  CHECK(opened(10, 1, R"(\0\300)", "float_data") == "-2\n");
  CHECK(opened(17, 2, R"(\176\177)", "float_data") == "448 NaN\n");
  CHECK(opened(22, 3, R"(\361\2)", "int32_data") == "241 2\n");
  CHECK(opened(23, 3, R"(\361\2)", "float_data") == "0.5 -6 1\n");
  CHECK(opened(24, 3, R"(\177\201\377)", "float_data") == "1 4 NaN\n");
  CHECK(shell.warning("pbtool convert -t onnx.TensorProto --from text --to json --expand",
                      "dims: 2 data_type: 1 raw_data: 'abcd'") == Has{"stays as bytes"});
  CHECK(shell.err("pbtool encode -t onnx.TensorProto", "data_type: 10 int32_data: 15360 float_data: 2") ==
        Has{"the bits of 2 are 16384"});
}

TEST_CASE("diff sees through raw_data, and says when values lie elsewhere") {
  const Shell shell;
  const auto write = [&](const char* name, const char* values) {
    shell.out(format("pbtool encode -t onnx.ModelProto -o {}.onnx", name),
              format("graph {{ initializer {{ name: 'w' dims: 1 data_type: 1 {} }} }}", values));
  };
  write("raw", R"(raw_data: '\0\0\300\77')");
  write("typed", "float_data: 1.5");
  write("other", "float_data: 1.75");
  write("outside", "data_location: EXTERNAL external_data { key: 'location' value: 'w.bin' }");
  CHECK(shell.out("pbtool diff raw.onnx typed.onnx") == std::string());
  CHECK(shell.differences("pbtool diff raw.onnx other.onnx") ==
        Has{R"(graph.initializer[name="w"].float_data)"});
  CHECK(shell.warning("pbtool diff outside.onnx outside.onnx") == Has{"external files"});
}

TEST_CASE("OTLP's ids are hex, in JSON and wherever a value is given") {
  const Shell shell;
  const std::string span = wire("12 08 00 01 02 03 04 05 06 ff 30 02");
  const std::string json = "{\"spanId\":\"00010203040506ff\",\"kind\":2}\n";
  const std::string type = " -t trace.v1.Span ";
  CHECK(shell.out("pbtool decode --to json" + type, span) == json);
  CHECK(shell.out("pbtool decode --to json --dialect proto" + type, span) ==
        "{\"spanId\":\"AAECAwQFBv8=\",\"kind\":\"SPAN_KIND_SERVER\"}\n");
  CHECK(shell.out("pbtool encode --dialect proto" + type, R"({"spanId":"00010203040506FF","kind":2})") ==
        span);
  CHECK(shell.out("pbtool encode" + type, R"({"spanId":"AAECAwQFBv8=","kind":"SPAN_KIND_SERVER"})") == span);
  CHECK(shell.out("pbtool decode --to yaml" + type + "| pbtool encode --from yaml" + type, span) == span);
  CHECK(shell.err("pbtool encode" + type, R"({"traceId":"00010203040506ff"})") == Has{"this id takes 32"});
  CHECK(shell.err("pbtool encode" + type, R"({"spanId":"00010203040506zz"})") == Has{"is not hex"});
  CHECK(shell.out("pbtool decode --count --where 'spanId == 00010203040506ff'" + type, span) == "1\n");
  CHECK(shell.out("pbtool edit --from binary --set spanId=00010203040506ff" + type, wire("30 02")) == span);
  shell.out("pbtool schema export trace.v1.Span -o own.set");
  CHECK(shell.out("pbtool decode -s own.set --to json" + type, span) == Has{"AAECAwQFBv8="});
  CHECK(shell.out("pbtool decode -s own.set --to json --dialect otlp" + type, span) == json);
}

}  // namespace
}  // namespace pbtool::test
