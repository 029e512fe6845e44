// No command damages a file.
#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

TEST_CASE("values and files are taken as they are written") {
  const Shell shell;
  shell.write("a.json", kBoltJson);
  shell.write("[1]", kBolt);
  shell.write("-x", kBolt);
  CHECK(shell.err("pbtool encode $ITEM --output= a.json") == Has{"the name given for --output is empty"});
  CHECK(shell.read("a.json") == kBoltJson);
  CHECK(shell.err("pbtool decode $ITEM --limit= 1 '[1]'") == Has{"--limit takes a whole number"});
  CHECK(shell.err("pbtool decode $ITEM --select= name '[1]'") == Has{"invalid path"});
  CHECK(shell.out("pbtool decode -I=$SCHEMAS -s kinds3.proto -tItem '[1]'") == kBoltText);
  CHECK(shell.out("pbtool decode $ITEM -qo -y -- -x; cat ./-y") == kBoltText);
  CHECK(shell.out("cp ./-x '[[a,b]]'; pbtool decode $ITEM '[[a,b]]' --where 'name != --to='") == kBoltText);
  CHECK(shell.err("pbtool decode $ITEM -o") == Has{"--output"});
}

TEST_CASE("-s with a pattern does not take its other files for data") {
  const Shell shell;
  CHECK(shell.err("pbtool decode -s $SCHEMAS/kinds?.proto -t Item") ==
        Has{"kinds3.proto is a schema, but -s takes one file"});
  shell.write("data.proto", kBolt);
  CHECK(shell.out("pbtool decode -t Item -s $SCHEMAS/kinds3.proto data.proto") == kBoltText);
}

TEST_CASE("a report never replaces an input") {
  const Shell shell;
  for (const char* name : {"a.binpb", "golden/x.binpb", "out/x.binpb"}) shell.write(name, kBolt);
  shell.out("cp $SCHEMAS/kinds3.proto own.proto; ln -s a.binpb link; touch pbtool.toml");
  for (const char* command :
       {"diff $ITEM out/x.binpb a.binpb -o a.binpb", "diff $ITEM - out/x.binpb -o link <a.binpb",
        "stats a.binpb -o ./a.binpb", "inspect -o a.binpb <a.binpb", "guess a.binpb -o a.binpb",
        "plot a.binpb -o a.binpb", "decode a.binpb --count -o a.binpb",
        "check $ITEM golden out -o golden/x.binpb", "check $ITEM golden out --junit out/x.binpb",
        "check golden out --config pbtool.toml -o pbtool.toml",
        "decode -s own.proto -t Item a.binpb -o own.proto", "schema show -s own.proto Item -o own.proto"})
    CHECK(shell.err(format("pbtool {}", command)) == Has{"this is an input"});
  CHECK(shell.err("pbtool check golden out -o report --junit report") == Has{"both name report"});
  shell.out("cmp a.binpb golden/x.binpb; cmp a.binpb out/x.binpb; cmp own.proto $SCHEMAS/kinds3.proto");
  shell.out(
      "for run in 1 2; do pbtool check $ITEM golden out -o out/report; done; pbtool convert $ITEM a.binpb -o "
      "a.binpb");
  CHECK(shell.read("a.binpb") == kBolt);
}

TEST_CASE("an output holds what its name promises") {
  const Shell shell;
  shell.out(R"(echo 'features { feature { key: "a" value {} } }' | pbtool encode -t Example -o a.tfrecord)");
  CHECK(shell.err("pbtool convert a.tfrecord --select features -o b.tfrecord") ==
        Has{"would be read as tensorflow.Example"});
  shell.out(
      "test ! -e b.tfrecord; pbtool convert a.tfrecord --select features -o b.tfrecord --out-framing "
      "tfrecord");
  for (const char* ending : {"xz", "bz2"})
    CHECK(shell.err(format("pbtool encode $ITEM -o a.{0} || {{ test -e a.{0} || exit 2; }}", ending),
                    kBoltJson) == Has{".gz or .zst"});
  CHECK(shell.out("pbtool encode $ITEM -o a.zstd; head -c 4 a.zstd", kBoltJson) == wire("28 b5 2f fd"));
}

TEST_CASE("converting text to text warns of the comments that it leaves out") {
  const Shell shell;
  shell.write("a.txtpb", "# proto-message: kinds3.Item\nname: 'bolt'\n");
  CHECK(shell.warning("pbtool convert -s $SCHEMAS a.txtpb -o a.txtpb") ==
        Has{"a.txtpb:1:1: comments are left out, and with them the header"});
  shell.write("b.txtpb", "name: '#1'  # the zinc one\n");
  CHECK(shell.err("pbtool convert $ITEM b.txtpb -o b.txtpb --strict") ==
        Has{"b.txtpb:1:13: comments are left out"});
  CHECK(shell.read("b.txtpb") == Has{"zinc"});
  CHECK(shell.warning("pbtool convert $ITEM --from yaml --to yaml", "# Licence\n---\nname: a") ==
        Has{"1:1: comments are left out"});
  CHECK(shell.out("pbtool convert $ITEM --from text --to text", R"(name: '\'#1')") == "name: \"\\'#1\"\n");
}

TEST_CASE("a file that is replaced keeps its group, even if it is someone else's") {
  const Shell shell;
  // Only root can act as two other users. For anyone else, the file is their own.
  CHECK(shell.out(R"sh(
    echo old >file; chmod 660 file; chmod a+rwx .. .; cp "$(command -v pbtool)" tool
    if [[ $EUID == 0 ]]; then chown 1002:2000 file; member='setpriv --reuid 1001 --regid 1001 --groups 2000'; fi
    $member ./tool --version >/dev/null 2>&1 || member=
    before=$(stat -c '%g %a' file)
    echo 'min: 1' | $member ./tool convert -t HistogramProto --to text -o file
    test "$(stat -c '%g %a' file)" = "$before"; cat file)sh") == "min: 1\n");
}

}  // namespace
}  // namespace pbtool::test
