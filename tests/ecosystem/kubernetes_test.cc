// Kubernetes' envelope and JSON shape, and what etcdctl makes of them.
#include "base/format.h"
#include "base/go_duration.h"
#include "ecosystem/kubernetes/quantity.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

// Every plain field is written, in order of number: the name, five empty strings, a generation and a null
// time.
const std::string kLease = wire(
    "'k8s' 00  0a 1f 0a 16 'coordination.k8s.io/v1' 12 05 'Lease'"
    "12 21  0a 11 0a 01 'a' 12 00 1a 00 22 00 2a 00 32 00 38 00 42 00  12 0c 10 00 22 08 08 01 10 80 ca b5 "
    "ee 01  1a 00 22 00");

const std::string kLeaseJson =
    R"({"kind":"Lease","apiVersion":"coordination.k8s.io/v1","metadata":{"name":"a"},)"
    R"("spec":{"leaseDurationSeconds":0,"renewTime":"1970-01-01T00:00:01.500000Z"}})"
    "\n";

const std::string kManifest = R"(# As people write it.
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {tier: "no"}
spec:
  hostNetwork: yes
  containers:
  - name: app
    resources:
      limits: &small {cpu: 0.5, memory: 1.5Gi}
      requests: *small
    readinessProbe: {httpGet: {port: http}}
    livenessProbe: {tcpSocket: {port: 80}}
  volumes:
  - name: keys
    secret: {secretName: s, defaultMode: 0400}
)";

TEST_CASE("an envelope names its type, and every format finds the way back to its bytes") {
  const Shell shell;
  CHECK(shell.out("pbtool decode --to json", kLease) == kLeaseJson);
  CHECK(shell.out("pbtool decode --to yaml", kLease) ==
        "apiVersion: coordination.k8s.io/v1\nkind: Lease\nmetadata:\n  name: a\nspec:\n  "
        "leaseDurationSeconds: 0\n"
        "  renewTime: \"1970-01-01T00:00:01.500000Z\"\n");
  CHECK(shell.out("pbtool decode", kLease) == Has{"# proto-message: k8s.io.api.coordination.v1.Lease\n"});
  for (const std::string to : {"--to json", "--to yaml", "--to text", "--to binary", "--raw"}) {
    CHECK(shell.out("pbtool decode " + to + " | pbtool encode" + (to == "--raw" ? " --raw" : ""), kLease) ==
          kLease);
  }
}

TEST_CASE("a manifest as people write it") {
  const std::string json = Shell().out("pbtool encode | pbtool decode --to json", kManifest);
  CHECK(json == Has{R"("volumes":[{"name":"keys","secret":{"secretName":"s","defaultMode":256}}])"});
  CHECK(json == Has{R"("requests":{"cpu":"500m","memory":"1536Mi"})"});
  CHECK(json ==
        Has{R"("livenessProbe":{"tcpSocket":{"port":80}},"readinessProbe":{"httpGet":{"port":"http"}})"});
  CHECK(json == Has{R"("hostNetwork":true},"status":{})"});
  CHECK(Shell().out("pbtool convert --to json --select spec.containers.name", kManifest) == "\"app\"\n");
}

TEST_CASE("quantities are stored as the API server stores them") {
  for (const auto& [given, stored] : {std::pair{"0.5", "500m"},
                                      {"1.5Gi", "1536Mi"},
                                      {"1000", "1k"},
                                      {"1500", "1500"},
                                      {"1024Mi", "1Gi"},
                                      {"0.5Ki", "512"},
                                      {"1.1Ki", "1126400m"},
                                      {"1e4", "10e3"},
                                      {"1000m", "1"},
                                      {"0.0", "0"},
                                      {"007", "007"},
                                      {"+3Ki", "+3Ki"},
                                      {"1.500", "1.500"},
                                      {"-.1", "-100m"},
                                      {"0.1n", "1n"},
                                      {"16Ei", "9223372036854775807"}}) {
    CHECK(canonical_quantity(given) == stored);
  }
  for (const char* bad : {"", "1GB", "1K", "1.2.3", "e3", "1e"})
    CHECK(error_of([&] { canonical_quantity(bad); }) == Has{"not a quantity"});
}

TEST_CASE("mistakes in a manifest have their place") {
  const Shell shell;
  CHECK(shell.err("pbtool encode", "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - imgae: x\n") ==
        Has{"<stdin>:5:5: spec.containers[0]: unknown field \"imgae\" in k8s.io.api.core.v1.Container\n  "
            "hint: did you mean image?"});
  CHECK(shell.err("pbtool encode", "apiVersion: apps/v1\nkind: Deploymnet\n") ==
        Has{"did you mean Deployment?"});
  CHECK(shell.err("pbtool encode", "apiVersion: v1\nkind: Pod\nspec: [\n") == Has{"invalid YAML"});
  CHECK(
      shell.err("pbtool convert --to json",
                "apiVersion: v1\nkind: Pod\n---\napiVersion: v1\nkind: Service\nspec: {containers: []}\n") ==
      Has{"<stdin>:6:8"});
}

TEST_CASE("nothing changes its value or its kind in silence") {
  const Shell shell;
  CHECK(shell.err("pbtool encode", "apiVersion: v1\nkind: Secret\ndata: {p: hunter2}") == Has{"stringData"});
  CHECK(shell.err("pbtool encode", "apiVersion: apps/v1\nkind: Deployment\nspec: {replicas: '010'}") ==
        Has{"expected an integer"});
  CHECK(shell.err("pbtool encode", "apiVersion: v1\nkind: ConfigMapList\nitems: [{kind: Secret}]") ==
        Has{"a ConfigMap belongs here"});
  CHECK(shell.out("pbtool convert --to json",
                  "apiVersion: v1\nkind: List\nitems: [{a: 0644, b: yes, c: 'yes'}]") ==
        Has{R"({"a":420,"b":true,"c":"yes"})"});
  CHECK(shell.run("pbtool decode -t core.v1.ConfigMap", kLease).err ==
        Has{"the data says that it is a \"Lease\""});
  shell.write("lease", kLease);
  shell.out("pbtool encode -o pod; pbtool decode lease pod | pbtool encode --skip 1 | cmp - pod", kManifest);
}

TEST_CASE("a manifest of several kinds goes through every command") {
  const Shell shell;
  shell.write("all.yaml",
              kManifest +
                  "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {a: b}\n"
                  "---\napiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nsize: 3\n");
  CHECK(shell.out("pbtool convert all.yaml --to text --select @type") ==
        "\"k8s.io.api.core.v1.Pod\"\n\"k8s.io.api.core.v1.ConfigMap\"\n\"example.com/v1/Widget\"\n");
  CHECK(shell.out("pbtool convert all.yaml --to text --select metadata.name") == "\"web\"\n\"c\"\n\"w\"\n");
  CHECK(shell.out("pbtool convert all.yaml --to text --select spec.containers.name") == "\"app\"\n");
  CHECK(shell.out("pbtool convert all.yaml --to text --where 'size == 3' --select @index") == "2\n");
  CHECK(shell.run("pbtool convert all.yaml --to text --select spec.containerz").err == Has{"containers"});

  shell.out("pbtool encode all.yaml --framing varint -o all.bin");
  CHECK(shell.err("pbtool decode all.bin") == Has{"--framing varint"});
  CHECK(shell.out("pbtool decode all.bin --framing varint --to json") ==
        shell.out("pbtool convert all.yaml --to json"));
  shell.out("pbtool decode all.bin --framing varint | pbtool encode --framing varint | cmp - all.bin");
  shell.out("pbtool diff all.yaml all.bin --framing varint");
  shell.out("sed 's/a: b/a: c/' all.yaml >other.yaml");
  CHECK(shell.differences("pbtool diff all.yaml other.yaml") == Has{R"(data["a"])"});
  CHECK(shell.differences("pbtool check all.yaml other.yaml") == Has{R"(data["a"])"});
  shell.out("pbtool diff all.yaml other.yaml --ignore data");
  shell.out("sed 's/ConfigMap/Secret/; s/a: b/a: Yg==/' all.yaml >secret.yaml");
  CHECK(shell.differences("pbtool diff all.yaml secret.yaml") == Has{"Secret"});
}

TEST_CASE("what etcdctl prints") {
  const Shell shell;
  CHECK(shell.out("pbtool decode --to json", kLease + "\n") == kLeaseJson);
  CHECK(shell.out("pbtool decode --to json", "/registry/leases/x/a\n" + kLease + "\n") == kLeaseJson);
  CHECK(shell.err("pbtool decode", "/a\n" + kLease + "\n/b\n" + kLease + "\n") == Has{"-w json"});
  CHECK(shell.err("pbtool decode --to yaml") == Has{"the input is empty"});
  CHECK(shell.err("pbtool decode --to json", "k8s:enc:aescbc:v1:key:\x9f") == Has{"encrypted at rest"});
  CHECK(shell.err("pbtool decode", "/a\nk8s:enc:kms:v2:key:\x9f") ==
        Has{"encrypted at rest (provider \"kms\")"});
  const std::string custom =
      R"({"apiVersion":"example.com/v1","kind":"Widget","z":9007199254740993,"a":"\u003c"})"
      "\n";
  CHECK(shell.out("pbtool decode", "/registry/widgets/a\n" + custom) == custom);
  CHECK(shell.out("pbtool decode --to yaml", custom) ==
        "apiVersion: example.com/v1\nkind: Widget\nz: 9007199254740993\na: \"<\"\n");
  CHECK(shell.out("pbtool encode", custom) == custom);
  CHECK(shell.out("pbtool encode --out-framing varint | pbtool decode --framing varint --to json", custom) ==
        custom);
  CHECK(shell.run("pbtool convert --to json", "apiVersion: v1\nkind: POD\n").err == Has{"are not checked"});
  CHECK(shell.out("pbtool inspect", custom) == Has{"stored as JSON"});
  CHECK(shell.err("pbtool inspect --from json", custom) == Has{"stored as JSON"});
  CHECK(shell.err("pbtool encode", custom + custom) == Has{"there are several records"});
  CHECK(shell.out("pbtool encode --skip 1", custom + kLeaseJson) == kLease);
  for (const std::string slip : {"app/v1", "networking.k8s.io/v7", "networking.k8.io/v1", "v1"})
    CHECK(shell.err("pbtool encode", "apiVersion: " + slip + "\nkind: Ingress\n") == Has{"is not bundled"});
  CHECK(shell.err("pbtool encode", "apiVersion: storage.k8.io/v1\nkind: StorageClass\n") ==
        Has{"did you mean storage.k8s.io/v1?"});
  CHECK(shell.out("pbtool encode", "apiVersion: networking.gke.io/v1\nkind: Ingress\n") ==
        R"({"apiVersion":"networking.gke.io/v1","kind":"Ingress"})"
        "\n");
  CHECK(shell.run("pbtool convert -o a.txtpb", custom).err == Has{"written as JSON, although"});
  CHECK(shell.out("pbtool encode -o a.binpb; cat a.binpb", custom) == custom);
}

TEST_CASE("a damaged envelope has its fault placed, and can be inspected however it is packed") {
  const Shell shell;
  for (size_t size = 4; size + 4 < kLease.size(); size += 5)
    CHECK(shell.err("pbtool decode", kLease.substr(0, size)) == Has{"truncated"});
  const std::string value = "/a\n" + kLease.substr(0, 50);
  CHECK(shell.err("pbtool decode", value) == Has{"byte 40: in the Kubernetes envelope: truncated"});
  const std::string rows = shell.run("pbtool inspect", value).out;
  CHECK(rows == Has{"\"Lease\""});
  CHECK(shell.run("pbtool inspect --framing k8s", "xyz").out == Has{"78 79 7a"});
  CHECK(shell.run("gzip | pbtool inspect", value).out == rows);
  CHECK(shell.run("base64 | pbtool inspect --from base64", value).out == rows);
  CHECK(shell.err("pbtool decode", replaced("/a\n" + kLease + "\n", {{"\n", "\r\n"}})) ==
        Has{"has become CRLF"});
}

TEST_CASE("a kind that is not bundled can be loaded, and fields of another version are named") {
  const Shell shell;
  const std::string widget = wire("'k8s' 00 0a 0e 0a 04 'x/v1' 12 06 'Widget' 12 04 08 05 10 07 1a 00 22 00");
  CHECK(shell.err("pbtool decode", widget) == Has{"with -s, or see its fields with --raw"});
  shell.write("w.proto", "syntax = 'proto2'; package x.v1; message Widget { optional int64 size = 1; }");
  const Ran ran = shell.run("pbtool decode -s w.proto --to json", widget);
  CHECK(ran.out == "{\"kind\":\"Widget\",\"apiVersion\":\"x/v1\",\"size\":5}\n");
  CHECK(ran.err == Has{"byte 24: unknown field 2 of x.v1.Widget (varint 7)"});
}

TEST_CASE("a watch stream holds whole objects of any kind") {
  const Shell shell;
  const std::string events =
      R"({"type":"ADDED","object":)" + kLeaseJson.substr(0, kLeaseJson.size() - 1) + "}\n" +
      R"({"type":"ERROR","object":{"kind":"Status","apiVersion":"v1","metadata":{},"code":410}})"
      "\n";
  const std::string stream = shell.out("pbtool encode", events);
  CHECK(stream.starts_with(wire("00000057 0a 05 'ADDED' 12 4e 0a 4c") + kLease));
  CHECK(shell.out("pbtool decode --to json", stream) == events);
  CHECK(shell.out("pbtool decode | pbtool encode", stream) == stream);
}

TEST_CASE("--dialect forces either shape") {
  const Shell shell;
  CHECK(shell.out("pbtool decode --to json --dialect proto", kLease) ==
        Has{R"("renewTime":{"seconds":"1","nanos":500000000})"});
  const std::string bare = shell.out("pbtool decode --to binary --out-framing none", kLease);
  CHECK(shell.out("pbtool decode -t coordination.v1.Lease --to json --dialect k8s", bare) == kLeaseJson);
  CHECK(shell.out("pbtool encode -t coordination.v1.Lease --dialect k8s --out-framing k8s", bare) == kLease);
}

TEST_CASE("a Secret's value may be wrapped, and a key that is not UTF-8 is warned of") {
  const Shell shell;
  CHECK(shell.out("pbtool convert --to json",
                  "apiVersion: v1\nkind: Secret\ndata:\n  a: |\n    YWJj\n    ZA==\n") ==
        Has{R"("a":"YWJjZA==")"});
  CHECK(shell.run("pbtool decode -t core.v1.ConfigMap --dialect k8s --to json", wire("12 05 0a 01 ff 12 00"))
            .err == Has{"U+FFFD"});
}

TEST_CASE("quantities at the edges of their grammar") {
  CHECK(canonical_quantity("1.000000000000000000000") == "1");
  CHECK(error_of([] { canonical_quantity("1e+-3"); }) == Has{"not a quantity"});
}

TEST_CASE("durations are spelled as in Go") {
  const std::pair<int64_t, std::string> spellings[] = {{0, "0s"},
                                                       {999, "999ns"},
                                                       {1100, "1.1µs"},
                                                       {-2'200'000, "-2.2ms"},
                                                       {60'000'000'000, "1m0s"},
                                                       {3'720'500'000'000, "1h2m0.5s"},
                                                       {INT64_MAX, "2562047h47m16.854775807s"},
                                                       {INT64_MIN, "-2562047h47m16.854775808s"}};
  for (const auto& spelling : spellings) {
    CHECK(go_duration_text(spelling.first) == spelling.second);
    CHECK(parse_go_duration(spelling.second) == spelling.first);
  }
  CHECK(parse_go_duration("+1.5h.5us") == 5'400'000'000'500);
  for (const char* wrong :
       {"", "1", "s", ".s", "1.2.3s", "1d", "2562047h47m16.854775808s", "99999999999999999999ns"})
    CHECK(error_of([&] { parse_go_duration(wrong); }) == Has{"not a duration"});
  CHECK(Shell().out("pbtool convert -t meta.v1.Duration --dialect k8s --from json --to json", "\"90s\"") ==
        "\"1m30s\"\n");
}

}  // namespace
}  // namespace pbtool::test
