"""Runs pbtool beside its peers, checks that they agree, and prints Markdown tables. Start it with bench/run."""

import argparse
import json
import os
import tempfile
from pathlib import Path

import datasets
import paths
import shapes
import stores
import workloads
from measure import Command, best_times
from report import Bench, heading, require, row

TYPES = {
    "pods": "k8s.io.api.core.v1.PodList",
    "graph": "tensorflow.GraphDef",
    "histogram": "tensorflow.HistogramProto",
}
OWN_RUNS = 7


def compare_directions(bench: Bench, name: str) -> None:
    kind = TYPES[name]
    binary, text, as_json, schema = (bench.work / f"{name}.{end}" for end in ("binpb", "txtpb", "json", "set.binpb"))
    Command([bench.pbtool, "schema", "export", kind, "-o", schema]).output()
    decode, encode = (Command([bench.pbtool, verb, "-t", kind]) for verb in ("decode", "encode"))
    protoc: list[str | Path] = [bench.protoc, f"--descriptor_set_in={schema}"]
    buf = Command([bench.buf, "convert", schema, "--type", kind])
    upb = Command([bench.upb, schema, kind])

    def json_of(direction: str, output: bytes) -> object:
        if direction == "binary to JSON":
            return json.loads(output)
        (bench.work / "theirs.binpb").write_bytes(output)
        return json.loads(decode.plus(bench.work / "theirs.binpb", "--to=json").output())

    directions = {
        "binary to text": (decode.plus(binary), "protoc", Command([*protoc, f"--decode={kind}"], binary)),
        "binary to JSON": (decode.plus(binary, "--to=json"), "buf", buf.plus("--from", binary, "--to=-#format=json")),
        "text to binary": (encode.plus(text), "protoc", Command([*protoc, f"--encode={kind}"], text)),
        "JSON to binary": (encode.plus(as_json), "buf", buf.plus("--from", as_json, "--to=-#format=binpb")),
    }
    for direction, (own, peer_name, peer) in directions.items():
        ours, theirs = own.output(), peer.output()
        if direction == "binary to text":
            text.write_bytes(theirs)
            require(ours == theirs, f"{name}, {direction}")
        elif direction == "binary to JSON":
            as_json.write_bytes(theirs)
            require(json.loads(ours) == json.loads(theirs), f"{name}, {direction}")
        else:
            # The peers write fields and map entries in an order of their own, so theirs is put in ours.
            (bench.work / "theirs.binpb").write_bytes(theirs)
            ordered = encode.plus(bench.work / "theirs.binpb").output()
            require(ours == ordered == binary.read_bytes(), f"{name}, {direction}")
        peers = {peer_name: peer}
        if peer_name == "buf" and name != "histogram":
            peers["upb"] = (
                upb.plus("to-json", binary) if direction == "binary to JSON" else upb.plus("from-json", as_json)
            )
            require(json_of(direction, peers["upb"].output()) == json.loads(as_json.read_bytes()), f"{name}, upb")
        earlier = [Command([bench.baseline, *own.words[1:], "-j1"])] if bench.baseline else []
        runs = [5, 4] + [2] * len(earlier) + [1] * len(peers)
        own_time, alone, *peer_times = best_times([own, own.plus("-j1"), *earlier, *peers.values()], runs, 2)
        gain = f"{peer_times.pop(0) / alone:.2f}x" if earlier else ""
        for (peer_name, peer), peer_time in zip(peers.items(), peer_times, strict=True):
            row(
                name,
                direction,
                f"{peer_name} {peer_time:.2f} s",
                f"{own_time:.3f} s",
                f"**{peer_time / own_time:.1f}x**",
                f"{alone:.3f} s",
                f"{peer_time / alone:.1f}x",
                gain,
                f"{own.peak_mib():.0f} / {peer.peak_mib():.0f}",
            )


def compare_start_up(bench: Bench) -> None:
    kind = TYPES["histogram"]
    sample, schema = Path(__file__).parent.parent / "docs/samples/histogram.pb", bench.work / "small.set.binpb"
    Command([bench.pbtool, "schema", "export", kind, "-o", schema]).output()
    own = Command([bench.pbtool, "decode", "-t", "HistogramProto"], sample)
    peer = Command([bench.protoc, f"--descriptor_set_in={schema}", f"--decode={kind}"], sample)
    require(own.output() == peer.output(), "start-up")
    earlier = [Command([bench.baseline, *own.words[1:]], sample)] if bench.baseline else []
    own_time, peer_time, *before = best_times([own, peer, *earlier], [20] * (2 + len(earlier)), 10)
    heading("start-up", "pbtool", "protoc", "ratio", "gain over the baseline")
    row(
        "one small message, by a short type name",
        f"{own_time * 1e3:.1f} ms",
        f"{peer_time * 1e3:.1f} ms",
        f"{peer_time / own_time:.1f}x",
        f"{before[0] / own_time:.2f}x" if before else "",
    )


def compare_guess(bench: Bench) -> None:
    kind = TYPES["histogram"]
    sample, schema = Path(__file__).parent.parent / "docs/samples/histogram.pb", bench.work / "all.set.binpb"
    Command([bench.pbtool, "schema", "export", "-o", schema]).output()
    own = Command([bench.pbtool, "guess", "--to=json"], sample)
    peer = Command([bench.protoc, f"--descriptor_set_in={schema}", f"--decode={kind}"], sample)
    require(json.loads(own.output().splitlines()[0])["type"] == kind, "guess")
    own_time, peer_time = best_times([own, peer], [10, 10], 3)
    heading("guess", "pbtool", "protoc's decode, given all the types", "ratio")
    row(
        "one small message",
        f"{own_time * 1e3:.1f} ms",
        f"{peer_time * 1e3:.1f} ms",
        f"{own_time / peer_time:.1f}x as long",
    )


def measure_streams(bench: Bench) -> None:
    small, large, tfrecord = (bench.work / name for name in ("examples.varint", "tenfold.varint", "tenfold.tfrecord"))
    large.write_bytes(small.read_bytes() * 10)
    read: list[str | Path] = ["-t", "tensorflow.Example", "--framing", "varint"]
    Command([bench.pbtool, "convert", *read, large, "--out-framing", "tfrecord", "-o", tfrecord]).output()
    decode: list[str | Path] = [bench.pbtool, "decode", *read, "--to", "json"]
    lines = Command(decode, small).output()
    require(lines == Command([*decode, "-j1"], small, piped=True).output(), "one thread and several")
    count = Command([bench.pbtool, "decode", tfrecord, "--count"])
    require(int(count.output()) == 10 * lines.count(b"\n"), "--count")

    heading("examples to JSON", "time", "at ten times the size", "ratio", "peak there")
    for source, piped in (("from a file", False), ("from a pipe", True)):
        short, long = Command(decode, small, piped), Command(decode, large, piped)
        short_time, long_time = short.seconds(OWN_RUNS), long.seconds(3)
        row(
            source,
            f"{short_time:.3f} s",
            f"{long_time:.2f} s",
            f"{long_time / short_time:.1f}",
            f"{long.peak_mib():.0f} MiB",
        )

    heading("at ten times the size", "time", "against", "ratio")
    one, two = best_times([Command([*decode, f"-j{threads}"], large) for threads in (1, 2)], [1, 1], 5)
    row("to JSON on two threads", f"{two:.2f} s", f"one thread, {one:.2f} s", f"{one / two:.2f}x as fast")
    counting, copying = count.seconds(OWN_RUNS), Command(["cat", tfrecord]).seconds(OWN_RUNS)
    row("`--count` on a TFRecord", f"{counting:.3f} s", f"`cat`, {copying:.3f} s", f"{counting / copying:.1f}x as long")


def compare_edit(bench: Bench, python: Path) -> None:
    records, schema, ours, theirs = (
        bench.work / name for name in ("edit.tfrecord", "edit.set", "a.tfrecord", "b.tfrecord")
    )
    examples = [bench.work / "examples.varint"] * 10
    Command([bench.pbtool, "convert", *examples, "--framing=varint", "--out-framing=tfrecord", "-o", records]).output()
    Command([bench.pbtool, "schema", "export", "tensorflow.Example", "-o", schema]).output()
    own = Command([bench.pbtool, "edit", records, "--delete", 'features.feature["text"]'])
    peer = Command([python, Path(__file__).parent / "python_peer.py", "delete", schema, records, "text"])
    ours.write_bytes(own.output())
    theirs.write_bytes(peer.output())
    require(Command([bench.pbtool, "diff", ours, theirs]).output() == b"", "edit")
    version = Command([python, "-c", "import google.protobuf as p; print(p.__version__)"]).output().decode().strip()
    own_time, alone, peer_time = best_times([own, own.plus("-j1"), peer], [3, 2, 1], 2)
    heading("delete a feature", "peer", "pbtool", "ratio", "on one thread", "ratio", "pbtool's peak")
    row(
        f"a TFRecord of {records.stat().st_size / 1e6:.0f} MB",
        f"Python protobuf {version}, {peer_time:.2f} s",
        f"{own_time:.2f} s",
        f"**{peer_time / own_time:.1f}x**",
        f"{alone:.2f} s",
        f"{peer_time / alone:.1f}x",
        f"{own.peak_mib():.0f} MiB",
    )


def compare_diff(bench: Bench) -> None:
    kind, schema = TYPES["graph"], bench.work / "diff.set.binpb"
    Command([bench.pbtool, "schema", "export", kind, "-o", schema]).output()
    size = (bench.work / "graph.binpb").stat().st_size

    def diff(files: tuple[Path, ...], *names: int) -> Command:
        return Command([bench.pbtool, "diff", "-t", kind, *(files[name] for name in names)], status=1)

    full, tenth = (workloads.write_graph_versions(bench.work, size // part) for part in (1, 10))
    own = diff(full, 0, 1)
    found = [json.loads(line)["op"] for line in own.plus("--to=json").output().splitlines()]
    require(found == ["added", "changed"], "diff")
    decode = f"{bench.protoc} --descriptor_set_in={schema} --decode={kind}"
    peer = Command(["bash", "-c", f"diff <({decode} <{full[0]}) <({decode} <{full[1]})"], status=1)
    own_time, peer_time = best_times([own, peer], [4, 1], 2)
    heading("diff of two graphs", "pbtool", "`diff` of protoc's text", "ratio", "pbtool's peak")
    row(
        "an insertion and a change",
        f"{own_time:.3f} s",
        f"{peer_time:.2f} s",
        f"**{peer_time / own_time:.1f}x**",
        f"{own.peak_mib():.0f} MiB",
    )
    heading("diff of two graphs", "at a tenth of the size", "at full size", "ratio")
    for what, other in (("an insertion and a change", 1), ("wholly different", 2)):
        short, long = diff(tenth, 0, other).seconds(3), diff(full, 0, other).seconds(2)
        row(what, f"{short:.3f} s", f"{long:.3f} s", f"{long / short:.1f}")


def main() -> None:
    parts = [*TYPES, "start-up", "paths", "streams", "stores", "edit", "datasets", "diff", "guess", "shapes", "huge"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pbtool", type=Path, required=True)
    parser.add_argument("--peers", type=Path, required=True, help="the folder that holds protoc and buf")
    parser.add_argument("--upb", type=Path, required=True, help="upb_peer.c, compiled")
    parser.add_argument("--python", type=Path, required=True, help="one that has protobuf and google-crc32c")
    parser.add_argument("--baseline", type=lambda path: Path(path).resolve(), help="another pbtool, to show the gain")
    parser.add_argument("--megabytes", type=float, default=32)
    parser.add_argument("--only", choices=parts, action="append", help="run only this part; repeatable")
    options = parser.parse_args()
    wanted = options.only or parts

    with tempfile.TemporaryDirectory() as work:
        peers = options.peers
        bench = Bench(options.pbtool, peers / "protoc", peers / "buf", options.upb, Path(work), options.baseline)
        workloads.write_all(bench.work, int(options.megabytes * 1e6))
        own, protoc, buf = (
            Command([tool, "--version"]).output().decode().strip() for tool in (bench.pbtool, bench.protoc, bench.buf)
        )
        print(f"{own}, {protoc}, buf {buf}; {os.cpu_count()} cores; inputs of {options.megabytes:g} MB as binary")
        if set(wanted) & set(TYPES):
            heading(
                "input",
                "direction",
                "peer",
                "pbtool",
                "ratio",
                "on one thread",
                "ratio",
                "gain there over the baseline",
                "peak MiB, ours / theirs",
            )
        for name in TYPES:
            if name in wanted:
                compare_directions(bench, name)
        if "start-up" in wanted:
            compare_start_up(bench)
        if "paths" in wanted:
            paths.measure_paths(bench, int(options.megabytes * 1e6 / 4))
        if "streams" in wanted:
            measure_streams(bench)
        if "stores" in wanted:
            stores.measure_stores(bench, int(options.megabytes * 32e6))
        if "edit" in wanted:
            compare_edit(bench, options.python)
        if "datasets" in wanted:
            datasets.measure_datasets(bench, options.python)
        if "diff" in wanted:
            compare_diff(bench)
        if "guess" in wanted:
            compare_guess(bench)
        if "shapes" in wanted:
            shapes.measure_growth(bench)
        if "huge" in wanted:
            shapes.measure_huge(bench)


if __name__ == "__main__":
    main()
