// Paths and tests in the shape that Kubernetes prints, and the kinds that extend it.
#include "base/format.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

const std::string kWebPod = R"(apiVersion: v1
kind: Pod
metadata: {name: web, labels: {app: shop}, creationTimestamp: "2026-02-01T00:00:00Z"}
spec:
  containers:
  - name: app
    resources: {limits: {memory: 1Gi}}
    readinessProbe: {httpGet: {port: http}}
    livenessProbe: {tcpSocket: {port: 80}}
  volumes:
  - {name: keys, secret: {secretName: tls}}
)";

TEST_CASE("paths follow the printed shape, in an object and in a watch") {
  const Shell shell;
  shell.out(R"(pbtool encode --from yaml -o pod
               pbtool decode pod --to json | jq -c '{type: "ADDED", object: .}' | pbtool encode -o watch)",
            kWebPod);
  for (const auto& [file, start] : {std::pair("pod", ""), std::pair("watch", "object.")}) {
    const auto ask = [&, name = file, prefix = start](const char* option, const char* text) {
      return shell.out(format("pbtool decode {} --to json {} '{}{}'", name, option, prefix, text));
    };
    CHECK(ask("--select", "kind") == "\"Pod\"\n");
    CHECK(ask("--select", "spec.volumes.secret.secretName") == "\"tls\"\n");
    CHECK(ask("--select", "**.secret.secretName") == "\"tls\"\n");
    CHECK(ask("--select", "spec.volumes[secret.secretName=tls].name") == "\"keys\"\n");
    CHECK(ask("--select", "metadata.labels.app") == "\"shop\"\n");
    CHECK(ask("--count --where", "apiVersion == v1") == "1\n");
    CHECK(ask("--count --where", "spec.containers.livenessProbe.tcpSocket.port == 80") == "1\n");
    CHECK(ask("--count --where", "spec.containers.readinessProbe.httpGet.port == http") == "1\n");
    CHECK(ask("--count --where", "spec.containers.readinessProbe.httpGet.port >= 0") == "0\n");
    CHECK(ask("--count --where", "metadata.creationTimestamp ~ ^2026-02") == "1\n");
  }
  CHECK(shell.err("pbtool decode pod --select spec.volumes.secrte") == Has{"did you mean secret?"});
}

TEST_CASE("edit and diff take printed paths, and quantities compare by value") {
  const Shell shell;
  shell.out("pbtool encode --from yaml -o pod", kWebPod);
  CHECK(shell.out("pbtool edit pod --set spec.volumes.secret.secretName=new --set metadata.labels.tier=a "
                  "--set 'spec.containers[0].startupProbe.httpGet.port=8080' -o edited; "
                  "pbtool decode edited --to json | jq -c '[.metadata.labels, .spec.volumes[0].secret, "
                  ".spec.containers[0].startupProbe]'") ==
        R"([{"app":"shop","tier":"a"},{"secretName":"new"},{"httpGet":{"port":8080}}])"
        "\n");
  CHECK(shell.out("pbtool diff pod edited --ignore spec.volumes.secret --ignore metadata.labels.tier "
                  "--ignore spec.containers.startupProbe") == std::string());
  CHECK(shell.out("pbtool edit pod --keep kind --keep metadata.name | pbtool decode --select kind") ==
        "\"Pod\"\n");
  CHECK(shell.err("pbtool edit pod --set kind=Job") == Has{"names the record's type"});
  const std::string diff = "pbtool diff pod - --unordered spec.containers";
  CHECK(shell.out(diff, replaced(kWebPod, {{"1Gi", "1073741824"}})) == std::string());
  CHECK(shell.differences(diff, replaced(kWebPod, {{"1Gi", "1G"}})) == Has{R"("1Gi" -> "1G")"});
}

TEST_CASE("len() counts the elements of an array in stored JSON, as it does those of a list") {
  const Shell shell;
  shell.write(
      "a.json",
      R"({"kind":"A","apiVersion":"a.example/v1","three":[1,[2,3],{}],"none":[],"map":{"a":1,"b":2}})");
  for (const char* test :
       {"len(three) == 3", "len(three[1]) == 2", "len(none) == 0", "none", "len(map[*]) == 2"})
    CHECK_MESSAGE(shell.out(format("pbtool decode a.json --count --where '{}'", test)) == "1\n",
                  std::string(test));
}

TEST_CASE("tests and edits go by what is printed, in a watch event and in stored JSON too") {
  const Shell shell;
  const std::string pod = R"({"kind":"Pod","apiVersion":"v1","spec":{"containers":[{"resources":{"limits":)"
                          R"({"memory":"1Gi"}},"livenessProbe":{"tcpSocket":{"port":80}}}]}})";
  shell.write("pod.json", pod);
  shell.write("event.json", R"({"type":"ADDED","object":)" + pod + "}");
  shell.write("own.json", R"({"kind":"A","apiVersion":"a.example/v1","versions":[{},"v1","v2"]})");
  shell.out("pbtool encode pod.json -o pod; pbtool encode event.json --framing k8s-watch -o watch");
  CHECK(shell.out("pbtool decode pod --where '!spec.nodeName' --count") == "1\n");
  CHECK(shell.out("pbtool decode pod --where spec.hostNetwork --count") == "0\n");
  CHECK(shell.out("pbtool decode pod --where spec.containers.name --count") == "1\n");
  CHECK(shell.out("pbtool decode watch --select object.spec.containers.resources.limits.memory --to json") ==
        "\"1Gi\"\n");
  CHECK(shell.out("pbtool decode own.json --where 'versions == v2' --count") == "1\n");
  CHECK(shell.out("pbtool decode own.json --where 'versions == v3' --count") == "0\n");
  CHECK(shell.err(
            "pbtool edit pod --set 'spec.containers[0].livenessProbe.tcpSocket.port=99999999999' -o new") ==
        Has{"out of range"});
}

const std::string kProperties =
    R"({"a":{"$ref":"#/b","default":{"z":1,"y":[]},"maximum":1e+21,"minimum":1e-7,"multipleOf":0.05,)"
    R"("enum":["x",null],"x-kubernetes-list-type":"map"},)"
    R"("b":{"maximum":123456789012345680000,"minimum":0,"items":{"type":"string"},"additionalProperties":false},)"
    R"("c":{"items":[{"type":"number"}],"additionalProperties":{"maxLength":63},"dependencies":{"k":["v"]}}})";

TEST_CASE("a CRD goes into an envelope only on request, and comes back as the server shows it") {
  const Shell shell;
  const std::string crd = R"({"kind":"CustomResourceDefinition","apiVersion":"apiextensions.k8s.io/v1",)"
                          R"("spec":{"versions":[{"schema":{"openAPIV3Schema":{"properties":)" +
                          kProperties + "}}}]}}";
  shell.write("crd.json", crd);
  CHECK(trim(shell.out("pbtool encode crd.json")) == crd);
  CHECK(shell.out("pbtool encode crd.json --framing k8s | tee crd").starts_with("k8s"));
  CHECK(shell.out("pbtool diff crd.json crd") == std::string());
  const auto select = [&](const char* path) {
    return shell.out(format(
        "pbtool decode crd --to json --select 'spec.versions.schema.openAPIV3Schema.properties{}'", path));
  };
  CHECK(select("") == kProperties + "\n");
  CHECK(select(".$ref") == "\"#/b\"\n");
  CHECK(select("[b].items.type") == "\"string\"\n");
  CHECK(select(".b.items.type") == "\"string\"\n");
  CHECK(select("[c].items[0].type") == "\"number\"\n");
  CHECK(select(".additionalProperties.maxLength") == "63\n");
  CHECK(select("[enum=x].default.z") == "1\n");
}

}  // namespace
}  // namespace pbtool::test
