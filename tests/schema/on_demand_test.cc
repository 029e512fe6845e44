// A schema is needed only as far as the chosen type reaches.
#include "base/format.h"
#include "schema/load.h"
#include "schema/names.h"
#include "schema/source/outline.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

TEST_CASE("an outline has what a file declares, and nothing from comments or options") {
  const Outline outline = outline_of(R"(import public "a/b.proto"; // message No {
    /* enum No { */ option (x) = { message { s: "}" } };
    message A { oneof o { group G = 1 [(y) = { z: [1] }] { enum E { message = 0; } } } message message = 2; }
    extend . google.protobuf.FieldOptions {} export enum F {} service S { rpc R(A) returns (A) {} }
    package p . q;)");
  std::vector<std::string> names;
  for (const Outline::Entry& entry : outline.entries) names.push_back(entry.name);
  CHECK(join(names, " ") == "p.q.A p.q.A.G p.q.A.G.E .google.protobuf.FieldOptions p.q.F p.q.S");
  CHECK(outline.imports == std::vector<std::string>{"a/b.proto"});
  CHECK(outline.is_reliable);
  for (const char* source : {"message A {", "}", "/* a", "import 'a\n';"})
    CHECK_FALSE(outline_of(source).is_reliable);
}

TEST_CASE("a folder's files are compiled when a type in them is wanted") {
  Schema loaded;
  Warnings warnings;
  load_schemas(loaded, {.paths = {source_path("tests/schemas")}, .import_roots = {}}, warnings);
  CHECK(loaded.names().compiled().files().empty());
  CHECK(loaded.message("kinds3.Item").fields.size() == 2);
  CHECK(loaded.names().compiled().files().size() == 1);
}

void write_tree(const Shell& shell) {
  const auto write = [&](const char* name, const char* source) {
    shell.write(format("tree/{}.proto", name), format("syntax = 'proto3';\n{}", source));
  };
  write("v1/item",
        "package v1; import 'v1/tax.proto'; import 'geo.proto'; import 'google/protobuf/any.proto';\n"
        "message Item { google.protobuf.Any any = 1 [(lint.rule) = 1]; }\n"
        "message Line { Tax tax = 1; } message Stop { repeated geo.Zone zones = 1 [packed = true]; }");
  write("v1/tax", "package v1; message Tax { int32 rate = 1 }");
  write("v2/tax",
        "package v2; message Tax { int32 rate = 1; } message Note { string text = 1 [newer = 1]; }");
}

TEST_CASE("what is missing or broken is one warning, until a type needs it") {
  const Shell shell;
  write_tree(shell);
  for (const std::string schema : {"tree", "tree/v1/item.proto -s tree/v2"}) {
    const std::string decode = "pbtool decode --to json -s " + schema;
    const Ran ran = shell.run(decode + " -t Item", wire("0a 10 0a 09 'x/v2.Note' 12 03 0a 01 'a'"));
    CHECK(ran.out == "{\"any\":{\"@type\":\"x/v2.Note\",\"text\":\"a\"}}\n");
    CHECK(ran.err.rfind("warning:") == ran.err.find("warning:"));
    CHECK(shell.err(decode + " -q -t Line") == Has{"error: tree/v1/tax.proto:2:42: Expected \";\""});
    CHECK(shell.err(decode + " -q -t v1.Tax") == Has{"error: tree/v1/tax.proto:2:42"});
    CHECK(shell.err(decode + " -q -t Tax") == Has{"ambiguous"});
    CHECK(shell.err(decode + " -q -t Stop") == Has{"cannot find the import geo.proto"});
  }
  CHECK(shell.err("pbtool decode -q -s tree/v1/item.proto -t geo.Zone") ==
        Has{"may be in a file that is not loaded"});
  CHECK(shell.warning("pbtool schema show -s tree Note") == Has{"Option \"newer\" unknown"});
  CHECK(
      shell.out("pbtool schema export -q -s tree | pbtool decode -t FileDescriptorSet --select file.name") ==
      "\"v2/tax.proto\"\n");
}

TEST_CASE("generated code finds its siblings, and gets back the imports that its generator drops") {
  const Shell shell;
  shell.write("p/common/my-money.proto",
              "syntax = 'proto3'; package common; message Money { int32 cents = 39; int32 other = 92; }");
  shell.write("p/shop/order.proto", R"(syntax = "proto3"; package shop; import "common/my-money.proto";
                                       import "google/protobuf/empty.proto";
                                       message Order { common.Money total = 1; google.protobuf.Empty e = 2; })");
  shell.out("mkdir py php; protoc -Ip --python_out=py --php_out=php p/*/*.proto");
  for (const char* schema : {"py/shop/order_pb2.py", "php"}) {
    CHECK(shell.out(format("pbtool decode -s {} -t Order --to json", schema), wire("0a 03 b8 02 07")) ==
          "{\"total\":{\"cents\":7}}\n");
    shell.out(
        format("rm -rf out; pbtool schema export -s {} Order --proto-dir out; "
               "protoc -Iout -o /dev/null shop/order.proto",
               schema));
  }
}

TEST_CASE("a short name keeps the bundled type that it had before a rival came") {
  CHECK(schema().message("TensorProto").full_name == "tensorflow.TensorProto");
  CHECK(schema().message("v1.Status").full_name == "k8s.io.apimachinery.pkg.apis.meta.v1.Status");
  CHECK(schema().message("Money").full_name == "google.type.Money");
  CHECK(error_of([] { schema().message("ModelProto"); }) == Has{"sentencepiece.ModelProto"});
}

}  // namespace
}  // namespace pbtool::test
