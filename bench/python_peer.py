"""python_peer.py SCHEMA INPUT FEATURE: deletes a feature from a TFRecord's Examples, as a Python protobuf loop does."""

import importlib
import struct
import sys
from pathlib import Path

# These are installed only beside the other peers, so they are imported where mypy does not look for them.
crc32c = importlib.import_module("google_crc32c")
descriptors = importlib.import_module("google.protobuf.descriptor_pb2")
factory = importlib.import_module("google.protobuf.message_factory")


def checksum(data: bytes) -> bytes:
    crc = crc32c.value(data)
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def main(schema: str, path: str, feature: str) -> None:
    files = descriptors.FileDescriptorSet.FromString(Path(schema).read_bytes()).file
    example_type = factory.GetMessages(files)["tensorflow.Example"]
    with open(path, "rb") as records, open(sys.stdout.fileno(), "wb", 1 << 20) as out:
        while size := records.read(8):
            size_sum, data, data_sum = records.read(4), records.read(int.from_bytes(size, "little")), records.read(4)
            if (size_sum, data_sum) != (checksum(size), checksum(data)):
                raise SystemExit("a checksum is wrong")
            example = example_type.FromString(data)
            del example.features.feature[feature]
            data = example.SerializeToString()
            size = struct.pack("<Q", len(data))
            out.write(size + checksum(size) + data + checksum(data))


if __name__ == "__main__":
    main(*sys.argv[1:])
