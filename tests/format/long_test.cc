// What only long messages reach. Above all, several threads give what one does: bytes, warnings and errors.
#include "base/format.h"
#include "oracle/oracle.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

// Random messages in one long list.
std::string long_message(const std::string& type) {
  Random random(1);
  Codec codec(type);
  std::string children;
  for (int i = 0; i < 40; ++i)
    children += format("children {{ {} }}\n",
                       codec.print(kTextFormat, deterministic_bytes(*random_message(type, random))));
  const std::string some = codec.from_text(children);
  std::string bytes;
  while (bytes.size() < 1'200'000) bytes += some;
  return bytes;
}

// The result or the error, and the warnings.
std::string outcome(Codec& codec, size_t threads, const std::function<std::string()>& action) {
  codec.parsing.threads = codec.printing.threads = threads;
  std::string result;
  const std::string error = error_of([&] { result = action(); });
  return format("{} bytes, hash {}; {}; {}", result.size(), std::hash<std::string>()(result), error,
                codec.warnings);
}

std::string same_printing(Codec& codec, const Format& to, const std::string& bytes) {
  const auto print = [&] { return codec.print(to, bytes); };
  std::string alone = outcome(codec, 1, print);
  CHECK(outcome(codec, 3, print) == alone);
  return alone;
}

std::string same_parsing(Codec& codec, const Format& from, const std::string& text) {
  const auto parse = [&] { return codec.parse(from, text); };
  std::string alone = outcome(codec, 1, parse);
  CHECK(outcome(codec, 3, parse) == alone);
  return alone;
}

TEST_CASE("a long list of messages, at the top or further in") {
  Codec codec("kinds3.All");
  const std::string list = long_message("kinds3.All");
  for (const std::string& bytes : {list, codec.from_text(format("f_int32: 1 child {{ {} }} o_int32: 2",
                                                                codec.print(kTextFormat, list)))}) {
    for (const bool pretty : {false, true}) {
      codec.printing.pretty = pretty;
      const Format& form = pretty && bytes == list ? kTextFormat : kJsonFormat;
      CHECK(same_printing(codec, form, bytes) == Has{"no error"});
      CHECK(same_parsing(codec, form, codec.print(form, bytes)) == Has{"no error"});
    }
  }
}

TEST_CASE("long lists as YAML, where a string may look like the start of an element") {
  Codec codec("kinds3.All");
  CHECK(same_printing(codec, kYamlFormat, long_message("kinds3.All")) == Has{"no error"});
  const std::string strings = repeated(R"(r_string: "a,1,[[[,{},true,\"b\",12")", 50'000);
  CHECK(same_printing(codec, kYamlFormat, codec.from_text(strings + repeated(" r_int32: 123456", 200'000))) ==
        Has{"no error"});
}

TEST_CASE("a large map, in order or not") {
  Codec codec("kinds3.All");
  std::string entries;
  for (int key = 0; key < 12'000; ++key)
    entries += format("labels {{ key: 'k{}' value: '{}' }}\n", key, std::string(90, 'v'));
  const std::string sorted = codec.from_text(entries);
  for (const std::string& bytes : {sorted, sorted + codec.from_text("labels { key: 'k5' value: 'again' }")}) {
    CHECK(same_printing(codec, kJsonFormat, bytes) == Has{"no error"});
    CHECK(same_printing(codec, kTextFormat, bytes) == Has{"no error"});
  }
  CHECK(same_printing(codec, kJsonFormat, replaced(sorted, {{"k9999", "k999\xff"}})) ==
        Has{"not valid UTF-8"});
}

TEST_CASE("a long list in Kubernetes' shape") {
  const Shell shell;
  std::string items;
  for (int index = 0; index < 3000; ++index)
    items += format(
        R"({}{{"metadata":{{"name":"n{}","labels":{{"a":"{}"}}}},"spec":{{"volumes":[{{"emptyDir":{{}}}}]}}}})",
        index == 0 ? "" : ",", index, std::string(500, 'v'));
  const std::string list = R"({"kind":"PodList","apiVersion":"v1","items":[)" + items + "]}";
  shell.write("list.json", list);
  shell.write("slip.json", replaced(list, {{R"("name":"n2900")", R"("nam":"n2900")"}}));
  shell.out("pbtool encode -j1 list.json -o list; pbtool encode -j3 list.json | cmp - list");
  shell.out(
      "pbtool decode -j1 list --to json -o one.json; pbtool decode -j3 list --to json | cmp - one.json");
  CHECK(shell.err("pbtool encode -j3 slip.json") == Has{"items[2900].metadata: unknown field \"nam\""});
}

TEST_CASE("long lists of scalars, one after another") {
  Random random(2);
  std::string text;
  for (const char* name : {"r_int32", "r_double", "unpacked"}) {
    for (int i = 0; i < 250'000; ++i) text += format("{}: {}\n", name, random.bits() >> 33);
  }
  for (int i = 0; i < 60'000; ++i) text += "r_string: 'a\",\"b\\nr_string: '\n";
  Codec codec("kinds3.All");
  const std::string bytes = codec.from_text(text);
  for (const Format* form : {&kTextFormat, &kJsonFormat}) {
    CHECK(same_printing(codec, *form, bytes) == Has{"no error"});
    CHECK(same_parsing(codec, *form, codec.print(*form, bytes)) == Has{"no error"});
  }
}

TEST_CASE("a long map is parsed alike on several threads, in order or not, and with a key twice") {
  Codec codec("kinds3.All");
  const auto entries = [](const char* pattern, int from, int to) {
    std::string text;
    for (int key = from; key < to; ++key) text += replaced(pattern, {{"KEY", std::to_string(100'000 + key)}});
    return text;
  };
  constexpr const char* kMember = R"("KEY":{"child":{},"fString":"a string, of some length"},)";
  constexpr const char* kField = "nodes {\n  key: KEY value { f_string: 'some length' }\n}\n";
  // The second half starts after the first, before it, or with its last key.
  for (const int second : {16'000, -16'000, 15'999}) {
    const std::string members = entries(kMember, 0, 16'000) + entries(kMember, second, second + 16'000);
    CHECK(same_parsing(codec, kJsonFormat, "{\"nodes\":{" + members + "\"999999\":{}}}") ==
          Has{second == 15'999 ? "the key 115999 twice" : "no error"});
    CHECK(same_parsing(codec, kTextFormat,
                       entries(kField, 0, 16'000) + entries(kField, second, second + 16'000)) ==
          Has{second == 15'999 ? "the key 115999 twice" : "no error"});
  }
}

TEST_CASE("lists that are interleaved keep their elements, and strays among them stay unknown") {
  Codec codec("kinds2.All");
  std::string mixed;
  std::array<std::string, 4> sorted;
  for (int i = 0; i < 100'000; ++i) {
    const std::array parts = {wire(format("a8 01 {:02x}", i % 100)), wire("ba 01 02 'hi'"), wire("c8 01 02"),
                              wire(i % 1000 == 0 ? "c8 01 07 aa 06 00 ad 01 00 00 00 00" : "")};
    mixed += parts[2] + parts[1] + parts[3] + parts[0];
    for (size_t kind = 0; kind < 3; ++kind) sorted[kind] += parts[kind];
    sorted[3] += parts[3];
  }
  CHECK((codec.canonical(mixed) == codec.canonical(sorted[0] + sorted[1] + sorted[2] + sorted[3])));
  CHECK(same_printing(codec, kJsonFormat, mixed) == Has{"no error"});
}

TEST_CASE("large payloads get the shortest lengths at every level") {
  Codec codec("kinds2.All");
  for (const size_t size : {16'370, 16'380, 16'384, 2'097'140}) {
    const std::string large = format("f_bytes: '{}'", std::string(size, 'x'));
    const std::string text = format(
        "counts {{ key: 'b' }} child {{ p_float: 1 Box {{ inner {{ child {{ {0} }} f_int32: 1 }} }} p_float: "
        "2 "
        "counts {{ key: 'b' }} children {{ {0} }} counts {{ key: 'a' }} }} counts {{ key: 'a' }}",
        large);
    const std::string bytes = codec.from_text(text);
    CHECK((bytes == deterministic_bytes(*parse_message("kinds2.All", bytes))));
    CHECK(bytes.size() > 2 * size);
  }
}

TEST_CASE("a warning or an error far into a long list has its own path") {
  Codec codec("kinds3.All");
  std::string bytes;
  for (int i = 0; i < 100'000; ++i) bytes += wire("c2 01 0c 4a 0a '0123456789'");
  const std::string unknown = wire("c2 01 03 a0 06 01");
  CHECK(same_printing(codec, kJsonFormat, bytes + unknown + bytes + unknown) ==
        Has{"children[100000]: unknown field 100"});
  CHECK(same_printing(codec, kTextFormat, bytes + wire("c2 01 03 4a 01 ff") + bytes) ==
        Has{"children[100000].f_string"});
  codec.parsing.limits.max_depth = 2;
  const std::string text = codec.print(kTextFormat, bytes);
  CHECK(same_parsing(codec, kTextFormat, text + "children { f_float: 1e99 }\n" + text) ==
        Has{"children[100000].f_float"});
  CHECK(same_parsing(codec, kTextFormat, text + "children { nope: 1 }\n" + text) ==
        Has{"300001:12: children[100000]: unknown field"});
  CHECK(same_parsing(codec, kTextFormat, text + "children { child { child {} } }\n" + text) ==
        Has{"--max-depth"});
  CHECK(same_parsing(codec, kTextFormat,
                     text + "children { 5: 1 f_int32: 2 }\n# \nchildren { 99: 1 }\n" + text) ==
        Has{"no error"});
  CHECK(same_parsing(codec, kTextFormat, text + "# \xff\n" + text) == Has{"300001:3"});
}

TEST_CASE("a thread's wrong guess at an element hides no warning") {
  const Shell shell;
  shell.write(
      "a.proto",
      "syntax = 'proto2'; message Sub { optional string name = 1; } message Top { repeated Element e = 1; }"
      "message Element { optional string name = 1; required int32 id = 2; repeated Sub sub = 3; }");
  const std::string good =
      R"({"name":"a","id":1,"sub":[{"name":"abcdefgh"},{"name":"abcdefgh"},{"name":"abcdefgh"}]})";
  for (const size_t before : {20'000, 27'000, 35'000}) {
    shell.write("a.json", "{\"e\":[" + repeated(good + ",", before) + R"({"name":"bad"})" +
                              repeated("," + good, 5000) + "]}");
    for (const int threads : {2, 4, 8})
      CHECK(shell.err(format("pbtool encode -s a.proto -t Top a.json --strict -j {} -o a.bin", threads)) ==
            Has{format("e[{}].id", before)});
  }
}

}  // namespace
}  // namespace pbtool::test
