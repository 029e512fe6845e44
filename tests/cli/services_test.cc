// Methods, samples, and the types that a config file gives to files by their names.
#include "support/shell.h"

namespace pbtool::test {
namespace {

const std::string kDesk = " -s $SCHEMAS/service.proto ";

TEST_CASE("a method stands for its request or its reply") {
  const Shell shell;
  const auto type_of = [&](const std::string& options) {
    return shell.out("pbtool decode --select @type" + kDesk + options);
  };
  CHECK(type_of("--method desk.Tickets/Open") == "\"desk.Ticket\"\n");
  CHECK(type_of("--method /desk.Tickets/Open --response") == "\"desk.Receipt\"\n");
  CHECK(type_of("--method Archive.Open") == "\"desk.Receipt\"\n");
  CHECK(type_of("--method Close") == "\"desk.Receipt\"\n");
  CHECK(shell.err("pbtool decode --method Open" + kDesk) == Has{"desk.Tickets/Open, desk.Archive/Open"});
  CHECK(shell.err("pbtool decode --method desk.Tickets/Opne" + kDesk) == Has{"desk.Tickets/Open"});
  CHECK(shell.err("pbtool decode --response -t Ticket" + kDesk) == Has{"--method"});
  CHECK(shell.err("pbtool decode --method Close -t Ticket" + kDesk) == Has{"neither --type"});
  CHECK(shell.out("pbtool schema list --services" + kDesk) ==
        "desk.Archive/Open\ndesk.Tickets/Close\ndesk.Tickets/Open\n");
  CHECK(shell.out("pbtool schema show Archive" + kDesk) ==
        Has{"service Archive {\n  rpc Open(desk.Receipt) returns (desk.Ticket);\n}"});
}

TEST_CASE("a sample has each field once, with its type, and stops where it would repeat") {
  const Shell shell;
  CHECK(shell.out("pbtool schema sample --method Tickets/Open" + kDesk) == R"(# proto-message: desk.Ticket

title: ""  # string
token: ""  # string
linked {  # map<string, desk.Ticket>
  key: ""  # string
  value {  # desk.Ticket
  }
}
extra {  # google.protobuf.Any
  type_url: ""  # string
  value: ""  # bytes
}
parent {  # desk.Ticket; or priority
}
)");
  shell.out(R"(
    for type in kinds2.All kinds3.All kinds2.Route core.v1.Pod SavedModel FileDescriptorSet; do
      for to in text json yaml; do
        pbtool schema sample -s $SCHEMAS/kinds2.proto -s $SCHEMAS/kinds3.proto $type --to $to |
          pbtool encode -s $SCHEMAS/kinds2.proto -s $SCHEMAS/kinds3.proto -t $type --from $to --strict >/dev/null
      done
    done)");
}

TEST_CASE("[[files]] gives each file its type, framing and schema") {
  const Shell shell;
  shell.out("mkdir conf out; cp $SCHEMAS/{service,kinds3}.proto conf");
  shell.write("conf/a.toml",
              "ignore = ['id']\ntype = 'HistogramProto'\n[[files]]\nmatch = '*.items'\ntype = "
              "'Item'\nframing = 'varint'\nschema = 'kinds3.proto'\n"
              "[[files]]\nmatch = '*.receipt.*'\ntype = 'Receipt'\nschema = ['service.proto']\n");
  shell.write("out/a.items", "\x09" + kBolt);
  shell.write("out/b.receipt.binpb", wire("08 07"));
  shell.write("out/c.binpb", wire("09 000000000000f03f"));
  CHECK(shell.out("pbtool decode --config conf/a.toml out --to json") ==
        kBoltJson + "{\"id\":\"7\"}\n{\"min\":1}\n");
  CHECK(shell.out("pbtool decode --config conf/a.toml out/b.* -t Int32Value") == "value: 7\n");
  shell.out("pbtool check --config conf/a.toml golden out --update");
  CHECK(shell.read("golden/b.receipt.txtpb") == Has{"id: 7"});
  shell.out(
      "pbtool edit --config conf/a.toml -i out --set id=8; pbtool check --config conf/a.toml golden out");
  CHECK(shell.read("out/b.receipt.binpb") == wire("08 08"));

  const auto refusal = [&](const std::string& config) {
    return shell.err("cat >bad.toml; pbtool decode --config bad.toml out", config);
  };
  CHECK(refusal("[[files]]\ntype = 'A'\n") == Has{"needs a pattern"});
  CHECK(refusal("[[files]]\nmatch = '*'\nfarming = 'varint'\n") ==
        Has{"bad.toml:3:1: unknown key \"farming\"\n  hint: did you mean framing?"});
  CHECK(refusal("[files]\nmatch = '*'\n") == Has{"[[files]]"});
}

}  // namespace
}  // namespace pbtool::test
