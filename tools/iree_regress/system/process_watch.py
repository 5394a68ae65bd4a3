"""The caps on a child and its descendants, and telling one that is stuck from one that waits."""

import math
import resource
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from iree_regress.system.faults import Fault
from iree_regress.system.settings import size_setting

DEFAULT_OUTPUT_LIMIT = 8 << 30
# A look reads all of /proc, so most compiles should end before the first one.
_INTERVAL, _CLOSE_INTERVAL = 2.0, 0.25
_IDLE_SECONDS = 1.0
# A child that gets no turn is waited for this many time-outs, and for ten minutes at least.
_PATIENCE, _LEAST_PATIENCE_SECONDS = 20, 600
_STRICT_OVERCOMMIT = "2"
_WANTS_A_TURN = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP, psutil.STATUS_STOPPED)


class Watch:
    def __init__(
        self, name: str, timeout: float | None, stdout: Path | None, *, capped: bool
    ) -> None:
        self.name, self.timeout, self.stdout = name, timeout, stdout
        self.memory_cap = size_setting("MEMORY_LIMIT", _half_the_memory()) if capped else math.inf
        self.output_cap = size_setting("OUTPUT_LIMIT", DEFAULT_OUTPUT_LIMIT) if capped else math.inf
        self.started = self.looked = self.last_busy = time.monotonic()
        self.cpu, self.memory = 0.0, 0

    def check_output(self, size: int) -> None:
        if size > self.output_cap:
            raise Fault(
                f"{self.name} printed more than {self.output_cap:,} bytes and was ended; "
                "IREE_REGRESS_OUTPUT_LIMIT sets this cap"
            )

    def expired(self, pid: int) -> bool:
        """Past its time-out, having either used that much CPU time or stopped asking for any."""
        now = time.monotonic()
        overdue = self.timeout is not None and now - self.started >= self.timeout
        close = overdue or self.memory > self.memory_cap / 4
        if now - self.looked < (_CLOSE_INTERVAL if close else _INTERVAL):
            return False
        self.looked = now
        members = family_of(pid)
        cpu, self.memory = _usage(members)
        if self.memory > self.memory_cap:
            raise Fault(
                f"{self.name} took more than {self.memory_cap:,} bytes of memory and was ended; "
                "IREE_REGRESS_MEMORY_LIMIT sets this cap"
            )
        if self.stdout:
            self.check_output(self.stdout.stat().st_size)
        # A process that only wakes to poll is as stuck as one that sleeps.
        if cpu - self.cpu > 0.02 or any(map(_wants_a_turn, members)):
            self.last_busy = now
        self.cpu = cpu
        if self.timeout is None or not overdue:
            return False
        if cpu >= self.timeout or now - self.last_busy >= _IDLE_SECONDS:
            return True
        if now - self.started > max(_PATIENCE * self.timeout, _LEAST_PATIENCE_SECONDS):
            raise Fault(
                f"{self.name} got {cpu:.0f} s of CPU time in {now - self.started:.0f} s and was "
                "ended: it was stopped, or this machine is too busy"
            )
        return False


def family_of(pid: int) -> list[psutil.Process]:
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        return [root, *root.children(recursive=True)]
    return []


def only_absurd_allocations_fail(input_size: int) -> bool:
    """Linux refuses an allocation only if that one alone exceeds all of its memory, unless it has
    been told to be strict. No compiler needs that much for an input a hundredth of the size."""
    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    with suppress(OSError):
        return (
            Path("/proc/sys/vm/overcommit_memory").read_text().strip() != _STRICT_OVERCOMMIT
            and set(limits) == {resource.RLIM_INFINITY}
            and 50 * input_size < _half_the_memory()
        )
    return False


@cache
def _half_the_memory() -> int:
    return int(psutil.virtual_memory().total) // 2


def _usage(members: list[psutil.Process]) -> tuple[float, int]:
    cpu, memory = 0.0, 0
    for member in members:
        with suppress(psutil.Error), member.oneshot():
            cpu += sum(member.cpu_times()[:4])
            memory += member.memory_info().rss
    return cpu, memory


def _wants_a_turn(member: psutil.Process) -> bool:
    """Any of its threads: MLIR's main thread sleeps while the others work."""
    with suppress(psutil.Error):
        for number in [t.id for t in member.threads()] if psutil.LINUX else [member.pid]:
            with suppress(psutil.Error):
                if psutil.Process(number).status() in _WANTS_A_TURN:
                    return True
    return False
