"""Measures an etcd snapshot and lines of base64 against a plain stream of the same records."""

import base64
import hashlib
import json
import random
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from measure import Command, best_times
from report import Bench, heading, require, row
from workloads import DISTINCT, example, num, pod, sub, varint, word

PAGE = 4096
BRANCH, LEAF, META = 1, 2, 4
ELEMENT = 16  # bytes, as a page's header has too


class BoltWriter:
    """Writes a bbolt database that has one bucket, from its pairs in order of key."""

    def __init__(self, out: BinaryIO) -> None:
        self.out = out
        out.write(bytes(2 * PAGE))

    def page(self, kind: int, elements: list[bytes], data: list[bytes]) -> int:
        number, body = self.out.tell() // PAGE, b"".join(elements + data)
        pages = -(-(ELEMENT + len(body)) // PAGE)
        self.out.write((struct.pack("<QHHI", number, kind, len(elements), pages - 1) + body).ljust(pages * PAGE, b"\0"))
        return number

    def leaf(self, pairs: list[tuple[bytes, bytes]], is_bucket: bool = False) -> int:
        elements, ahead = [], ELEMENT * len(pairs)
        for key, value in pairs:
            elements.append(struct.pack("<IIII", is_bucket, ahead, len(key), len(value)))
            ahead += len(key) + len(value) - ELEMENT
        return self.page(LEAF, elements, [key + value for key, value in pairs])

    def branch(self, children: list[tuple[bytes, int]]) -> int:
        elements, ahead = [], ELEMENT * len(children)
        for key, child in children:
            elements.append(struct.pack("<IIQ", ahead, len(key), child))
            ahead += len(key) - ELEMENT
        return self.page(BRANCH, elements, [key for key, _ in children])

    def write(self, bucket: bytes, pairs: Iterator[tuple[bytes, bytes]]) -> None:
        level: list[tuple[bytes, int]] = []
        held: list[tuple[bytes, bytes]] = []
        for pair in pairs:
            if len(held) >= 2 and sum(ELEMENT + len(key) + len(value) for key, value in [*held, pair]) > PAGE - ELEMENT:
                level.append((held[0][0], self.leaf(held)))
                held = []
            held.append(pair)
        level.append((held[0][0], self.leaf(held)))
        while len(level) > 1:
            level = [(level[at][0], self.branch(level[at : at + 100])) for at in range(0, len(level), 100)]
        root = self.leaf([(bucket, struct.pack("<QQ", level[0][1], 0))], is_bucket=True)
        pages = self.out.tell() // PAGE
        for number in (0, 1):
            meta = struct.pack("<IIIIQQqQQ", 0xED0CDAED, 2, PAGE, 0, root, 0, -1, pages, number)
            fnv = 0xCBF29CE484222325
            for byte in meta:
                fnv = (fnv ^ byte) * 0x100000001B3 % 2**64
            self.out.seek(number * PAGE)
            self.out.write(struct.pack("<QHHI", number, META, 0, 0) + meta + struct.pack("<Q", fnv))


def without_length(delimited: bytes) -> bytes:
    return delimited[next(at for at, byte in enumerate(delimited) if byte < 128) + 1 :]


def write_snapshot(path: Path, size: int, managed_fields: int) -> None:
    """Pods under keys in no order, as a cluster writes them. Each has so many entries in its managedFields."""
    rng = random.Random(4)

    def value() -> bytes:
        fields = json.dumps({f"f:{word(rng)}": {} for _ in range(managed_fields)}, separators=(",", ":"))
        managed = sub(1, sub(17, sub(1, "kubelet"), sub(7, sub(1, fields)))) if managed_fields else b""
        kind = sub(1, sub(1, "v1"), sub(2, "Pod"))
        return b"k8s\0" + kind + sub(2, managed + without_length(pod(rng)[1:])) + sub(3) + sub(4)

    values = [value() for _ in range(DISTINCT)]
    spaces = [word(rng) for _ in range(200)]
    with path.open("w+b") as out:

        def revisions() -> Iterator[tuple[bytes, bytes]]:
            number = 1
            while out.tell() < size:
                number += 1
                key = f"/registry/pods/{rng.choice(spaces)}/{rng.getrandbits(64):x}"
                pair = sub(1, key) + num(2, number) + num(3, number) + num(4, 1) + sub(5, values[number % DISTINCT])
                yield struct.pack(">QcQ", number, b"_", 0), pair

        BoltWriter(out).write(b"key", revisions())
        out.seek(0)
        out.write(hashlib.file_digest(out, "sha256").digest())


def summed(command: Command) -> bytes:
    return Command(["bash", "-c", 'set -o pipefail; "$@" | cksum', "-", *command.words]).output()


def measure_stores(bench: Bench, size: int) -> None:
    snapshot, stream, lines, examples = (bench.work / name for name in ("snapshot.db", "objects", "lines", "records"))
    decode = Command([bench.pbtool, "decode"])
    rng = random.Random(5)
    block = [without_length(example(rng)) for _ in range(DISTINCT)]
    times = size // 4 // sum(map(len, block)) + 1
    lines.write_bytes(b"".join(base64.b64encode(each) + b"\n" for each in block) * times)
    examples.write_bytes(b"".join(varint(len(each)) + each for each in block) * times)

    heading("input", "task", "time", "against", "ratio", "peak beyond mapped pages")

    def compare(name: str, task: str, own: Command, other_name: str, other: Command) -> None:
        mine, theirs = best_times([own, other], [1, 1], 3)
        against, ratio = f"{other_name}, {theirs:.2f} s", f"{mine / theirs:.1f}x as long"
        row(name, task, f"{mine:.2f} s", against, ratio, f"{own.peak_unmapped_mib():.0f} MiB")

    def compare_as_json(name: str, own: Command, other: Command) -> None:
        require(summed(own.plus("--to=json")) == summed(other.plus("--to=json")), name)
        compare(name, "to JSON", own.plus("--to=json"), "a varint stream", other.plus("--to=json"))

    for managed_fields in (150, 0):
        write_snapshot(snapshot, size, managed_fields)
        Command([bench.pbtool, "encode", snapshot, "--out-framing=varint", "-o", stream]).output()
        keys = decode.plus(snapshot, "--select=@key")
        count = int(decode.plus(stream, "--framing=varint", "--count").output())
        require(keys.output().count(b"\n") == count, "the keys")
        name = f"{count:,} Pods of {stream.stat().st_size / count / 1000:.1f} kB"
        compare(name, "list the keys", keys, "`cat`", Command(["cat", snapshot]))
        compare_as_json(name, decode.plus(snapshot), decode.plus(stream, "--framing=varint"))
    as_examples = decode.plus("--type=tensorflow.Example")
    compare_as_json(
        f"{lines.stat().st_size / 1e6:,.0f} MB of base64 lines",
        as_examples.plus(lines, "--from=base64", "--framing=lines"),
        as_examples.plus(examples, "--framing=varint"),
    )
