// -h, --help, and command lines without a command.
#include <algorithm>

#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

TEST_CASE("-h fits a screen, and --help has all the options") {
  const Shell shell;
  const std::string commands = shell.out("pbtool -h | sed -n '/^Commands/,/^$/s/^  \\([a-z]*\\) .*/\\1/p'");
  CHECK(commands == Has{"decode\nencode\n"});
  for (const std::string_view command : split(trim(commands), '\n')) {
    const std::string page = shell.out(format("pbtool {} -h", command));
    CHECK_MESSAGE(std::count(page.begin(), page.end(), '\n') <= 24, page);
  }
  CHECK(shell.out("pbtool diff -h") == Has{"--abs-tol"});
  CHECK(shell.out("pbtool diff -h").find("--left-framing") == std::string::npos);
  CHECK(shell.out("pbtool diff --help") == Has{"--left-framing"});
  CHECK(shell.out("pbtool help diff") == shell.out("pbtool diff --help"));
}

TEST_CASE("a file in the place of a command is decoded") {
  const Shell shell;
  for (const char* name : {"a.binpb", "plain", "edit"}) shell.write(name, kBolt);
  for (const char* words :
       {"a.binpb $ITEM", "$ITEM a.binpb", "plain $ITEM", "./edit $ITEM", "- $ITEM <plain"})
    CHECK(shell.out(format("pbtool {}", words)) == kBoltText);
  CHECK(shell.out("pbtool a.binpb $ITEM --to json") == kBoltJson);
  CHECK(shell.out("pbtool edit -h") == Has{"Usage: pbtool edit"});
}

TEST_CASE("a slip in a command is not taken for a file, nor the other way round") {
  const Shell shell;
  CHECK(shell.err("pbtool decod a.binpb") == Has{"did you mean decode?"});
  CHECK(shell.err("pbtool missing.binpb") == Has{"missing.binpb: cannot open"});
  CHECK(shell.err("pbtool -t Item encode a.json") == Has{"a command must come before -t"});
  CHECK(shell.err("pbtool schema a.proto") == Has{"unknown command"});
  CHECK(shell.err("pbtool -V") == Has{"pbtool --version"});
  CHECK(shell.err("pbtool --select stats $ITEM /dev/null") == Has{R"(has no field "stats")"});
}

TEST_CASE("a newcomer's slips get a hint that says what to type") {
  const Shell shell;
  shell.out("touch a.binpb; echo '{\"label\": 1}' | pbtool encode --flat -o a.tfrecord");
  CHECK(shell.err("pbtool edit a.binpb --shards 2") == Has{"other commands: decode, encode, convert"});
  CHECK(shell.err("pbtool a.binpb $ALL --select labels.env") == Has{R"(labels["env"])"});
  CHECK(shell.err("pbtool a.binpb $ALL --select 'len(labels)'") == Has{"only in --where"});
  CHECK(shell.err("pbtool a.tfrecord --where '!label'") == Has{"give --flat"});
  CHECK(shell.err("pbtool a.tfrecord --select featurs") == Has{"did you mean features?"});
  CHECK(shell.err("cat a.tfrecord a.tfrecord | head -c -1 | pbtool decode -t Example --keep-going") ==
        Has{"and kept 1"});
  const std::string samples = source_path("docs/samples");
  CHECK(shell.err(format("head -c 20 '{}/histogram.pb' | pbtool guess", samples)) ==
        Has{"cut short in the field at byte 18"});
  CHECK(shell.err(format("pbtool encode '{}/lease.yaml' | head -c 50 | pbtool decode", samples)) ==
        Has{"it holds a Lease of coordination.k8s.io/v1"});
}

}  // namespace
}  // namespace pbtool::test
