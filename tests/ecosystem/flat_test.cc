// Examples in the flat shape, as JSON and as CSV, in both directions.
#include <bit>

#include "base/format.h"
#include "support/random.h"
#include "support/shell.h"
#include "wire/writer.h"

namespace pbtool::test {
namespace {

// What the rows, in JSON or CSV, look like once they have been Examples.
std::string through_examples(const std::string& from, std::string_view rows,
                             const std::string& options = "") {
  return Shell().out(format("pbtool encode --flat --from {} {} -o a.tfrecord && "
                            "pbtool decode a.tfrecord --flat --to json",
                            from, options),
                     rows);
}

std::string refusal_of(const std::string& from, std::string_view rows) {
  return Shell().err(format("pbtool encode --flat --from {} -o a.tfrecord", from), rows);
}

TEST_CASE("an Example is printed flat, with each kind told apart") {
  const Shell shell;
  shell.out("pbtool encode -t Example -o a.tfrecord", R"(features {
    feature { key: "x" value { float_list { value: [1, 0.5, nan, -inf] } } }
    feature { key: "id" value { int64_list { value: 9007199254740993 } } }
    feature { key: "image/raw" value { bytes_list { value: ["\377\0", "cat"] } } }
    feature { key: "none" value { int64_list {} } } })");
  CHECK(shell.out("pbtool decode a.tfrecord --flat --to json") ==
        R"({"id":[9007199254740993],"image/raw":[{"base64":"/wA="},"cat"],"none":[],)"
        R"("x":[1.0,0.5,{"float":"NaN"},{"float":"-Infinity"}]})"
        "\n");
  CHECK(shell.out("pbtool decode a.tfrecord --flat --to json --select id") == "9007199254740993\n");
  CHECK(shell.out(R"(pbtool decode a.tfrecord --flat --to bytes --select '["image/raw"][1]')") == "cat");
  CHECK(shell.out("pbtool decode a.tfrecord --flat --to csv | cut -d, -f1 ") == "id\n9007199254740993\n");
}

TEST_CASE("the first rows decide each column's kind") {
  CHECK(through_examples("json", R"([{"a":1,"b":1,"c":"1"},{"a":2,"b":2.5,"c":null,"d":[]}])") ==
        "{\"a\":[1],\"b\":[1.0],\"c\":[\"1\"]}\n{\"a\":[2],\"b\":[2.5],\"d\":[]}\n");
  CHECK(through_examples("csv", "zip,n,list\n01234,1,\"[1,2]\"\n10115,,3\n") ==
        "{\"list\":[1,2],\"n\":[1],\"zip\":[\"01234\"]}\n{\"list\":[3],\"zip\":[\"10115\"]}\n");
  CHECK(through_examples("csv", "a,b\n1,2\n", "--column a=float --column b=bytes") ==
        "{\"a\":[1.0],\"b\":[\"2\"]}\n");
}

TEST_CASE("a value that its column's kind would change is refused") {
  CHECK(refusal_of("csv", "a\n" + repeated("1\n", 1000) + "1.5\n") == Has{"--column 'a=float'"});
  CHECK(refusal_of("csv", "id\n0.5\n16777217\n") == Has{"--column"});
  CHECK(refusal_of("csv", "id\n9223372036854775808\n") == Has{"--column"});
  CHECK(refusal_of("csv", "price;n\n1,5;1\n2,25;2\n") == Has{"comma"});
  CHECK(refusal_of("json", R"({"a":{"b":1}})") == Has{"a feature is a value or a list"});
}

TEST_CASE("CSV gives the same records however a spreadsheet has saved it") {
  const std::string records = "{\"n\":[1],\"name\":[\"a b\"]}\n{\"n\":[2],\"name\":[\"say \\\"x\\\"\"]}\n";
  for (const char* rows : {"name,n\na b,1\n\"say \"\"x\"\"\",2", "name\tn\na b\t1\n\"say \"\"x\"\"\"\t2\n",
                           "\xEF\xBB\xBFname;n\r\n\"a b\";\"1\"\r\n;\r\n\r\n\"say \"\"x\"\"\";2\r\n",
                           "sep=;\rname;n;\ra b;1;\r\"say \"\"x\"\"\";2;\r"})
    CHECK_MESSAGE(through_examples("csv", rows) == records, rows);
  CHECK(refusal_of("csv", "a,b\n1,2\n1,2,3\n") == Has{"<stdin>:3"});
  CHECK(refusal_of("csv", "a,b\n1,\"2\n3,4\n") == Has{"quote"});
  CHECK(refusal_of("csv", "a,a\n1,2\n") == Has{"\"a\""});
}

TEST_CASE("a feature that comes after the columns are settled is a warning") {
  const Shell shell;
  shell.out("pbtool encode --flat --from json -o a.tfrecord",
            repeated("{\"a\":1}\n", 1000) + R"({"a":2,"late":1})");
  CHECK(shell.warning("pbtool decode a.tfrecord --flat --to csv") == Has{"late"});
}

TEST_CASE("a TFRecord gets its type from what it holds") {
  const Shell shell;
  const std::string sequence = R"({"context":{"id":[1]},"lists":{"x":[[0.5],[],[1.0,2.0]]}})"
                               "\n";
  shell.out("pbtool encode --flat --from json -o sequences.tfrecord", sequence);
  CHECK(shell.run("pbtool decode sequences.tfrecord --flat --to json").out == sequence);
  shell.out("pbtool encode --flat --from json --framing tfrecord -o part-0", R"({"a":1})");
  const Ran unnamed = shell.run("pbtool decode part-0 --select @type");
  CHECK(unnamed.out == "\"tensorflow.Example\"\n");
  CHECK(unnamed.err == Has{"note: "});
}

std::string delimited(uint32_t number, std::string_view payload) {
  Buffer out;
  append_bytes_field(out, number, payload);
  return std::string(out.view());
}

// Its lists are never empty, since the flat shape does not keep the kind of an empty one.
std::string random_example(Random& random) {
  Buffer integers;
  Buffer floats;
  std::string texts;
  for (size_t count = random.below(3); count < 3; ++count) {
    append_varint(integers, random.number());
    const auto bits = static_cast<uint32_t>(random.one_in(4) ? random.bits() << 23 : random.bits());
    if (!std::isnan(std::bit_cast<float>(bits)) || floats.empty())
      append_scalar(floats, WireType::kFixed32, std::isnan(std::bit_cast<float>(bits)) ? 0x7fc00000 : bits);
    constexpr const char* kTraps[] = {"", " ", "12", "[1]", "=1+1", "'=x", "null", "nan", R"({"base64":""})"};
    texts += delimited(1, random.one_in(3)   ? kTraps[random.below(std::size(kTraps))]
                          : random.one_in(3) ? random.bytes(6)
                                             : random.text());
  }
  const std::pair<const char*, std::string> features[] = {{"a, \"b\"", delimited(1, texts)},
                                                          {"id", delimited(3, delimited(1, integers.view()))},
                                                          {"x/y", delimited(2, delimited(1, floats.view()))}};
  std::string entries;
  for (const auto& [name, feature] : features) {
    if (!random.one_in(4)) entries += delimited(1, delimited(1, name) + delimited(2, feature));
  }
  return delimited(1, delimited(1, entries)).substr(1);
}

TEST_CASE("random Examples come back from JSON, YAML and CSV byte for byte") {
  Random random(18);
  std::string records;
  for (int count = 0; count < 300; ++count) records += random_example(random);
  const Shell shell;
  shell.write("records", records);
  for (const char* form : {"json", "yaml", "csv"}) {
    shell.out(
        format("pbtool decode -t Example --framing varint records --flat --to {0} | "
               "pbtool encode --flat --from {0} --framing varint | cmp - records >&2",
               form));
  }
}

}  // namespace
}  // namespace pbtool::test
