// diff with a schema for each side.
#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

// The report on two texts, each with the body of its own message M.
std::string across(std::string_view left_fields, std::string_view left, std::string_view right_fields,
                   std::string_view right, const std::string& options = "") {
  const Shell shell;
  shell.write("a.proto", format("syntax = 'proto3'; package v1; message M {{ {} }}", left_fields));
  shell.write("b.proto", format("syntax = 'proto3'; package v2; message M {{ {} }}", right_fields));
  shell.write("a.txtpb", left);
  shell.write("b.txtpb", right);
  const Ran ran =
      shell.run("pbtool diff --left-schema a.proto --right-schema b.proto -t M a.txtpb b.txtpb " + options);
  CHECK(ran.status == (ran.out.empty() ? 0 : 1));
  return ran.out.substr(0, ran.out.rfind('\n', ran.out.size() - 2) + 1) + ran.err;
}

TEST_CASE("fields are paired by name, at any depth") {
  const char* left = "int32 a = 1; repeated M list = 2; map<string, M> by = 3; string old = 4;";
  const char* right = "sint64 a = 3; repeated M list = 1; map<string, M> by = 2; string fresh = 4;";
  const char* text = "a: -1 list { a: 2 } by { key: 'k' value { a: 3 } }";
  CHECK(across(left, text, right, text).empty());
  CHECK(across(left, "by { key: 'k' value { a: 3 } }", right, "by { key: 'k' value { a: 4 } }") ==
        "~ by[\"k\"].a: 3 -> 4\n");
  CHECK(across(left, "old: 'x'", right, "fresh: 'x'") == "- old: \"x\"\n+ fresh: \"x\"\n");
  CHECK(across(left, "old: 'x'", right, "fresh: 'x'", "--ignore old --ignore fresh").empty());
  CHECK(across("", "1: 5", "int32 a = 1;", "a: 5") == "+ a: 5\n- 1: 5\n");
  CHECK(across("enum E { Z = 0; A = 1; } E e = 1;", "e: A", "int32 e = 1;", "e: 1") == "- e: A\n+ e: 1\n");
}

TEST_CASE("a schema for only one side is named as the reason why the other lacks the type") {
  CHECK(
      Shell().err(
          "touch a.binpb; pbtool diff --left-schema $SCHEMAS/kinds3.proto -t kinds3.Item a.binpb a.binpb") ==
      Has{"give both --left-schema and --right-schema"});
}

TEST_CASE("enum values are paired by name, the zero too") {
  const char* left = "enum E { NEW = 0; PAID = 1; } E e = 1;";
  const char* right = "enum E { UNSET = 0; NEW = 1; PAID = 2; } E e = 1;";
  CHECK(across(left, "e: PAID", right, "e: PAID").empty());
  CHECK(across(left, "", right, "e: NEW").empty());
  CHECK(across(left, "", right, "") == "~ e: NEW -> UNSET\n");
  CHECK(across(left, "e: 2", right, "e: PAID") == "~ e: 2 -> PAID\n");
}

TEST_CASE("a field that has changed its type is compared by value where that means something") {
  CHECK(across("int64 a = 1;", "a: 5", "uint64 a = 1;", "a: 5").empty());
  CHECK(across("int64 a = 1;", "a: -1", "uint64 a = 1;", "a: 18446744073709551615") == Has{"~ a: "});
  CHECK(across("float a = 1;", "a: 0.5", "repeated double a = 1;", "a: 0.5").empty());
  CHECK(across("string a = 1;", "a: 'x'", "bytes a = 1;", "a: 'x'").empty());
  CHECK(across("optional int32 a = 1;", "a: 5", "optional string a = 1;", "a: '5'") ==
        "- a: 5\n+ a: \"5\"\n");
}

}  // namespace
}  // namespace pbtool::test
