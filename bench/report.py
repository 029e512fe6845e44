"""What the parts of the benchmark share: where the programs are, and how results are checked and printed."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Bench:
    pbtool: Path
    protoc: Path
    buf: Path
    upb: Path
    work: Path
    baseline: Path | None  # another build of pbtool, such as the last release


def require(agree: bool, what: str) -> None:
    if not agree:
        raise SystemExit(f"the outputs differ: {what}")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*("---" for _ in cells))
