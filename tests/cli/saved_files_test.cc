// Files as people save them, on machines as people set them up.
#include <locale>

#include "base/format.h"
#include "pbtool/pbtool.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

// Compiles a German locale, and returns the words that run a command in it.
std::string with_decimal_commas(const Shell& shell) {
  shell.out(
      "mkdir locales; ! command -v localedef >/dev/null || localedef -i de_DE -f ISO-8859-1 locales/de_DE");
  std::string words = "env LOCPATH=$PWD/locales LC_ALL=de_DE";
  REQUIRE(shell.out(words + " locale decimal_point") == ",\n");
  return words;
}

TEST_CASE("files as people save them give the clean file's result") {
  const std::string schema = "syntax = \"proto3\";\n// é\nmessage M {\n  string s = 1;\n  double d = 2;\n}\n";
  const std::pair<std::string, std::string> files[] = {{"json", "{\n  \"s\": \"é\",\n  \"d\": 1.5\n}\n"},
                                                       {"jsonl", "{\"s\": \"é\", \"d\": 1.5}\n"},
                                                       {"yaml", "s: é # a comment\nd: 1.5\n"},
                                                       {"txtpb", "# a comment\ns: 'é'\nd: 1.5\n"}};
  const std::function<std::string(const std::string&)> habits[] = {
      [](const std::string& text) { return "\xEF\xBB\xBF" + text; },
      [](const std::string& text) {
        return replaced(text, {{"\n", "\r\n"}});
      },
      [](const std::string& text) {
        return "\n" + replaced(text, {{"\n", "\n\n"}});
      },
      [](const std::string& text) {
        return replaced(text, {{"\n", "\r"}});
      },
      [](const std::string& text) { return std::string(trim(text)); },
  };
  const Shell shell;
  const std::string commas = with_decimal_commas(shell);
  for (const auto& habit : habits) {
    shell.write("dä ta/Ü.PROTO", habit(schema));
    for (const auto& [extension, text] : files) {
      std::string upper = extension;
      for (char& c : upper) c = static_cast<char>(c - 'a' + 'A');
      shell.write("dä ta/Ü." + upper, habit(text));
      CHECK(shell.out(format("{} pbtool convert -s 'dä ta/Ü.PROTO' -t M 'dä ta/Ü.{}' --to json", commas,
                             upper)) == "{\"s\":\"é\",\"d\":1.5}\n");
    }
  }
}

TEST_CASE("a golden whose lines end in carriage returns keeps its comment and loses its old fields") {
  const Shell shell;
  shell.write("a.binpb", kBolt);
  shell.write("golden.txtpb", "# mine\rcount: 1\r");
  shell.out("pbtool check $ITEM golden.txtpb a.binpb --update");
  CHECK(shell.read("golden.txtpb") == "# mine\n" + kBoltText);
}

TEST_CASE("a mark at the start hides neither the encoding nor the format") {
  const Shell shell;
  CHECK(shell.err("echo '# proto-message: HistogramProto' | iconv -t UTF-16 >a.txtpb; pbtool convert a.txtpb "
                  "--to json") == Has{"is UTF-16"});
  CHECK(shell.err("echo 1001 | iconv -t UTF-16 | pbtool inspect --from hex --framing varint") ==
        Has{"is UTF-16"});
  CHECK(shell.err("pbtool decode $ITEM", "\xEF\xBB\xBF" + kBoltJson) == Has{"--from json"});
}

TEST_CASE("an empty .proto is named as the reason why its type is unknown") {
  CHECK(Shell().err(": >a.proto; pbtool decode -s a.proto -t Order") == Has{"a.proto: the file is empty"});
}

TEST_CASE("the library ignores its caller's locale") {
  struct Commas : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Commas));
  MessageCodec codec("HistogramProto");
  const std::string text = codec.convert("min: 1234.5\nmax: 1.0e-7\n", "yaml", "text");
  const std::string json = codec.convert(text, "text", "json");
  std::locale::global(before);
  CHECK(text == "min: 1234.5\nmax: 1e-07\n");
  CHECK(json == "{\"min\":1234.5,\"max\":1e-07}\n");
}

TEST_CASE("a carriage return ends a comment only where no line ends otherwise") {
  Codec item("kinds3.Item");
  CHECK(item.from_text("# a\rcount: 1\r# b\r") == wire("10 01"));
  CHECK(item.from_text("# a\rcount: 1\r\n") == wire("10 01"));
  CHECK(item.from_text("# a\rcount: 1\nname: 'n'") == wire("0a 01 'n'"));
}

}  // namespace
}  // namespace pbtool::test
