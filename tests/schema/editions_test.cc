// Editions, from source and from descriptor sets, and the lookup of types by name.
#include "schema/names.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

TEST_CASE("features decide presence, packing, encoding and checks") {
  Codec codec("edition2023.Sample");
  CHECK(codec.from_text("implicit: 0 explicit: 0 expanded: [1, 2] packed: [1, 2]") ==
        wire("10 00 18 01 18 02 22 02 01 02"));
  CHECK(codec.from_json(R"({"part": {"size": 1}, "other": {}})") == wire("2b 08 01 2c 33 34"));
  CHECK(codec.text(wire("2b 2c 33 34")) == "Part { } other { }");
  CHECK(codec.text(wire("42 01 ff 48 05 50 05")) == R"(unchecked: "\377" open: 5 10: 5)");
  CHECK(error_of([&] { codec.text(wire("3a 01 ff")); }) == Has{"UTF-8"});
  CHECK(codec.type.reserved_names == std::vector<std::string>{"old", "older"});
  CHECK(Codec("edition2023.Strict").type.has_required);
}

TEST_CASE("edition 2024's words are keywords only where they declare") {
  CHECK(Codec("edition2024.Outer").from_text("level: LEVEL_LOW export: 1 local: 2") ==
        wire("08 00 10 01 18 02"));
}

TEST_CASE("an exported set keeps its features") {
  CHECK(
      Shell().out("pbtool schema export -s $SCHEMAS/edition2023.proto -o set.binpb\n"
                  "echo 'implicit: 0 part {} expanded: 1' | pbtool encode -s set.binpb -t Sample --to hex") ==
      "18012b2c\n");
}

TEST_CASE("a proto3 file can use an editions enum, from source or from a set") {
  const Shell shell;
  shell.write("user.proto", R"(syntax = "proto3"; import "edition2023.proto";
                               message User { edition2023.Open open = 1; optional int32 age = 2; })");
  shell.out("pbtool schema export -s $SCHEMAS/edition2023.proto -o set.binpb");
  for (const std::string schemas : {"-I $SCHEMAS", "-s set.binpb"}) {
    CHECK(shell.out("pbtool decode -s user.proto -t User " + schemas, wire("08 05 10 00")) ==
          "open: 5\nage: 0\n");
  }
}

TEST_CASE("faults in editions source have their place") {
  const Shell shell;
  const auto error = [&](std::string_view source) {
    shell.write("a.proto", source);
    return shell.err("pbtool schema list -s a.proto");
  };
  CHECK(error("edition = \"2031\";") == Has{"a.proto:1:1: pbtool does not know the edition \"2031\""});
  CHECK(error("edition = \"2023\";\nmessage A {\n\tint32 a = 1 [features.field_presense = IMPLICIT];\n}") ==
        Has{"a.proto:3:15: unknown feature field_presense\n  hint: did you mean field_presence?"});
  CHECK(error("edition = \"2023\";\noption features.enum_type = SHUT;") ==
        Has{"a.proto:2:8: \"SHUT\" is not a value"});
  CHECK(error("edition = \"2023\";\nmessage A { optional int32 a = 1; }") ==
        Has{"a.proto:2:13: editions have no label"});
  CHECK(error("edition = \"2023\";\nexport message A {}") == Has{"a.proto:2:1: `export` needs edition 2024"});
  CHECK(error("syntax = \"proto3\";\noption features.enum_type = OPEN;") ==
        Has{"only for files that declare an edition"});
}

TEST_CASE("the rules of proto3 and editions are the same with every libprotobuf") {
  const Shell shell;
  const auto outcome = [&](const std::string& source) {
    shell.write("a.proto", source);
    return shell.run("pbtool schema list -s a.proto").err;
  };
  const std::string proto3 = "syntax = 'proto3';\n";
  const std::string editions = "edition = '2023';\n";
  CHECK(outcome(proto3 + "message A { int32 foobar = 1; int32 foo_bar = 2; }") == std::string());
  CHECK(outcome(proto3 + "message A { int32 fooBar = 1; int32 foo_bar = 2; }") ==
        Has{"a.proto:2:37: fooBar and foo_bar"});
  CHECK(outcome(proto3 + "message A { required int32 a = 1; }") == Has{"required"});
  CHECK(outcome(proto3 + "message A { int32 a = 1 [default = 1]; }") == Has{"no default values"});
  CHECK(outcome(proto3 + "message A { extensions 5; }") == Has{"no extension ranges"});
  CHECK(outcome(proto3 + "enum E { ONE = 1; }") == Has{"a.proto:2:10: the first value"});
  CHECK(outcome(editions + "option features.enum_type = CLOSED; enum E { ONE = 1; } message A {}") ==
        std::string());
  CHECK(outcome(editions + "message A { repeated int32 a = 1 [packed = false]; }") ==
        Has{"in place of `packed`"});
  CHECK(outcome(editions + "message A { option features.field_presence = IMPLICIT; }") ==
        Has{"on a field or a file"});
  CHECK(outcome(editions + "message A { int32 a = 1 [features.message_encoding = DELIMITED]; }") ==
        Has{"only a message"});
}

TEST_CASE("a type is found by a unique suffix, and loaded ones come first") {
  CHECK(schema().message("HistogramProto").full_name == "tensorflow.HistogramProto");
  CHECK(schema().message(".kinds2.Route.Stop").full_name == "kinds2.Route.Stop");
  CHECK(schema().message("Sample").full_name == "edition2023.Sample");
  CHECK(error_of([] { schema().message("All"); }) ==
        Has{"ambiguous | give more of one of these:\n  kinds2.All\n  kinds3.All"});
  CHECK(error_of([] { schema().message("HistogramPorto"); }) ==
        Has{"did you mean tensorflow.HistogramProto?"});
  CHECK(error_of([] { schema().message("tf.GraphDef"); }) == Has{"tensorflow.GraphDef"});
  CHECK(error_of([] { schema().message("HistogramProt"); }) == Has{"tensorflow.HistogramProto"});
  CHECK(error_of([] { schema().message("Mood"); }) == Has{"is an enum"});
}

TEST_CASE("every bundled type has its tables") {
  const Schema bundled;
  const std::vector<std::string> names = bundled.names().message_names();
  CHECK(names.size() > 1370);
  for (const std::string& name : names) CHECK(bundled.message(name).full_name == name);
}

TEST_CASE("a map's features reach its keys and values, and features may be written as any message") {
  const Shell shell;
  shell.write(
      "a.proto",
      R"(edition = "2023"; option features = { [pb.cpp] < legacy_closed_enum: true > utf8_validation: 3 };
                            message M { map<string, string> loose = 1; map<string, string> checked = 2 [features.utf8_validation = VERIFY]; })");
  CHECK(shell.out("pbtool decode -s a.proto -t M", wire("0a 03 0a 01 ff")) == Has{"\\377"});
  CHECK(shell.err("pbtool decode -s a.proto -t M", wire("12 03 0a 01 ff")) == Has{"UTF-8"});
  CHECK(shell.err("pbtool decode -s a.proto -t M", wire("12 03 12 01 ff")) == Has{"UTF-8"});
}

}  // namespace
}  // namespace pbtool::test
