// Loading .proto files and descriptor sets, and printing them again.
#include <google/protobuf/stubs/common.h>

#include "support/shell.h"

namespace pbtool::test {
namespace {

void write_shop(const Shell& shell) {
  shell.write("protos/shop/order.proto", R"(syntax = "proto3"; package shop; import "shop/item.proto";
                                            message Order { Item item = 1; })");
  shell.write("protos/shop/item.proto", R"(syntax = "proto3"; package shop; message Item { int32 id = 1; })");
}

const std::string kOrder = wire("0a 02 08 07");
const std::string kOrderJson = "{\"item\":{\"id\":7}}\n";

TEST_CASE("a schema is found however it is named") {
  const Shell shell;
  write_shop(shell);
  shell.out("protoc -Iprotos --include_imports -o set.pb shop/order.proto; gzip -k set.pb");
  for (const std::string command :
       {"pbtool decode -s protos/shop/order.proto", "cd protos/shop; pbtool decode -s order.proto",
        "pbtool decode -s protos", "pbtool decode -s .", "pbtool decode -I protos --proto shop/order.proto",
        "pbtool decode -Inowhere:protos -q -s shop/order.proto",
        "pbtool decode -s protos/shop/item.proto -s protos/shop/order.proto",
        "pbtool decode --descriptor_set_in=set.pb", "pbtool decode -s set.pb.gz",
        "pbtool decode -s <(cat set.pb)", "pbtool decode -s set.pb -s protos",
        "PBTOOL_SCHEMA=$SCHEMAS/kinds2.proto:protos pbtool decode"}) {
    CHECK(shell.out(command + " -t Order --to json", kOrder) == kOrderJson);
  }
}

TEST_CASE("source as editors save it") {
  const Shell shell;
  shell.write("é/A.PROTO", "\xEF\xBB\xBF// no syntax line\r\nmessage A {\r\n  optional int32 a = 1;\r\n}");
  CHECK(shell.out("pbtool decode -s é -t A", wire("08 01")) == "a: 1\n");
}

TEST_CASE("a broken schema has file, line and column") {
  const Shell shell;
  const auto error = [&](std::string_view source) {
    shell.write("a.proto", source);
    return shell.err("pbtool decode -s a.proto -t A");
  };
  CHECK(error("syntax = \"proto3\";\nmessage A {\n  int32 a = 1\n}") == Has{"a.proto:4:1: Expected \";\""});
  CHECK(error("message A {\n  optional B b = 1;\n}") == Has{"a.proto:2:12: \"B\" is not defined"});
  CHECK(error("syntax = “proto3”;") == Has{"a.proto:1:10: a typographic quote"});
  CHECK(error("syntax = \"proto3\";\nmessage A { int32 a = 1; int32 b = 1; }") ==
        Has{"a.proto:2:36: Field number 1"});
  shell.write("b.proto", "import \"a.proto\"; message B {}");
  CHECK(error("import \"b.proto\"; message A { optional B b = 1; }") ==
        Has{"error: b.proto:1:1: the imports form a cycle"});
  CHECK(shell.err("pbtool decode -s nothing.proto -t A") == Has{"nothing.proto: cannot open"});
}

TEST_CASE("a missing import is an error only if a type comes from it") {
  const Shell shell;
  shell.write("a.proto",
              "syntax = \"proto3\";\nimport \"validate/validate.proto\";\n"
              "message A { int32 a = 1 [(validate.rules).int32 = { gt: 0 }, json_name = \"b\"]; }");
  const Ran ran = shell.run("pbtool decode -s a.proto -t A --to json", wire("08 01"));
  CHECK(ran.status == 0);
  CHECK(ran.out == "{\"b\":1}\n");
  CHECK(ran.err == Has{"warning: a.proto:2:1: cannot find the import validate/validate.proto"});
  shell.write("a.proto", "syntax = \"proto3\";\nimport \"x/tags.proto\";\nmessage A { x.Tag a = 1; }");
  CHECK(shell.err("pbtool decode -s a.proto -t A") ==
        Has{"error: a.proto:2:1: cannot find the import x/tags.proto (and A.a needs the type x.Tag)"});

  write_shop(shell);
  shell.out("protoc -Iprotos -o partial.pb shop/order.proto");
  CHECK(shell.err("pbtool decode -s partial.pb -t Order") == Has{"shop/order.proto imports shop/item.proto"});
}

TEST_CASE("a missing import that could have held a nearer type is not called harmless") {
  const Shell shell;
  shell.write("old.proto", "syntax = 'proto3'; package acme; message Money {}");
  shell.write("a.proto",
              "syntax = 'proto3'; package acme.v2; import 'old.proto'; import 'new.proto'; message A { Money "
              "m = 1; }");
  CHECK(shell.run("pbtool decode -s a.proto -t A").err == Has{"acme.Money is wrongly used in its place"});
}

TEST_CASE("the root that the package implies comes before the file's own folder") {
  const Shell shell;
  shell.write("r/api/v1/a.proto",
              "syntax = 'proto3'; package api.v1; import 'common.proto'; message A { C c = 1; }");
  shell.write("r/api/v1/common.proto", "syntax = 'proto3';");
  shell.write("r/common.proto", "syntax = 'proto3'; message C {}");
  CHECK(shell.out("pbtool decode -s r/api/v1/a.proto -t A", wire("0a 00")) == "c {\n}\n");
}

TEST_CASE("a folder of nothing but broken files is an error") {
  const Shell shell;
  shell.write("all/a.proto", "message {");
  shell.write("all/b.proto", "enum {");
  CHECK(shell.err("pbtool schema list -s all") == Has{"error: all/a.proto:1:9"});
}

TEST_CASE("export keeps each set's own imports, and option names that still resolve") {
  const Shell shell;
  shell.write("a/common.proto", "syntax = 'proto3'; package a;");
  shell.write("b/common.proto",
              R"(syntax = "proto3"; package check; import "google/protobuf/descriptor.proto";
                                   extend google.protobuf.FieldOptions { bool on = 50000; } message C {})");
  shell.write("b/google/protobuf/mine.proto", R"(syntax = "proto3"; package b.check; import "common.proto";
                                                 message M { .check.C c = 1 [(.check.on) = true]; })");
  shell.out(
      R"(protoc -Ia -o a.set common.proto; protoc -Ib --include_imports -o b.set google/protobuf/mine.proto
               pbtool schema export -s a.set -s b.set M --proto-dir out
               protoc -Iout --include_imports -o again.set google/protobuf/mine.proto; cmp b.set again.set)");
}

TEST_CASE("imports fall back to the bundled files, and loaded types shadow bundled ones everywhere") {
  const Shell shell;
  shell.write("a.proto", R"(syntax = "proto3"; import "xla/tsl/protobuf/histogram.proto";
                            message A { tensorflow.HistogramProto h = 1; })");
  CHECK(shell.out("echo 'h { num: 1 }' | pbtool convert -s a.proto -t A --to json") ==
        "{\"h\":{\"num\":1}}\n");
  shell.write("old.proto",
              R"(syntax = "proto3"; package tensorflow; message VersionDef { int32 mine = 1; })");
  CHECK(shell.out("pbtool decode -s old.proto -t GraphDef --to json", wire("22 02 08 01")) ==
        "{\"versions\":{\"mine\":1}}\n");
}

TEST_CASE("in a folder, a broken file or a clash matters only to the types in it") {
  const Shell shell;
  write_shop(shell);
  shell.write("protos/broken.proto", "message {");
  shell.write("protos/v1/a.proto", "message Twin { optional int32 a = 1; }");
  shell.write("protos/v2/a.proto", "message Twin { optional string a = 1; }");
  const Ran ran = shell.run("pbtool decode -s protos -t Order --to json", kOrder);
  CHECK(ran.out == kOrderJson);
  CHECK(ran.err == Has{"warning: protos/broken.proto:1:9"});
  CHECK(shell.warning("pbtool schema list -s protos") == Has{"protos/broken.proto:1:9"});
  CHECK(shell.err("pbtool decode -s protos -t Twin") ==
        Has{"declared differently in protos/v1/a.proto and in protos/v2/a.proto"});
}

TEST_CASE("a text file's header names its schema and type") {
  const Shell shell;
  write_shop(shell);
  shell.write("protos/data/a.txtpb",
              "# proto-file: shop/order.proto\n# proto-message: Order\nitem { id: 7 }");
  CHECK(shell.out("pbtool encode protos/data/a.txtpb") == kOrder);
  CHECK(shell.out("pbtool encode -I protos < protos/data/a.txtpb") == kOrder);
  CHECK(shell.out("PBTOOL_SCHEMA=$SCHEMAS/kinds2.proto pbtool encode protos/data/a.txtpb") == kOrder);
  CHECK(shell.out("pbtool convert --to json", "# proto-message: HistogramProto\nnum: 2") == "{\"num\":2}\n");
}

TEST_CASE("a descriptor set that makes no sense is refused") {
  const Shell shell;
  for (const std::string field : {"number: 0 type: TYPE_INT32", "number: 1", "number: 1 type: TYPE_MESSAGE",
                                  "number: 1 type: TYPE_INT32 oneof_index: 3",
                                  "number: 1 type: TYPE_INT32 } options { map_entry: true"}) {
    shell.out("pbtool encode -t FileDescriptorSet -o set.pb",
              "file { name: 'a.proto' message_type { name: 'A' field { name: 'a' " + field +
                  " } } message_type { name: 'B' field { name: 'b' number: 1 label: LABEL_REPEATED "
                  "type_name: '.A' } } }");
    CHECK(shell.err("pbtool decode -s set.pb -t B") == Has{"set.pb: invalid schema: A"});
  }
  CHECK(shell.err("head -c 30 set.pb > cut.pb; pbtool schema list -s cut.pb") ==
        Has{"not a whole descriptor set"});
}

TEST_CASE("exported source compiles back to the same descriptors") {
  std::string files = "kinds2.proto kinds3.proto options.proto";
  if (GOOGLE_PROTOBUF_VERSION >= 5027000) files += " edition2023.proto";
  Shell().out("files='" + files + R"('
    protoc -I$SCHEMAS --include_imports -o original.pb $files
    for from in original.pb $SCHEMAS; do
      rm -rf out
      pbtool schema export -s $from --proto-dir out
      protoc -Iout --include_imports -o again.pb $files
      diff <(pbtool decode -t FileDescriptorSet original.pb) <(pbtool decode -t FileDescriptorSet again.pb) >&2
    done)");
}

TEST_CASE("the bundled schemas survive export as source and as a set") {
  Shell().out(R"(
    pbtool schema export -o all.pb --proto-dir out
    files=$(cd out; find . -name '*.proto' | cut -c3-)
    protoc -Iout -o from_source.pb $files 2>/dev/null
    protoc --descriptor_set_in=all.pb -o from_set.pb $files 2>/dev/null
    cmp from_source.pb from_set.pb)");
}

TEST_CASE("editions source is printed with its features and words") {
  const Shell shell;
  const std::string shown = shell.out("pbtool schema show -s $SCHEMAS edition2023.proto edition2024.Outer");
  CHECK(shown ==
        Has{"edition = \"2023\";\n\npackage edition2023;\n\noption features.field_presence = IMPLICIT;"});
  CHECK(shown == Has{"string unchecked = 8 [features.utf8_validation = NONE, debug_redact = true];"});
  CHECK(shown == Has{"reserved old, older;"});
  CHECK(shown == Has{"export message Outer {\n  Level level = 1 [(options.unit) = \"m\"];"});
}

TEST_CASE("export writes nothing outside its folder") {
  const Shell shell;
  shell.out("pbtool encode -t FileDescriptorSet -o set.pb", "file { name: 'a/../../up.proto' }");
  CHECK(shell.err("pbtool schema export -s set.pb --proto-dir out") == Has{"would lie outside out"});
  CHECK(shell.out("ls") == "set.pb\n");
}

TEST_CASE("schema list filters by part of a name or by glob") {
  const Shell shell;
  CHECK(shell.out("pbtool schema list histogramproto") == "tensorflow.HistogramProto\n");
  CHECK(shell.out("pbtool schema list 'k8s.*.core.v1.Pod'") == "k8s.io.api.core.v1.Pod\n");
  CHECK(shell.out("pbtool schema list -s $SCHEMAS/kinds3.proto") ==
        "kinds3.All\nkinds3.Item\nkinds3.Known\n");
}

TEST_CASE("a header's imports add to what -s loads") {
  const Shell shell;
  shell.write("base.proto", "syntax = 'proto2'; message M { extensions 1 to 9; }");
  shell.write("more.proto", "syntax = 'proto2'; import 'base.proto'; extend M { optional int32 more = 1; }");
  shell.write("a.txtpb", "# proto-message: M\n# proto-import: more.proto\n[more]: 1\n");
  CHECK(shell.out("pbtool encode -s base.proto a.txtpb") == wire("08 01"));
}

TEST_CASE("proto2 fields with one JSON name keep their declared names") {
  const Shell shell;
  shell.write("a.proto", "syntax = 'proto2'; message M { optional int32 a_b = 1; optional int32 aB = 2; }");
  CHECK(shell.out("pbtool decode -s a.proto -t M --to json | pbtool convert -s a.proto -t M --to json",
                  wire("08 01 10 02")) == "{\"a_b\":1,\"aB\":2}\n");
}

}  // namespace
}  // namespace pbtool::test
