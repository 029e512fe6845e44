#include "support/codec.h"

namespace pbtool::test {
namespace {

std::string reread_json(std::string_view type, std::string_view json) {
  Codec codec(type);
  return codec.json(codec.from_json(json));
}

std::string json_error(std::string_view json) {
  return error_of([&] { Codec("kinds3.All").from_json(json); });
}

TEST_CASE("numbers in JSON are exact") {
  CHECK(reread_json("kinds3.All",
                    R"({"fInt64": 9007199254740993, "f_uint64": "1e19", "fDouble": -0, "fFloat": "NaN"})") ==
        R"({"fDouble":-0,"fFloat":"NaN","fInt64":"9007199254740993","fUint64":"10000000000000000000"})");
  CHECK(json_error(R"({"fFloat": 1e39})") == Has{"1e39 is out of range for float"});
  CHECK(json_error(R"({"fInt32": 1.5})") == Has{"expected an integer"});
}

TEST_CASE("the options of JSON output") {
  Codec codec("kinds3.All");
  const std::string bytes = codec.from_text("mood: CALM renamed: 'x' r_int32: [1, 2] child {}");
  CHECK(codec.json(bytes) == R"({"child":{},"mood":"CALM","other name":"x","rInt32":[1,2]})");
  codec.printing = {.pretty = true, .proto_names = true, .enum_numbers = true};
  CHECK(
      codec.json(bytes) ==
      "{\n  \"child\": {},\n  \"mood\": 1,\n  \"renamed\": \"x\",\n  \"r_int32\": [\n    1,\n    2\n  ]\n}");
  codec.printing = {.emit_defaults = true};
  const std::string defaults = codec.json("");
  CHECK(defaults == Has{R"("fString":"","fBytes":"","fUint32":0,"mood":"MOOD_UNSET")"});
  CHECK(defaults == Has{R"("unpacked":[],"labels":{})"});
  CHECK(defaults != Has{"oInt32"});
}

TEST_CASE("the well-known types have their own forms") {
  const std::string json =
      R"({"any":{"@type":"x/google.protobuf.Duration","value":"1s"},"when":"1969-12-31T23:59:59.500Z","span":"-0.250s",)"
      R"("mask":"oneTwo.three,four","object":{"a":[1,null,{"b":true}]},"value":null,"big":"0","words":"","flag":false})";
  CHECK(reread_json("kinds3.Known", json) == json);
  CHECK(reread_json("kinds3.Known", R"({"any": {"count": 1, "@type": "x/kinds3.Item"}})") ==
        R"({"any":{"@type":"x/kinds3.Item","count":1}})");
}

TEST_CASE("a value without a JSON form is named by its path") {
  Codec codec("kinds3.All");
  const auto error = [&](std::string_view text) {
    return error_of([&] { codec.json(codec.from_text(text)); });
  };
  CHECK(error("known { when { nanos: -1 } }") ==
        Has{"known.when: this Timestamp has no JSON form: nanos is -1"});
  CHECK(error("known { any { type_url: 'x/no.Such' } }") == Has{"known.any: the Any holds a no.Such"});
  CHECK(error("known { object { fields { key: 'k' } } }") == Has{"known.object.fields[\"k\"]: this Value"});
  CHECK(error_of([] { Codec("kinds2.All").json(wire("ba 01 00 ba 01 01 e9")); }) ==
        Has{"byte 3: r_string[1]: the string is not valid UTF-8"});
}

TEST_CASE("errors in JSON give line, column, path and remedy") {
  CHECK(json_error("{\"children\": [{},\n {\"fStrng\": 1}]}") ==
        R"(2:3: children[1]: unknown field "fStrng" in kinds3.All | did you mean fString?)");
  CHECK(json_error(R"({"labels": {"é": 1}})") == R"(1:18: labels["é"]: expected a string, found "1")");
  CHECK(json_error(R"({"labels": {"a": "", "a": ""}})") == Has{"has the key \"a\" twice"});
  CHECK(json_error(R"({"rInt32": [1], "r_int32": [2]})") == Has{"1:17: r_int32"});
  CHECK(json_error(R"({"fBool": true,})") == Has{"no comma before a closing bracket"});
  CHECK(json_error("{'fBool': true}") == Has{"double quotes"});
  CHECK(json_error("{\n// note\n}") == Has{"JSON has no comments"});
  CHECK(json_error(R"({"fDouble": NaN})") == Has{"write it in quotes"});
  CHECK(json_error(R"({"fBytes": "a b"})") == Has{"is not base64"});
  CHECK(json_error(R"({"fString": "\ud83d"})") == Has{"half of a surrogate pair"});
  CHECK(json_error("[{}]") == Has{"jq -c"});
  CHECK(json_error("{} {}") == Has{"--framing"});
}

TEST_CASE("input that is cut anywhere is an error") {
  const std::string json =
      R"({"fString": "a\n\u00e9", "rDouble": [-1.5e+3], "known": {"any": {"count": 1, "@type": "x/kinds3.Item"}}})";
  CHECK(json_error(json) == "no error");
  for (size_t size = 0; size < json.size(); ++size) CHECK(json_error(json.substr(0, size)) != "no error");
}

TEST_CASE("--ignore-unknown skips keys and enum names") {
  Codec codec("kinds3.All");
  codec.parsing.ignore_unknown = true;
  CHECK(codec.json(
            codec.from_json(R"({"x": [{"y": null}], "moods": ["CALM", "NEW"], "byId": {"1": "NEW"}})")) ==
        R"({"moods":["CALM"]})");
}

TEST_CASE("each capital in a FieldMask starts a word") {
  CHECK(Codec("google.protobuf.FieldMask").from_json(R"("aBC")") == wire("0a 05 'a_b_c'"));
}

TEST_CASE("what other parsers would read otherwise is refused") {
  Codec all("kinds3.All");
  const auto refusal = [&](std::string_view json) { return error_of([&] { all.from_json(json); }); };
  CHECK(refusal(R"({"rInt32": [1], "rInt32": null})") == Has{"given twice"});
  CHECK(refusal(R"({"fInt32": 1, "f_int32": null})") == Has{"given twice"});
  CHECK(refusal(R"({"known": {"mask": "a, b"}})") == Has{"has a space"});
  CHECK(refusal(R"({"known": {"any": {"@type": "a/google.protobuf.Value"}}})") == Has{"no \"value\""});
}

}  // namespace
}  // namespace pbtool::test
