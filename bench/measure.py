"""Times whole processes and finds their peak memory."""

import os
import re
import subprocess
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO


@dataclass(frozen=True)
class Command:
    words: list[str | Path]
    stdin: Path | None = None
    piped: bool = False  # whether stdin comes through a pipe instead of being the file itself
    status: int = 0  # that it is to exit with

    def plus(self, *words: str | Path) -> "Command":
        return Command([*self.words, *words], self.stdin, self.piped, self.status)

    def run(self, stdout: int, prefix: tuple[str, ...] = ()) -> subprocess.CompletedProcess[bytes]:
        with ExitStack() as stack:
            source: IO[bytes] | int | None = subprocess.DEVNULL
            if self.stdin and self.piped:
                source = stack.enter_context(subprocess.Popen(["cat", self.stdin], stdout=subprocess.PIPE)).stdout
            elif self.stdin:
                source = stack.enter_context(self.stdin.open("rb"))
            done = subprocess.run([*prefix, *self.words], stdin=source, stdout=stdout, stderr=subprocess.PIPE)
        if done.returncode != self.status:
            raise SystemExit(f"{self.words} failed: {done.stderr.decode(errors='replace')}")
        return done

    def output(self) -> bytes:
        return self.run(subprocess.PIPE).stdout

    def seconds(self, runs: int) -> float:
        """The best wall time, with the output thrown away."""
        best = float("inf")
        for _ in range(runs):
            start = time.perf_counter()
            if self.piped:
                self.run(subprocess.DEVNULL)
            else:
                self.spawn()
            best = min(best, time.perf_counter() - start)
        return best

    def spawn(self) -> None:
        """Without subprocess, whose own millisecond would blur the time of a start-up."""
        files = [
            (os.POSIX_SPAWN_OPEN, 0, str(self.stdin or os.devnull), os.O_RDONLY, 0),
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
        ]
        child = os.posix_spawnp(self.words[0], tuple(self.words), os.environ, file_actions=files)
        if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) != self.status:
            raise SystemExit(f"{self.words} failed")

    def peak_mib(self) -> float:
        """By GNU time, since a child of this process would start out with this one's figure."""
        return int(self.run(subprocess.DEVNULL, ("/usr/bin/time", "-f", "%M")).stderr.split()[-1]) / 1024

    def peak_unmapped_mib(self) -> float:
        """Less the pages of files. Linux keeps no peak of that, so it is sampled every millisecond."""
        peak = 0
        with subprocess.Popen(self.words, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as child:
            while child.poll() is None:
                found = re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text())
                peak = max(peak, int(found[1]) if found else 0)
                time.sleep(0.001)
        return peak / 1024


def best_times(commands: list[Command], runs: list[int], rounds: int) -> list[float]:
    """The best time of each. They take turns, so that a change in the machine's speed touches all alike."""
    times = [[command.seconds(count) for command, count in zip(commands, runs, strict=True)] for _ in range(rounds)]
    return [min(own) for own in zip(*times, strict=True)]
