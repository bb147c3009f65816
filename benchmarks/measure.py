"""Timing functions and commands, with their peak memory. This needs Linux."""

import importlib
import math
import os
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
    best, peaks = [[math.inf] * len(inputs) for _ in sides], [0.0] * len(sides)
    for _ in range(rounds):
        for column, item in enumerate(inputs):
            for row, side in enumerate(sides):
                found = cost(lambda side=side, item=item: side(item))
                best[row][column], peaks[row] = min(best[row][column], found.seconds), max(peaks[row], found.megabytes)
    return [Cost(sum(times), peak) for times, peak in zip(best, peaks, strict=True)]


def python(*arguments: Any, rounds: int = 1) -> Cost:
    """The best run of Python with these arguments, start-up included."""
    costs = []
    for _ in range(rounds):
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"failed: python {' '.join(map(str, arguments))}")
        costs.append(Cost(time.perf_counter() - start, usage.ru_maxrss / 1024))
    return min(costs, key=lambda found: found.seconds)
