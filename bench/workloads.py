"""Writes the benchmark's inputs, the same ones for the same size and seed.

pods.binpb       k8s.io.api.core.v1.PodList   nested messages, short strings, maps
graph.binpb      tensorflow.GraphDef          many small messages, maps, oneofs
histogram.binpb  tensorflow.HistogramProto    packed doubles
examples.varint  tensorflow.Example           varint-delimited records: floats, ints, bytes
"""

import random
import struct
from collections.abc import Callable, Mapping
from pathlib import Path

DISTINCT = 3000  # elements generated per workload; they repeat until the size is reached


def varint(n: int) -> bytes:
    n &= (1 << 64) - 1
    out = bytearray()
    while n > 127:
        out.append(n & 127 | 128)
        n >>= 7
    return bytes(out + bytes([n]))


def num(field: int, n: int) -> bytes:
    return varint(field << 3) + varint(n)


def sub(field: int, *parts: str | bytes) -> bytes:
    body = b"".join(p.encode() if isinstance(p, str) else p for p in parts)
    return varint(field << 3 | 2) + varint(len(body)) + body


def entries(field: int, mapping: Mapping[str, str | bytes]) -> bytes:
    return b"".join(sub(field, sub(1, k), sub(2, v)) for k, v in sorted(mapping.items()))


def word(rng: random.Random) -> str:
    return "".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=rng.randint(3, 11)))


def pod(rng: random.Random) -> bytes:
    app = word(rng)
    when = num(1, rng.randint(1_700_000_000, 1_790_000_000)) + num(2, 0)
    labels = {word(rng): word(rng) for _ in range(rng.randint(2, 6))}
    notes = {"example.com/config": f'{{"name":"{word(rng)}","retries":{rng.randint(1, 9)}}}'}
    meta = (
        sub(1, f"{app}-{rng.getrandbits(40):x}")
        + sub(3, word(rng))
        + sub(5, f"{rng.getrandbits(128):032x}")
        + sub(6, str(rng.getrandbits(28)))
        + num(7, rng.randint(1, 50))
        + sub(8, when)
        + entries(11, labels)
        + entries(12, notes)
    )
    containers = b""
    for _ in range(rng.randint(1, 3)):
        quantities = {"cpu": sub(1, f"{rng.randint(1, 40) * 50}m"), "memory": sub(1, f"{rng.randint(1, 64) * 32}Mi")}
        containers += sub(
            2,
            sub(1, word(rng)),
            sub(2, f"example.com/{app}/{word(rng)}:v{rng.randint(1, 99)}"),
            *(sub(4, f"--{word(rng)}={word(rng)}") for _ in range(rng.randint(0, 5))),
            sub(6, sub(1, "http"), num(3, rng.randint(80, 65000)), sub(4, "TCP")),
            *(sub(7, sub(1, word(rng).upper()), sub(2, word(rng))) for _ in range(rng.randint(0, 8))),
            sub(8, entries(1, quantities), entries(2, quantities)),
            sub(14, "IfNotPresent"),
        )
    spec = containers + sub(3, "Always") + num(4, 30) + sub(6, "ClusterFirst") + sub(10, f"node-{rng.randint(1, 900)}")
    status = sub(1, "Running") + b"".join(
        sub(2, sub(1, kind), sub(2, "True"), sub(4, when)) for kind in ("Initialized", "Ready", "PodScheduled")
    )
    return sub(2, sub(1, meta), sub(2, spec), sub(3, status))


def node(rng: random.Random) -> bytes:
    def name() -> str:
        return "/".join(word(rng) for _ in range(rng.randint(2, 4)))

    shape = sub(7, *(sub(2, num(1, rng.choice([-1, 3, 64, 224, 1024]))) for _ in range(rng.randint(1, 4))))
    attrs = {"T": num(6, rng.choice([1, 3, 9])), "_output_shapes": sub(1, shape)}
    if rng.random() < 0.4:
        attrs.update(padding=sub(2, "SAME"), strides=sub(1, sub(3, bytes([1, 2, 2, 1]))), use_cudnn_on_gpu=num(5, 1))
    op = rng.choice(["Conv2D", "MatMul", "Relu", "BiasAdd", "Identity"])
    return sub(1, sub(1, name()), sub(2, op), *(sub(3, name()) for _ in range(rng.randint(0, 3))), entries(5, attrs))


def example(rng: random.Random) -> bytes:
    features = {
        "embedding": sub(2, sub(1, struct.pack("<32f", *(rng.gauss(0, 1) for _ in range(32))))),
        "tokens": sub(3, sub(1, *(varint(rng.randint(0, 50000)) for _ in range(rng.randint(10, 60))))),
        "label": sub(3, sub(1, varint(rng.randint(0, 999)))),
        "text": sub(1, sub(1, " ".join(word(rng) for _ in range(rng.randint(5, 25))))),
    }
    body = sub(1, entries(1, features))
    return varint(len(body)) + body


def fill(make: Callable[[random.Random], bytes], rng: random.Random, size: int) -> bytes:
    block = [make(rng) for _ in range(DISTINCT)]
    count = max(1, size * DISTINCT // sum(map(len, block)))
    return b"".join(block[i % DISTINCT] for i in range(count))


def write_all(out: Path, size: int, seed: int = 1) -> None:
    rng = random.Random(seed)
    (out / "pods.binpb").write_bytes(fill(pod, rng, size))
    (out / "graph.binpb").write_bytes(fill(node, rng, size))
    (out / "examples.varint").write_bytes(fill(example, rng, size))
    limits = fill(lambda r: struct.pack("<d", r.gauss(0, 100)), rng, size // 2)
    counts = fill(lambda r: struct.pack("<d", r.randint(0, 5000)), rng, size // 2)
    (out / "histogram.binpb").write_bytes(sub(6, limits) + sub(7, counts))


def write_graph_versions(out: Path, size: int) -> tuple[Path, ...]:
    """A graph; the same with a node inserted at the start and its last op changed; and a wholly different one."""
    nodes, others = (fill(node, random.Random(seed), size) for seed in (2, 3))
    first, old, new = (
        sub(1, sub(1, name), sub(2, op)) for name, op in (("first", "Abs"), ("last", "Relu"), ("last", "Tanh"))
    )
    paths = tuple(out / f"graph-{size}-{version}.binpb" for version in range(3))
    for path, content in zip(paths, (nodes + old, first + nodes + new, others), strict=True):
        path.write_bytes(content)
    return paths
