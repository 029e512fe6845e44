"""How time and memory grow with the input, for shapes that are friendly and for those that are not."""

from collections.abc import Callable

from measure import Command, best_times
from report import Bench, heading, require, row
from workloads import num, sub, varint

SCHEMA = """
syntax = "proto3";
message Shape {
  repeated string first = 1;
  repeated int64 second = 2 [packed = false];
  map<string, int64> entries = 3;
  Shape inner = 4;
  bytes payload = 5;
}
"""
LEVELS = 200

Forms = tuple[bytes, str]  # one message as binary and as text format


def reversed_map(count: int) -> Forms:
    keys = [(f"key-{n:07}", n) for n in range(count, 0, -1)]
    binary = b"".join(sub(3, sub(1, key), num(2, n)) for key, n in keys)
    return binary, "".join(f'entries {{ key: "{key}" value: {n} }}\n' for key, n in keys)


def descending_fields(count: int) -> Forms:
    binary = b"".join(num(2, n) + sub(1, "some words") for n in range(count))
    return binary, "".join(f'second: {n}\nfirst: "some words"\n' for n in range(count))


def deep_payload(count: int) -> Forms:
    payload = "x" * 32 * count
    heads, size = [], len(sub(5, payload))
    for _ in range(LEVELS):
        heads.append(varint(4 << 3 | 2) + varint(size))
        size += len(heads[-1])
    return b"".join(reversed(heads)) + sub(5, payload), f'{"inner {" * LEVELS} payload: "{payload}" {"}" * LEVELS}'


SHAPES: dict[str, Callable[[int], Forms]] = {
    "a million map entries in reverse order": reversed_map,
    "two million fields, each pair descending": descending_fields,
    f"32 MB of bytes {LEVELS} levels deep": deep_payload,
}


def growth_row(what: str, direction: str, short: Command, long: Command, size: int) -> None:
    short_time, long_time = best_times([short, long], [3, 1], 3)
    beyond = long.peak_mib() - size / 2**20
    row(
        what,
        direction,
        f"{short_time:.3f} s",
        f"{long_time:.3f} s",
        f"{long_time / short_time:.1f}",
        f"{beyond:.0f} MiB",
    )


def measure_growth(bench: Bench) -> None:
    heading("shape", "direction", "a tenth", "all", "ratio", "peak beyond the input")
    graph, tenfold = bench.work / "graph.binpb", bench.work / "tenfold.binpb"
    tenfold.write_bytes(graph.read_bytes() * 10)
    decode = Command([bench.pbtool, "decode", "-t", "tensorflow.GraphDef"])
    growth_row("ten times `graph`", "decode", decode.plus(graph), decode.plus(tenfold), tenfold.stat().st_size)

    (bench.work / "shape.proto").write_text(SCHEMA)
    for what, make in SHAPES.items():
        for name, (binary, text) in (("short", make(100_000)), ("long", make(1_000_000))):
            (bench.work / f"{name}.binpb").write_bytes(binary)
            (bench.work / f"{name}.txtpb").write_text(text)
        tool = {
            verb: Command([bench.pbtool, verb, "-s", bench.work / "shape.proto", "-t", "Shape"])
            for verb in ("decode", "encode")
        }
        canonical = [tool["encode"].plus(bench.work / f"short.{end}").output() for end in ("binpb", "txtpb")]
        require(canonical[0] == canonical[1], what)
        for verb, end in (("decode", "binpb"), ("encode", "txtpb")):
            short, long = bench.work / f"short.{end}", bench.work / f"long.{end}"
            growth_row(what, verb, tool[verb].plus(short), tool[verb].plus(long), long.stat().st_size)


def measure_huge(bench: Bench) -> None:
    """One message of 3 GiB, which is more than protoc takes."""
    graph, huge = bench.work / "graph.binpb", bench.work / "huge.binpb"
    nodes = graph.read_bytes()
    copies = 3 * 2**30 // len(nodes) + 1
    with huge.open("wb") as file:
        for _ in range(copies):
            file.write(nodes)
    decode = Command([bench.pbtool, "decode", "-t", "tensorflow.GraphDef"])
    counted = Command(["bash", "-o", "pipefail", "-c", '"$@" | wc -c', "-", *decode.words, huge])
    require(int(counted.output()) == copies * len(decode.plus(graph).output()), "3 GiB")
    size = huge.stat().st_size
    heading("one message", "binary to text", "peak beyond the input")
    row(
        f"{size / 2**30:.2f} GiB",
        f"{decode.plus(huge).seconds(1):.1f} s",
        f"{decode.plus(huge).peak_mib() - size / 2**20:.0f} MiB",
    )
    huge.unlink()
