"""Measures summary against a Python loop, and compressed shards on one thread and on two."""

import json
import math
from pathlib import Path

from measure import Command, best_times
from report import Bench, heading, require, row


def agree(ours: bytes, theirs: bytes) -> bool:
    """Past 10,000 values pbtool's count of different ones is an estimate. Its floats have the digits of 32 bits."""
    tolerances = {"distinct": 0.05, "min": 1e-6, "max": 1e-6, "mean": 1e-9}
    pairs = zip(map(json.loads, ours.splitlines()), map(json.loads, theirs.splitlines()), strict=True)
    return all(
        math.isclose(own[key], other[key], rel_tol=tolerances.get(key, 0))
        for own, other in pairs
        for key in other.keys() - {"path", "top"}
    )


def measure_datasets(bench: Bench, python: Path) -> None:
    small, large, schema = (bench.work / name for name in ("small.tfrecord", "large.tfrecord", "example.set"))
    for path, times in ((small, 1), (large, 10)):
        examples = [bench.work / "examples.varint"] * times
        Command([bench.pbtool, "convert", *examples, "--framing=varint", "--out-framing=tfrecord", "-o", path]).output()
    Command([bench.pbtool, "schema", "export", "tensorflow.Example", "-o", schema]).output()
    summary = Command([bench.pbtool, "summary", "--to=json"])
    own = summary.plus(small)
    peer = Command([python, Path(__file__).parent / "python_peer.py", "summary", schema, small])
    require(agree(own.output(), peer.output()), "summary")
    own_time, alone, peer_time = best_times([own, own.plus("-j1"), peer], [4, 2, 1], 3)
    heading("summary", "Python", "pbtool", "ratio", "on one thread", "ratio", "peak, and at ten times the size")
    row(
        f"a TFRecord of {small.stat().st_size / 1e6:.0f} MB",
        f"{peer_time:.2f} s",
        f"{own_time:.2f} s",
        f"**{peer_time / own_time:.1f}x**",
        f"{alone:.2f} s",
        f"{peer_time / alone:.1f}x",
        f"{own.peak_mib():.0f} MiB, {summary.plus(large).peak_mib():.0f} MiB",
    )

    Command(
        [bench.pbtool, "convert", small, small, "--shards=8", "--split", bench.work / "{shard}.tfrecord.gz"]
    ).output()
    shards = sorted(bench.work.glob("*.tfrecord.gz"))
    heading("twice as much, in 8 gzip shards", "one thread", "two threads", "ratio", "peak on two")
    for name, words in (
        ("count", ["decode", "--count"]),
        ("to JSON", ["decode", "--to=json"]),
        ("summary", ["summary"]),
    ):
        command = Command([bench.pbtool, *words, *shards])
        one, two = best_times([command.plus("-j1"), command.plus("-j2")], [1, 1], 4)
        row(name, f"{one:.2f} s", f"{two:.2f} s", f"**{one / two:.2f}x**", f"{command.plus('-j2').peak_mib():.0f} MiB")
