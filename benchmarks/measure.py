"""Timing functions and commands, with their peak memory. This needs Linux."""

import importlib
import math
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def scaled(self, factor: float) -> "Cost":
        return Cost(self.seconds * factor, self.megabytes)


@dataclass(frozen=True)
class Row:
    job: str
    peer: str
    our_cost: Cost
    peer_cost: Cost
    note: str = ""


def run(module: str, name: str) -> list[Row]:
    return list(getattr(importlib.import_module(f"benchmarks.{module}"), name)())


def cost(work: Callable[[], Any]) -> Cost:
    """The memory is that of the whole process while it works."""
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    return Cost(seconds, int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024)


def race(sides: Sequence[Callable[[Any], Any]], inputs: Sequence[Any], rounds: int) -> list[Cost]:
    """The sides take turns on each input, so that noise hits all alike. Each one's best times are added up."""
    best = [[math.inf] * len(inputs) for _ in sides]
    peaks = [0.0] * len(sides)
    for _ in range(rounds):
        for column, item in enumerate(inputs):
            for row, side in enumerate(sides):
                found = cost(lambda side=side, item=item: side(item))
                best[row][column], peaks[row] = min(best[row][column], found.seconds), max(peaks[row], found.megabytes)
    return [Cost(sum(times), peak) for times, peak in zip(best, peaks, strict=True)]


# A child's peak memory starts at its parent's, so a small process of its own starts each command.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL).returncode
assert status == 0 or (status == 1 and "check" in sys.argv), status
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def python(*arguments: Any, rounds: int = 1, folder: Path | None = None) -> Cost:
    """The best run of Python with these arguments, start-up included."""
    command = [sys.executable, "-c", _LAUNCHER, *map(str, arguments)]
    reports = (subprocess.check_output(command, cwd=folder) for _ in range(rounds))
    return Cost(*min(tuple(map(float, report.split())) for report in reports))
