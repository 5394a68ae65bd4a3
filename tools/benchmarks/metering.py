"""What a command costs, with all its children."""

import os
import sys
import threading
import time
import timeit
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import median

import psutil

from iree_regress.system import process

COLUMNS = ("Wall s", "CPU s", "Peak GB", "Load")
_SAMPLE_SECONDS = 0.5
# Of this process alone: the compiler's memory is not the harness's, and ru_maxrss is inherited.
WITH_PEAK_MEMORY = (
    "import atexit; from iree_regress.commands import main; "
    "atexit.register(lambda: print(open('/proc/self/status').read())); main()"
)


@dataclass(frozen=True)
class Metered:
    finished: process.Finished
    wall_seconds: float
    peak_bytes: int
    """The largest sum of resident sizes among the samples."""
    load: float
    """The mean of the machine's load average, which tells whether the wall time is its own."""

    @property
    def cells(self) -> list[str]:
        seconds = (self.wall_seconds, self.finished.cpu_seconds)
        return [*(f"{s:.0f}" for s in seconds), f"{self.peak_bytes / 1e9:.1f}", f"{self.load:.1f}"]


def metered(*arguments: process.Argument) -> Metered:
    sizes, loads = [0], [os.getloadavg()[0]]
    over = threading.Event()

    def sample() -> None:
        while not over.wait(_SAMPLE_SECONDS):
            sizes.append(sum(map(_resident, psutil.Process().children(recursive=True))))
            loads.append(os.getloadavg()[0])

    threading.Thread(target=sample).start()
    started = time.monotonic()
    try:
        finished = process.run([sys.executable, "-m", "iree_regress", *arguments])
    finally:
        over.set()
    return Metered(finished, time.monotonic() - started, max(sizes), sum(loads) / len(loads))


def seconds_by_round(*rivals: Callable[[], object], rounds: int) -> list[list[float]]:
    """They take turns, forwards and then backwards, so that a drifting machine favours none."""
    taken: list[list[float]] = [[] for _ in rivals]
    for number in range(rounds):
        for rival, times in list(zip(rivals, taken, strict=True))[:: (-1) ** number]:
            times.append(timeit.timeit(rival, number=1))
    return taken


def median_ratio(ours: Sequence[float], theirs: Sequence[float]) -> tuple[float, str]:
    """Taken within each round; with the times and the spread, in words."""
    ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
    times = f"{median(ours):.1f} s against {median(theirs):.1f} s"
    return median(ratios), f"{times}; rounds from {min(ratios):.2f} to {max(ratios):.2f}"


def cpu_seconds() -> float:
    """So far, of this process and the children that it has waited for."""
    return sum(os.times()[:4])


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_heading(*names: str) -> None:
    print_row(*names)
    print("|---" * len(names) + "|", flush=True)


def _resident(child: psutil.Process) -> int:
    with suppress(psutil.Error):
        return child.memory_info().rss
    return 0
