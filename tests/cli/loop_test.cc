// What the record loop gives every command: conditions, threads, and going on past damage.
#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

// Items whose counts are 1 to `count`, which makes many batches if it is large.
void write_items(const Shell& shell, int count) {
  shell.out(format(
      R"(seq {} | sed 's/.*/{{"name": "item &", "count": &}}/' | pbtool encode $ITEM -o items.tfrecord)",
      count));
}

TEST_CASE("inspect, stats and plot take only the records that pass --where") {
  const Shell shell;
  write_items(shell, 5);
  CHECK(shell.out("pbtool inspect $ITEM items.tfrecord --where 'count > 3' --to json | grep -o 'item .'") ==
        "item 4\nitem 5\n");
  CHECK(shell.out("pbtool inspect $ITEM items.tfrecord --where 'count > 1' --skip 1 --limit 1 | grep -o "
                  "'\"item .'") == "\"item 3\n");
  CHECK(shell.out("pbtool stats $ITEM items.tfrecord --where 'count > 3'") == Has{"52 bytes in 2 records"});
  CHECK(shell.out("pbtool plot $ITEM items.tfrecord --where 'count > 3' --select count --to csv") ==
        "index,path,value\n0,count,4\n1,count,5\n");
}

TEST_CASE("their output does not depend on the threads") {
  const Shell shell;
  write_items(shell, 40'000);
  for (const char* command :
       {"inspect --skip 7 --where 'name ~ 7'", "inspect --skip 9000 --limit 20000", "stats",
        "stats --largest --to json", "plot --select count --to csv --where 'name ~ 7'",
        "edit --delete name --where 'count > 9000'"}) {
    const auto with = [&](int threads) {
      return shell.out(format("pbtool {} $ITEM items.tfrecord -j {} | cksum", command, threads));
    };
    CHECK_MESSAGE(with(1) == with(4), command);
  }
}

TEST_CASE("--keep-going takes them past a damaged record") {
  const Shell shell;
  shell.write("items", wire("02 10 01  02 00 00  02 10 03"));
  const auto run = [&](const std::string& command) {
    const Ran ran = shell.run(format("pbtool {} $ITEM --framing varint items --where count", command));
    CHECK(ran.status == 2);
    CHECK(ran.err == Has{"record 1"});
    return ran.out;
  };
  CHECK(run("plot --select count --to csv") == "index,path,value\n0,count,1\n");
  CHECK(run("plot --select count --to csv --keep-going") == "index,path,value\n0,count,1\n1,count,3\n");
  CHECK(run("inspect").find("= 3") == std::string::npos);
  CHECK(run("inspect --keep-going") == Has{"= 3"});
  CHECK(run("stats --keep-going") == Has{"6 bytes in 2 records"});
}

TEST_CASE("the deepest nesting fits the stack of every thread") {
  const Shell shell;
  shell.write("deep.txtpb", repeated(repeated("children {", 4999) + repeated("}", 4999) + "\n---\n", 40));
  shell.out("pbtool encode $ALL deep.txtpb --max-depth 5000 -j 4 -o deep.tfrecord");
  for (const std::string command : {"decode --to json", "decode --where '**.f_int32'", "diff deep.tfrecord"})
    shell.out(format("pbtool {} deep.tfrecord $ALL --max-depth 5000 >/dev/null", command));
}

}  // namespace
}  // namespace pbtool::test
