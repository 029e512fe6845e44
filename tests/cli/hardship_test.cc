// Input that asks for too much, and a machine that gives too little.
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

TEST_CASE("endless nesting is refused in a schema, with any brackets and on one line") {
  constexpr size_t kLevels = 100'000;
  const Shell shell;
  const std::string head =
      "syntax = 'proto2'; import 'google/protobuf/descriptor.proto'; message R { optional R r = 1; }"
      "extend google.protobuf.FileOptions { optional R o = 5000; }";
  for (const std::string& rest :
       {repeated("message A {", kLevels) + repeated("}", kLevels),
        repeated("}", kLevels) + repeated("message A {", kLevels),
        "option (o) = {" + repeated("r<", kLevels) + repeated(">", kLevels) + "};"}) {
    shell.write("a.proto", head + rest);
    CHECK(shell.err(capped("pbtool schema list -s a.proto")) == Has{"nested more than 30 deep"});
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

TEST_CASE("a record that claims gigabytes is not waited for") {
  const Shell shell;
  CHECK(shell.err(capped("pbtool decode $ITEM --framing u32be"), "\xff\xff\xff\xf0 a") == Has{"--max-size"});
  CHECK(shell.err(capped("pbtool decode $ITEM --framing u32be"), "\x70\xff\xff\xf0 a") ==
        Has{"claims 1895825392 bytes"});
  CHECK(shell.err(capped("pbtool decode $ITEM"), "\x0a\xff\xff\xff\xff\x07 a") ==
        Has{"claims 2147483647 bytes"});
}

TEST_CASE("YAML aliases that multiply are refused") {
  const Shell shell;
  std::string yaml = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  // From 7 levels on, a few hundred bytes stand for more than memory holds, or than is worth waiting for.
  for (int level = 1; level < 14; ++level) {
    yaml += format("a{0}: &a{0} [{1}*a{2}]\n", level, repeated(format("*a{}, ", level - 1), 8), level - 1);
    if (level < 6) continue;
    CHECK(shell.err(capped("pbtool encode -t google.protobuf.Struct --from yaml"), yaml) ==
          Has{"aliases stand for more than 32 MiB"});
  }
  shell.write("plain.yaml", "name: " + repeated("x", 2000));
  CHECK(shell.out("pbtool decode $ITEM plain.yaml --max-size 1000") == Has{"xxx"});
}

TEST_CASE("data that decompresses past --max-size stops there") {
  const Shell shell;
  shell.write("a.txtpb", "name: '" + repeated("x", 3 << 20) + "'");
  shell.out(
      "for to in a.binpb.gz a.binpb.zst a.json.gz a.txtpb.zst a.tfrecord.gz; do pbtool convert $ITEM a.txtpb "
      "-o $to; done");
  for (const char* file : {"a.binpb.gz", "a.binpb.zst", "a.json.gz", "a.txtpb.zst", "a.tfrecord.gz"}) {
    for (const char* command : {"decode", "inspect", "stats", "diff a.txtpb"})
      CHECK(shell.err(capped(format("pbtool {} {} $ITEM --max-size 1M", command, file))) ==
            Has{"larger than 1 MiB (--max-size)"});
  }
  const std::string packed = shell.read("a.binpb.gz");
  const std::string frame = wire(format("01 {:08x}", packed.size())) + packed;
  CHECK(shell.err(capped("pbtool decode $ITEM --framing grpc --max-size 1M"), frame) == Has{"--max-size"});
  CHECK(shell.err(capped("yes | gzip -1 | pbtool decode $ITEM --max-size 1M || exit ${PIPESTATUS[2]}")) ==
        Has{"--max-size"});
}

TEST_CASE("running out of memory is trouble, not an abort" * doctest::skip(kHasSanitizer)) {
  CHECK(Shell().err(
            "ulimit -v 400000; cat /dev/zero | pbtool decode $ITEM --max-size 8G || exit ${PIPESTATUS[1]}") ==
        Has{"out of memory"});
}

TEST_CASE("a file that shrinks while it is read is trouble") {
  const Shell shell;
  // The first size loses whole pages. The second loses only the end of the last, which then reads as zeros.
  for (const char* size : {"0", "-6"}) {
    shell.write("a.bin", repeated(wire("05 0a 03 'abc'"), 200'000));
    CHECK(shell.err(format("pbtool decode $ITEM --framing varint -j 1 a.bin | {{ head -c 10; truncate -s {} "
                           "a.bin; cat; }} >out",
                           size)) == Has{"shrank"});
  }
}

}  // namespace
}  // namespace pbtool::test
