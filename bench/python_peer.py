"""Works through a TFRecord's Examples as a Python protobuf loop does.

python_peer.py delete SCHEMA INPUT FEATURE   writes them again without that feature
python_peer.py summary SCHEMA INPUT          prints what `pbtool summary --to json` does
"""

import importlib
import json
import math
import struct
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# These are installed only beside the other peers, so they are imported where mypy does not look for them.
crc32c = importlib.import_module("google_crc32c")
descriptors = importlib.import_module("google.protobuf.descriptor_pb2")
factory = importlib.import_module("google.protobuf.message_factory")


def checksum(data: bytes) -> bytes:
    crc = crc32c.value(data)
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def examples(schema: str, path: str) -> Iterator[Any]:
    files = descriptors.FileDescriptorSet.FromString(Path(schema).read_bytes()).file
    example_type = factory.GetMessages(files)["tensorflow.Example"]
    with open(path, "rb") as records:
        while size := records.read(8):
            size_sum, data, data_sum = records.read(4), records.read(int.from_bytes(size, "little")), records.read(4)
            if (size_sum, data_sum) != (checksum(size), checksum(data)):
                raise SystemExit("a checksum is wrong")
            yield example_type.FromString(data)


def delete(schema: str, path: str, feature: str) -> None:
    with open(sys.stdout.fileno(), "wb", 1 << 20) as out:
        for example in examples(schema, path):
            del example.features.feature[feature]
            data = example.SerializeToString()
            size = struct.pack("<Q", len(data))
            out.write(size + checksum(size) + data + checksum(data))


def summary(schema: str, path: str) -> None:
    """The loop only counts, in Counter's C code. All the figures are worked out from the counts at the end."""
    values: dict[str, Counter[Any]] = defaultdict(Counter)
    lengths: dict[str, Counter[int]] = defaultdict(Counter)
    total = 0
    for example in examples(schema, path):
        total += 1
        for name, feature in example.features.feature.items():
            found = getattr(feature, feature.WhichOneof("kind")).value
            values[name].update(found)
            lengths[name][len(found)] += 1
    for name, counts in sorted(values.items()):
        del lengths[name][0]
        records = lengths[name].total()
        row = {"path": name, "records": records, "missing": total - records, "values": counts.total()}
        row.update(min_length=min(lengths[name]), max_length=max(lengths[name]), distinct=len(counts))
        row.update(top=[str(each) for each in counts.most_common(10)])
        if not isinstance(next(iter(counts)), bytes):
            mean = math.fsum(value * count for value, count in counts.items()) / counts.total()
            row.update(min=min(counts), max=max(counts), mean=mean)
        print(json.dumps(row))


if __name__ == "__main__":
    if sys.argv[1] == "delete":
        delete(*sys.argv[2:])
    else:
        summary(*sys.argv[2:])
