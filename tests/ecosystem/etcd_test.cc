// etcd's snapshots and listings. tests/data/README.md says what the files hold.
#include "base/format.h"
#include "base/little_endian.h"
#include "support/random.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

constexpr size_t kPage = 4096;
const std::string kLiveKeys =
    "\"/registry/configmaps/shop/flags\"\n\"/registry/example.com/backups/shop/nightly\"\n"
    "\"/registry/leases/kube-system/scheduler\"\n";

struct StoreShell : Shell {
  StoreShell() { out("cp $SCHEMAS/../data/* $SCHEMAS/../../docs/samples/*.db ."); }

  // As a member's own file: without the checksum that a snapshot ends with.
  std::string database() const {
    const std::string snapshot = read("branches.db");
    return snapshot.substr(0, snapshot.size() / kPage * kPage);
  }
};

// The offset of the branch page that has the most children, which is the root of the keys.
size_t root_branch(std::string_view file) {
  const auto children = [&](size_t at) {
    return little_endian_at<uint16_t>(file, at + 8) == 1 ? little_endian_at<uint16_t>(file, at + 10) : 0;
  };
  size_t best = 0;
  for (size_t at = 0; at < file.size(); at += kPage) {
    if (children(at) > children(best)) best = at;
  }
  return best;
}

TEST_CASE("a snapshot gives its live keys in order, each value as its own type") {
  const StoreShell shell;
  CHECK(shell.out("pbtool decode tuesday.db --select @key") == kLiveKeys);
  CHECK(shell.out("pbtool decode tuesday.db --select @type --select @revision --select @size --to csv") ==
        "@type,@revision,@size\nk8s.io.api.core.v1.ConfigMap,6,71\nexample.com/v1/Backup,5,115\n"
        "k8s.io.api.coordination.v1.Lease,4,82\n");
  CHECK(shell.out("pbtool decode tuesday.db --where '@key ~ flags$' --to yaml") ==
        "apiVersion: v1\ndata:\n  checkout: \"off\"\nkind: ConfigMap\nmetadata:\n  name: flags\n  namespace: "
        "shop\n");
  CHECK(shell.out("pbtool decode tuesday.db --where 'spec.keep == 7' --select metadata.name") ==
        "\"nightly\"\n");
  CHECK(shell.out("gzip <tuesday.db | pbtool decode --select @key") == kLiveKeys);
}

TEST_CASE("--history has every revision, and a deleted object can be had from it") {
  const StoreShell shell;
  const std::string prices = "pbtool decode tuesday.db --history --where '@key ~ prices' ";
  CHECK(shell.out(prices + "--select @revision --select @deleted --to csv") ==
        "@revision,@deleted\n3,false\n7,false\n8,true\n");
  CHECK(shell.out(prices + "--where '@revision == 7' --to json") == Has{R"("vat":"19")"});
  CHECK(shell.out(prices + "--where '@deleted == true' --to json") == "null\n");
  CHECK(shell.err("pbtool decode $ITEM --history", kBolt) == Has{"--history"});
}

TEST_CASE("etcdctl's listings equal the snapshot") {
  const StoreShell shell;
  const std::string objects = shell.out("pbtool decode tuesday.db --to json");
  CHECK(shell.out("pbtool decode tuesday.json --to json") == objects);
  CHECK(shell.out("cat tuesday.json | pbtool decode --to json") == objects);
  CHECK(shell.out("jq -S . tuesday.json | pbtool decode --to json") == objects);
  CHECK(shell.out("pbtool decode tuesday.range --framing etcd --to json") == objects);
  CHECK(shell.out("pbtool diff tuesday.db tuesday.json").empty());
  CHECK(shell.out("pbtool guess tuesday.range") == Has{"--framing etcd"});
  CHECK(shell.warning(R"(sed 's/"count"/"more":true,"count"/' tuesday.json | pbtool decode --count)") ==
        Has{"--limit"});
}

TEST_CASE("keys over many pages, deleted ones, and values that are no objects") {
  const StoreShell shell;
  const auto value = [&](const std::string& key) {
    return shell.out("pbtool decode branches.db --to json --where '@key == " + key + "'");
  };
  CHECK(shell.out("pbtool decode branches.db --select @key | wc -l") == "125\n");
  shell.out("pbtool decode branches.db --select @key | LC_ALL=C sort -c");
  CHECK(value("key/007").empty());
  CHECK(value("key/008") == "\"YmFjaw==\"\n");
  CHECK(value("empty") == "\"\"\n");
  CHECK(value("large").size() == 13339);
  CHECK(shell.out("pbtool decode branches.db $ITEM --where '@key == item' --to json") == kBoltJson);
  CHECK(shell.warning("pbtool decode branches.db") ==
        "pbtool: warning: branches.db: some values are encrypted at rest, and are shown as bytes\n");
}

TEST_CASE("two snapshots are compared by key") {
  const StoreShell shell;
  CHECK(shell.differences("pbtool diff monday.db tuesday.db") ==
        Has{"~ /registry/configmaps/shop/flags: data[\"checkout\"]: \"on\" -> \"off\"\n- "
            "/registry/configmaps/shop/prices"});
  CHECK(shell.differences("pbtool diff tuesday.db monday.db --to json") ==
        Has{R"({"op":"added","key":"/registry/configmaps/shop/prices")"});
  shell.out("sed 's/L3JlZ2lzdHJ5L2NvbmZpZ21hcHMvc2hvcC9mbGFncw==/L2E=/' tuesday.json >renamed.json");
  CHECK(shell.differences("pbtool diff tuesday.db renamed.json") == Has{"1 added, 1 removed"});
  CHECK(shell.out("pbtool diff -q branches.db branches.db").empty());
}

TEST_CASE("stats sums whole records by type, or by a path") {
  const StoreShell shell;
  CHECK(shell.out("pbtool stats tuesday.db --to json") ==
        Has{R"({"value":"example.com/v1/Backup","bytes":115,"count":1})"});
  CHECK(shell.out("pbtool stats tuesday.db --by metadata.namespace --to json") ==
        "{\"value\":\"shop\",\"bytes\":186,\"count\":2}\n{\"value\":\"\",\"bytes\":82,\"count\":1}\n");
}

TEST_CASE("a store is only read") {
  const StoreShell shell;
  CHECK(shell.err("pbtool encode tuesday.db --out-framing etcd") == Has{"only read"});
  CHECK(shell.err("pbtool encode tuesday.db") == Has{"--out-framing varint"});
  shell.out(
      "pbtool encode tuesday.db --out-framing varint | pbtool decode --framing varint --to json |"
      "cmp - <(pbtool decode tuesday.db --to json)");
}

TEST_CASE("damage gives the good records, and then its place and cause") {
  const StoreShell shell;
  const std::string sound = shell.database();
  const size_t first_child = root_branch(sound) + 24;
  const auto list = [&](const std::string& bytes) {
    shell.write("bad.db", bytes);
    const Ran ran = shell.run("pbtool decode bad.db --select @key");
    CHECK(ran.status == 2);
    CHECK(ran.out == Has{"key/060"});
    return ran.err;
  };
  const auto pointing_to = [&](size_t page) {
    return std::string(sound).replace(first_child, 1, 1, static_cast<char>(page));
  };
  CHECK(list(sound.substr(0, 40000)) == Has{"bad.db: byte 40000: truncated"});
  CHECK(list(pointing_to(200)) ==
        Has{format("bad.db: byte {}: the database is damaged: this points to page 200", first_child - 8)});
  CHECK(list(pointing_to(first_child / kPage)) == Has{"is in the tree already"});
  CHECK(list(std::string(sound).replace(kPage + 70, 1, "x")) == Has{"meta pages has a wrong checksum"});

  std::string changed = shell.read("branches.db");
  shell.write("bad.db", changed.replace(changed.find("xxxxxxxx"), 1, "y"));
  CHECK(shell.err("pbtool decode -q bad.db") == Has{"SHA-256"});
  CHECK(shell.err("pbtool diff -q bad.db bad.db") == Has{"SHA-256"});
  CHECK(shell.err("head -c 500 tuesday.json | pbtool decode") == Has{"<stdin>:1:"});
}

TEST_CASE("no changed byte of a snapshot goes unnoticed") {
  const StoreShell shell;
  const std::string sound = shell.read("tuesday.db");
  Random random(16);
  for (int round = 0; round < 40; ++round) {
    // What a page says of itself is at its start.
    const size_t at = random.below(sound.size() / kPage) * kPage + random.below(96);
    std::string bytes = sound;
    bytes[at] = static_cast<char>(bytes[at] ^ (1 << random.below(8)));
    shell.write("bad.db", bytes);
    CHECK_MESSAGE(shell.run("pbtool decode bad.db").status == 2, at);
  }
}

}  // namespace
}  // namespace pbtool::test
