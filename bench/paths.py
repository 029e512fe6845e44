"""What each path costs beside a plain conversion, and how that grows. Times are CPU time, the best of three."""

import os
import random
import subprocess
from pathlib import Path

import workloads
from report import Bench, heading, row
from workloads import sub

PODS, GRAPH = "-t core.v1.PodList", "-t GraphDef"
EXAMPLES = "-t tensorflow.Example --framing varint examples.varint"
PODS_OUT, PODS_IN = f"decode {PODS} pods.binpb --to json -j1", f"encode {PODS} pods.json -j1"
GRAPH_OUT, EXAMPLES_OUT = f"decode {GRAPH} graph.binpb --to json -j1", f"decode {EXAMPLES} --to json -j1"

# The command, the one that it is held against, and the aim for the ratio of their times.
COSTS = {
    "YAML out": (f"decode {PODS} pods.binpb --to yaml -j1", PODS_OUT, 2),
    "YAML in": (f"encode {PODS} pods.yaml -j1", PODS_IN, 15),
    "Kubernetes JSON out": ("decode pods.k8s --to json -j1", PODS_OUT, 1.5),
    "Kubernetes JSON in": ("encode pods.k8s.json -j1", PODS_IN, 1.5),
    "Kubernetes YAML in": ("encode pods.k8s.yaml -j1", PODS_IN, 15),
    "colour": (f"{PODS_OUT} --color always", PODS_OUT, 2),
    "`--expand`": (f"{GRAPH_OUT} --expand", GRAPH_OUT, 1.5),
    "`--raw`": ("decode --raw graph.binpb -j1", GRAPH_OUT, 2),
    "three `**` selections": (f"{PODS_OUT} --select **.image --select **.name --select **.phase", PODS_OUT, 1.5),
    "`inspect`": (f"inspect {GRAPH} graph.binpb", GRAPH_OUT, 12),
    "`diff` of unrelated graphs": (f"diff {GRAPH} graph.binpb other/graph.binpb", GRAPH_OUT, 15),
    "`--flat`": (f"{EXAMPLES_OUT} --flat", EXAMPLES_OUT, 1),
    "`edit`": (f'edit {EXAMPLES} --delete features.feature["text"] -j1', EXAMPLES_OUT, 0.5),
    "`summary`": (f"summary {EXAMPLES} -j1", EXAMPLES_OUT, 1.5),
    "`fmt`": ("fmt pods.txtpb", f"encode {PODS} pods.txtpb -j1", 3),
    "1,000 golden files that name their schema": (
        "check 1000/headed 1000/out",
        "check 1000/plain 1000/out -s 1000/protos/f9.proto -t M9",
        2,
    ),
    "one type from 2,000 files": ("schema show -s 2000/protos p.M9", "schema show -s 2000/protos/f9.proto p.M9", 15),
}

# Each command is run at two sizes, with {n} as 200 and as 2,000.
GROWTH = {
    "a folder of `.proto` files": "schema list -s {n}/protos",
    "export as source": "schema export -s {n}/set.binpb --proto-dir {n}/exported",
    "files and types together": "check {n}/plain {n}/out -s {n}/set.binpb -t p.M9",
    "CSV with `**`": "decode -t GraphDef {n}/graph.binpb --to csv --select node.name --select **.op",
    "nested lists, unordered, with a tolerance": (
        "diff -s tree.proto -t Tree {n}/a.txtpb {n}/b.txtpb --unordered **.kids --abs-tol 1e-6"
    ),
}


def cpu_seconds(program: Path, folder: Path, words: str) -> float | None:
    """None if the command fails, as it does in a release that lacks it."""
    child = subprocess.Popen(
        [program, *words.split()], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_utime + usage.ru_stime if child.returncode == words.startswith("diff") else None


def best_costs(folder: Path, runs: list[tuple[Path, str]]) -> list[float | None]:
    """They take turns, so that a change in the machine's speed touches all alike."""
    rounds = [[cpu_seconds(program, folder, words) for program, words in runs] for _ in range(3)]
    return [min((time for time in times if time is not None), default=None) for times in zip(*rounds, strict=True)]


def write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def write_sized(folder: Path, count: int) -> None:
    """That many schemas, golden files and list elements."""
    for index in range(count):
        parents = sorted({index // 2, index // 3} - {index})
        imports = [f"f{parent}" for parent in parents] + ["google/protobuf/any", "google/protobuf/duration"]
        fields = "".join(f"M{parent} p{parent} = {number}; " for number, parent in enumerate(parents, 3))
        write(
            folder / f"protos/f{index}.proto",
            'syntax = "proto3"; package p;\n'
            + "".join(f'import "{name}.proto";\n' for name in imports)
            + f"message M{index} {{ string name = 1; map<string, string> labels = 2; {fields}}}\n",
        )
        golden = f'name: "n{index}"\n'
        write(folder / f"out/{index}.binpb", sub(1, f"n{index}"))
        write(folder / f"plain/{index}.txtpb", golden)
        write(folder / f"headed/{index}.txtpb", f"# proto-file: ../protos/f9.proto\n# proto-message: p.M9\n{golden}")
    write(folder / "graph.binpb", b"".join(sub(1, sub(1, f"n{node}"), sub(2, "Relu")) for node in range(3 * count)))
    rng = random.Random(1)
    lists = [[rng.random() for _ in range(40)] for _ in range(count // 20)]
    for side, noise in (("a", 0), ("b", 1e-8)):
        lists[0][0] += 1
        shuffled = [rng.sample(numbers, len(numbers)) for numbers in rng.sample(lists, len(lists))]
        kids = ["".join(f"kids {{ x: {number + noise} }}" for number in numbers) for numbers in shuffled]
        write(folder / f"{side}.txtpb", "".join(f"kids {{{each}}}\n" for each in kids))


def write_inputs(pbtool: Path, folder: Path, size: int) -> None:
    def make(words: str) -> None:
        subprocess.run([pbtool, *words.split()], cwd=folder, check=True)

    (folder / "other").mkdir(parents=True)
    workloads.write_all(folder, size)
    workloads.write_all(folder / "other", size, seed=2)
    label = sub(1, sub(1, "v1"), sub(2, "PodList"))
    write(folder / "pods.k8s", b"k8s\0" + label + sub(2, (folder / "pods.binpb").read_bytes()))
    write(folder / "tree.proto", 'syntax = "proto3"; message Tree { double x = 1; repeated Tree kids = 2; }')
    for extension in ("json", "yaml", "txtpb"):
        make(f"convert {PODS} pods.binpb -o pods.{extension}")
        make(f"convert pods.k8s -o pods.k8s.{extension}")
    for count in (200, 1000, 2000):
        write_sized(folder / str(count), count)
        make(f"schema export -s {count}/protos -o {count}/set.binpb")


def measure_paths(bench: Bench, size: int) -> None:
    folder = bench.work / "paths"
    write_inputs(bench.pbtool, folder, size)
    heading("path", "time", "times the plain command", "aim", "gain over the baseline")
    for name, (words, plain, aim) in COSTS.items():
        earlier = [(bench.baseline, words)] if bench.baseline else []
        own, base, *before = best_costs(folder, [(bench.pbtool, words), (bench.pbtool, plain), *earlier])
        if own is None or base is None:
            raise SystemExit(f"{name} failed")
        row(
            name,
            f"{own:.3f} s",
            f"{own / base:.1f}",
            f"{aim}",
            f"{before[0] / own:.1f}x" if before and before[0] else "",
        )
    heading("growth", "at 200", "at 2,000", "ratio")
    for name, words in GROWTH.items():
        short, long = best_costs(folder, [(bench.pbtool, words.format(n=count)) for count in (200, 2000)])
        if short is None or long is None:
            raise SystemExit(f"{name} failed")
        row(name, f"{short:.3f} s", f"{long:.3f} s", f"{long / short:.1f}")
