// Where output goes: -o, a full disk, a closed pipe, signals and terminals.
#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

TEST_CASE("-o is all or nothing, and writes through links and pipes") {
  const Shell shell;
  shell.write("a", kBolt);
  CHECK(shell.out("chmod 640 a; pbtool decode $ITEM a -o a; stat -c %a a; cat a") == "640\n" + kBoltText);
  shell.err("pbtool decode $ITEM -o a", kBolt + "\x0f");
  CHECK(shell.out("ls -A; cat a") == "a\n" + kBoltText);
  CHECK(shell.out("ln -s target link; pbtool decode $ITEM -o link; test -L link; cat target", kBolt) ==
        kBoltText);
  CHECK(shell.out("mkfifo pipe; cat pipe & pbtool decode $ITEM -o pipe; wait; test -p pipe", kBolt) ==
        kBoltText);
  CHECK(shell.err("pbtool decode $ITEM -o /dev/full", kBolt) == Has{"No space left"});
  CHECK(shell.err("pbtool decode $ITEM -o no/such", kBolt) == Has{"no/such: cannot write"});
}

TEST_CASE("a descriptor given to -o is shared with the shell, and an empty name is refused") {
  const Shell shell;
  for (const char* name : {"/dev/stdout", "/dev/fd/1", "/dev/stderr"}) {
    CHECK(shell.out(format("{{ echo a; pbtool decode $ITEM -o {}; echo z; }} >log 2>&1; cat log", name),
                    kBolt) == "a\n" + kBoltText + "z\n");
  }
  CHECK(shell.err("pbtool decode $ITEM -o ''", kBolt) == Has{"--output is empty"});
}

TEST_CASE("no file takes the place of a closed standard stream") {
  const Shell shell;
  shell.write("a.binpb", kBolt + wire("78 01"));
  CHECK(shell.out("pbtool convert $ITEM a.binpb -o a.json 2>&-; cat a.json") == kBoltJson);
  CHECK(shell.err("pbtool diff $ITEM a.binpb - <&-") == Has{"<stdin>: cannot read"});
  CHECK(shell.err("pbtool decode $ITEM a.binpb >&-") == Has{"<stdout>: cannot write"});
}

TEST_CASE("check leaves no empty folder, and writes no report over what it compares") {
  const Shell shell;
  shell.write("out/a/b/c.json", "{\"na");
  shell.write("file", "");
  shell.err("pbtool check $ITEM golden out --update");
  CHECK(shell.out("ls") == "file\nout\n");
  CHECK(shell.err("pbtool check $ITEM file/golden out --update") == Has{"cannot make the folder"});
  CHECK(shell.err("pbtool check $ITEM file /dev/null --junit ./file") == Has{"file: this is an input"});
}

TEST_CASE("a large message that fails late, or is interrupted, leaves no file") {
  const Shell shell;
  std::string large;
  for (int i = 0; i < 1000000; ++i) large += wire("0a 03 0a 01 'n'");
  shell.write("large", large + wire("0a 01 0f"));
  CHECK(shell.err("pbtool decode -t GraphDef large -o out") == Has{"node[1000000]"});
  CHECK(shell.out("mkfifo in; exec 3<>in; pbtool decode $ITEM in -o out &\n"
                  "until ls -A | grep -q tmp; do sleep 0.01; done; kill $!; wait $! || rm in; ls -A") ==
        "large\n");
  CHECK(shell.out("pbtool decode -t GraphDef large | head -1") == "node {\n");
}

TEST_CASE("every command keeps the old file after damage, compresses by name, and notices a full disk") {
  const Shell shell;
  shell.write("good.binpb", wire("09 000000000000f03f 32 08 000000000000f03f 3a 08 000000000000f03f"));
  shell.write("other.binpb", wire("09 0000000000000040"));
  shell.write("bad.binpb", wire("09 00"));
  for (const char* command :
       {"decode", "inspect", "stats", "plot", "diff other.binpb", "check other.binpb"}) {
    INFO(command);
    const std::string start = format("pbtool {} -t HistogramProto", command);
    shell.write("old", "as it was");
    shell.err(start + " bad.binpb -o old");
    CHECK(shell.read("old") == "as it was");
    const std::string report = shell.run(start + " good.binpb").out;
    CHECK(shell.out(format("{} good.binpb -o a.gz || test $? = 1; gunzip <a.gz", start)) == report);
    CHECK(shell.err(start + " good.binpb >/dev/full") == Has{"No space left"});
  }
  for (const char* command :
       {"guess good.binpb", "schema list", "schema show HistogramProto", "schema export"}) {
    CHECK(shell.out(format("pbtool {} -o a.gz; gunzip <a.gz", command)) ==
          shell.out(format("pbtool {}", command)));
    CHECK(shell.err(format("pbtool {} >/dev/full", command)) == Has{"No space left"});
  }
  CHECK(shell.err("pbtool check good.binpb good.binpb --junit /dev/full") == Has{"No space left"});
  CHECK(shell.out("ls -A") == "a.gz\nbad.binpb\ngood.binpb\nold\nother.binpb\n");
}

TEST_CASE("a closed pipe is quiet, and changes no verdict and no update") {
  const Shell shell;
  shell.write("golden/a.txtpb", "name: 'old'\n");
  shell.write("out/a.binpb", kBolt);
  const auto status_of = [&](const std::string& command) {
    return shell.out(
        format("mkfifo p; exec 3<>p 4>p 3<&-; rm p; pbtool {} >&4 && echo 0 || echo $?", command));
  };
  for (const char* command : {"decode", "inspect", "stats"})
    CHECK(status_of(format("{} $ITEM out/a.binpb", command)) == "0\n");
  CHECK(status_of("diff $ITEM golden/a.txtpb out/a.binpb") == "1\n");
  CHECK(status_of("check $ITEM golden out") == "1\n");
  CHECK(status_of("check $ITEM golden out --update") == "0\n");
  CHECK(shell.read("golden/a.txtpb") == kBoltText);
}

TEST_CASE("a signal during -o leaves the old file and no other") {
  const Shell shell;
  shell.write("a", "old");
  // With job control, a job in the background does not ignore SIGINT.
  CHECK(shell.out(R"(
    set -m; mkfifo in; exec 3<>in
    for signal in INT TERM HUP; do
      pbtool decode $ITEM in -o a &
      until ls -A | grep -q tmp; do sleep 0.01; done
      kill -$signal $!; wait $! || echo $?
    done 2>/dev/null
    ls -A; cat a)") == "130\n143\n129\na\nin\nold");
}

TEST_CASE("an update that is interrupted, or finds no room, leaves the golden and nothing else") {
  const Shell shell;
  shell.write("golden/a.txtpb", "name: 'old'");
  shell.write("out/a.binpb", wire("0a 80 80 80 01") + std::string(size_t{2} << 20, '\x01'));
  CHECK(shell.err("ulimit -f 100; pbtool check $ITEM golden out --update") == Has{"cannot write"});
  // The update is stopped as soon as its temporary file is seen. If it was too quick for that, it is run
  // again.
  CHECK(shell.out(R"sh(
    set -m
    is_writing() { compgen -G 'golden/.*.tmp' >/dev/null; }
    for signal in INT TERM; do
      while true; do
        pbtool check $ITEM golden out --update -o report &
        until is_writing || [[ -e report ]]; do :; done
        kill -STOP $! || true
        sleep 0.1
        ! is_writing || break
        kill -CONT $! || true; wait -f $! || true; rm report; printf "name: 'old'" >golden/a.txtpb
      done
      kill -$signal $!; kill -CONT $! || true; wait -f $! || true
    done 2>/dev/null
    ls -A . golden; cat golden/a.txtpb)sh") == ".:\ngolden\nout\n\ngolden:\na.txtpb\nname: 'old'");
}

TEST_CASE("a terminal gets colour and indentation, but never binary") {
  const Shell shell;
  shell.write("a", kBolt);
  CHECK(shell.on_terminal("pbtool decode $ITEM a") == Has{"\x1b[1;34mname\x1b[0m: \x1b[32m\"bolt\"\x1b[0m"});
  CHECK(shell.on_terminal("NO_COLOR=1 pbtool decode $ITEM a --to json") ==
        "{\r\n  \"name\": \"bolt\",\r\n  \"count\": 300\r\n}\r\n");
  CHECK(shell.on_terminal("pbtool encode $ITEM a") == Has{"binary is not written to a terminal"});
  CHECK(shell.out("pbtool decode $ITEM a --color always | sed 's/\x1b[[0-9;]*m//g'") == kBoltText);
  CHECK(shell.on_terminal("pbtool decode $ITEM a --color never") == "name: \"bolt\"\r\ncount: 300\r\n");
  CHECK(shell.on_terminal("ln -s /dev/tty t.gz; pbtool decode $ITEM a -o t.gz") ==
        Has{"not written to a terminal"});
  shell.write("b", wire("0a 04 1b '[2J'"));
  CHECK(shell.on_terminal("pbtool decode $ITEM b --to csv --select name") == Has{"\\033[2J"});
}

TEST_CASE("keys and strings of any length get their colours, wherever they are in a line") {
  for (const std::string& text :
       {std::string("a"), std::string(R"(a\":)"), repeated("b", 30), repeated("b", 31)}) {
    const std::string value = format("\x1b[32m\"{}\"\x1b[0m", text);
    const std::string json = format(R"({{"rString":[{}"{}"]}})", repeated("\"" + text + "\",", 20), text);
    CHECK(Shell().out("pbtool convert $ALL --to json --color always", json) ==
          format("{{\x1b[1;34m\"rString\"\x1b[0m:[{}{}]}}\n", repeated(value + ",", 20), value));
  }
}

TEST_CASE("long work shows its progress on a terminal, unless it is to be quiet") {
  const Shell shell;
  // The input goes on for as long as the screen is blank.
  const std::string feed = "until [[ -s ../out ]]; do printf '\\2\\20\\1'; sleep 0.02; done | ";
  for (const char* command : {"decode --count", "inspect", "stats $ITEM", "guess", "diff /dev/null -"}) {
    CHECK(shell.on_terminal(format("{} pbtool {} --framing varint -o report", feed, command)) ==
          Has{" s, read "});
  }
  CHECK(shell.on_terminal("for i in {1..30}; do printf '\\0'; sleep 0.05; done | pbtool decode --count "
                          "--framing varint -q") == "30\r\n");
}

}  // namespace
}  // namespace pbtool::test
