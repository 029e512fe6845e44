// Input that asks for too much, a machine that gives too little, and files as people save them.
#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

// A sanitizer's own bookkeeping does not fit under a cap on the address space.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kHasSanitizer = true;
#else
constexpr bool kHasSanitizer = false;
#endif

std::string capped(const std::string& command) {
  return format("{}{}", kHasSanitizer ? "" : "ulimit -v 1048576; ", command);
}

std::string repeated(std::string_view piece, size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

TEST_CASE("endless nesting is refused in every format and command") {
  constexpr size_t kLevels = 100'000;
  const Shell shell;
  shell.write("a.json", repeated("{\"child\":", kLevels) + "{}" + repeated("}", kLevels));
  shell.write("a.txtpb", repeated("child{", kLevels) + repeated("}", kLevels));
  shell.write("a.yaml", "child: " + repeated("{child: ", kLevels) + "{}" + repeated("}", kLevels));
  shell.write("a.binpb", repeated("\x7b", kLevels) + repeated("\x7c", kLevels));
  shell.write("raw.txtpb", repeated("1{", kLevels) + repeated("}", kLevels));
  for (const char* file : {"a.json", "a.txtpb", "a.yaml", "a.binpb", "raw.txtpb"}) {
    for (const std::string& command :
         {std::string("convert --to hex"), format("diff {}", file), std::string("stats")}) {
      const std::string error =
          shell.err(capped(format("pbtool {} {} -s $SCHEMAS/kinds3.proto -t All", command, file)));
      CHECK(error == Has{"deep"});
    }
  }
}

TEST_CASE("the deepest nesting that can be allowed fits the stack of every command" *
          doctest::skip(kHasSanitizer)) {
  const Shell shell;
  for (const char* value : {"1", "2"})
    shell.write(format("{}.txtpb", value), format("{}f_double: {}{}", repeated("children{} children{", 4990),
                                                  value, repeated("}", 4990)));
  const std::string all = "-s $SCHEMAS/kinds3.proto -t All --max-depth 5000";
  CHECK(shell.run(format("pbtool diff {} 1.txtpb 2.txtpb", all)).status == 1);
  shell.out(format(
      "pbtool encode {0} 1.txtpb -o a.bin; pbtool inspect {0} a.bin >out; pbtool stats {0} a.bin >out\n"
      "pbtool decode --raw --max-depth 5000 a.bin | pbtool encode --raw --max-depth 5000 | cmp a.bin",
      all));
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

TEST_CASE("a record that claims gigabytes is not waited for") {
  const Shell shell;
  CHECK(shell.err(capped("pbtool decode $ITEM --framing u32be"), "\xff\xff\xff\xf0 a") == Has{"--max-size"});
  CHECK(shell.err(capped("pbtool decode $ITEM --framing u32be"), "\x70\xff\xff\xf0 a") ==
        Has{"claims 1895825392 bytes"});
  CHECK(shell.err(capped("pbtool decode $ITEM"), "\x0a\xff\xff\xff\xff\x07 a") ==
        Has{"claims 2147483647 bytes"});
}

TEST_CASE("YAML aliases that multiply are refused") {
  std::string yaml = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 14; ++level)
    yaml += format("a{0}: &a{0} [{1}*a{2}]\n", level, repeated(format("*a{}, ", level - 1), 8), level - 1);
  CHECK(Shell().err(capped("pbtool encode -t google.protobuf.Struct --from yaml"), yaml) == Has{"alias"});
}

TEST_CASE("running out of memory is trouble, not an abort" * doctest::skip(kHasSanitizer)) {
  CHECK(Shell().err(
            "ulimit -v 400000; cat /dev/zero | pbtool decode $ITEM --max-size 8G || exit ${PIPESTATUS[1]}") ==
        Has{"out of memory"});
}

TEST_CASE("a file that shrinks while it is read is trouble") {
  const Shell shell;
  shell.write("a.bin", repeated(wire("05 0a 03 'abc'"), 2'000'000));
  CHECK(shell.err("pbtool decode $ITEM --framing varint a.bin | { head -c 10 >/dev/null; : >a.bin; cat "
                  ">/dev/null; }") == Has{"shrank"});
}

TEST_CASE("an update that is interrupted, or finds no room, leaves the golden and nothing else") {
  const Shell shell;
  shell.write("golden/a.txtpb", "name: 'old'");
  shell.write("out/a.binpb", wire("0a 80 80 80 01") + std::string(size_t{2} << 20, 'x'));
  CHECK(shell.err("ulimit -f 100; pbtool check $ITEM golden out --update") == Has{"cannot write"});
  // A pipe in place of the new file's input keeps the update waiting, with its temporary file open.
  shell.out(R"(
    set -m
    for signal in INT TERM; do
      mkfifo slow; { printf '\0'; exec sleep 60; } >slow 2>/dev/null & feeder=$!
      pbtool convert $ITEM slow --from binary --framing varint -o golden/a.txtpb & writer=$!
      until ls -A golden | grep -q tmp; do sleep 0.01; done
      kill -$signal $writer; wait $writer || true; kill $feeder; wait $feeder || true; rm slow
    done 2>/dev/null)");
  CHECK(shell.out("ls -A golden; cat golden/a.txtpb") == "a.txtpb\nname: 'old'");
}

TEST_CASE("files as people save them give the clean file's result") {
  const std::string schema = "syntax = \"proto3\";\n// é\nmessage M {\n  string s = 1;\n  double d = 2;\n}\n";
  const std::pair<std::string, std::string> files[] = {{"json", "{\n  \"s\": \"é\",\n  \"d\": 1.5\n}\n"},
                                                       {"jsonl", "{\"s\": \"é\", \"d\": 1.5}\n"},
                                                       {"yaml", "s: é\nd: 1.5\n"},
                                                       {"txtpb", "# a comment\ns: 'é'\nd: 1.5\n"}};
  const std::function<std::string(const std::string&)> habits[] = {
      [](const std::string& text) { return "\xEF\xBB\xBF" + text; },
      [](const std::string& text) {
        return replaced(text, {{"\n", "\r\n"}});
      },
      [](const std::string& text) {
        return "\n" + replaced(text, {{"\n", "\n\n"}});
      },
      [](const std::string& text) { return std::string(trim(text)); },
  };
  const Shell shell;
  for (const auto& habit : habits) {
    shell.write("dä ta/Ü.PROTO", habit(schema));
    for (const auto& [extension, text] : files) {
      std::string upper = extension;
      for (char& c : upper) c = static_cast<char>(c - 'a' + 'A');
      shell.write("dä ta/Ü." + upper, habit(text));
      CHECK(shell.out(
                format("env LC_ALL=de_DE.UTF-8 pbtool convert -s 'dä ta/Ü.PROTO' -t M 'dä ta/Ü.{}' --to json",
                       upper)) == "{\"s\":\"é\",\"d\":1.5}\n");
    }
  }
}

}  // namespace
}  // namespace pbtool::test
