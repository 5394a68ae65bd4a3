"""The one place that starts child processes, bounds them and ends them."""

import os
import select
import shlex
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from iree_regress.faults import Fault
from iree_regress.settings import size_setting

OUTPUT_KEPT = 1 << 20  # bytes, at each end of a child's output
STDOUT_FILE_LIMIT = 8 << 30
CRASH_SIGNALS = {
    signal.SIGSEGV,
    signal.SIGABRT,
    signal.SIGILL,
    signal.SIGTRAP,
    signal.SIGBUS,
    signal.SIGFPE,
}
# A look reads all of /proc, so most compiles should end before the first one.
_WATCH_INTERVAL = 2.0
_OVERDUE_WATCH_INTERVAL = 0.5
_IDLE_SECONDS = 1.0
_GRACE_SECONDS = 5.0

_stopping = threading.Event()

Argument = str | Path


@dataclass(frozen=True)
class Finished:
    status: int
    """The exit code, or minus the signal that ended it."""
    output: str
    """Standard error, with standard output unless that went to a file."""
    timed_out: bool
    cpu_seconds: float

    @property
    def ok(self) -> bool:
        return self.status == 0 and not self.timed_out

    @property
    def crashed(self) -> bool:
        return not self.timed_out and -self.status in CRASH_SIGNALS

    def last_lines(self, count: int = 5) -> str:
        return "\n".join(line[:500] for line in self.output.strip().splitlines()[-count:])


def command_line(argv: Sequence[Argument]) -> str:
    return shlex.join(map(str, argv))


def run(
    argv: Sequence[Argument],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
    stdout: Path | None = None,
    timeout_signal: int = signal.SIGKILL,
) -> Finished:
    """Run a program to its end; `env` adds to the environment. Nothing it started outlives it.

    Time spent waiting for a busy machine does not count towards `timeout`. A program that cannot
    start, is killed from outside or passes the memory cap is a Fault.
    """
    check_not_stopping()
    name = Path(argv[0]).name
    with ExitStack() as stack:
        reader, writer = os.pipe()
        stack.callback(os.close, reader)
        try:
            child = subprocess.Popen(
                argv,
                cwd=cwd,
                env={**os.environ, **(env or {})},
                stdin=subprocess.DEVNULL,
                stdout=stack.enter_context(stdout.open("wb")) if stdout else writer,
                stderr=writer,
                start_new_session=True,
            )
        except OSError as error:
            raise Fault(f"cannot start {argv[0]}: {error.strerror}") from None
        finally:
            os.close(writer)
        stack.callback(child.wait)
        stack.callback(_kill_group, child.pid)
        finished = _follow(child, reader, _Watch(name, child.pid, timeout, stdout), timeout_signal)
    if finished.status < 0 and not finished.crashed and not finished.timed_out:
        raise killed_from_outside(name, -finished.status)
    return finished


def killed_from_outside(name: str, number: int) -> Fault:
    return Fault(
        f"{name} was ended from outside by signal {number} ({signal.strsignal(number)}): "
        "by a user, a job limit or the kernel's out-of-memory killer"
    )


@contextmanager
def stopping() -> Iterator[None]:
    """While this holds, every thread's `run` ends its child and raises KeyboardInterrupt."""
    _stopping.set()
    try:
        yield
    finally:
        _stopping.clear()


def check_not_stopping() -> None:
    if _stopping.is_set():
        raise KeyboardInterrupt


def _kill_group(pid: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)


def _signal_busiest_thread(pid: int, number: int) -> None:
    """A handler that says where a program is stuck has to run on the thread that is stuck."""
    with suppress(psutil.Error, ProcessLookupError):
        threads = psutil.Process(pid).threads() if psutil.LINUX else []
        os.kill(max(threads, key=lambda t: t.user_time).id if threads else pid, number)


class _Watch:
    """The time and memory of a child and its descendants."""

    def __init__(self, name: str, pid: int, timeout: float | None, stdout: Path | None) -> None:
        self.name, self.pid, self.timeout, self.stdout = name, pid, timeout, stdout
        self.started = self.looked = self.last_busy = time.monotonic()
        self.cpu = 0.0

    def expired(self) -> bool:
        now = time.monotonic()
        overdue = self.timeout is not None and now - self.started >= self.timeout
        if now - self.looked < (_OVERDUE_WATCH_INTERVAL if overdue else _WATCH_INTERVAL):
            return False
        self.looked = now
        cpu, memory, runnable = self._usage()
        cap = size_setting("MEMORY_LIMIT", psutil.virtual_memory().total // 2)
        if memory > cap:
            raise Fault(
                f"{self.name} took more than {cap:,} bytes of memory and was ended; "
                "IREE_REGRESS_MEMORY_LIMIT sets this cap"
            )
        if self.stdout and self.stdout.stat().st_size > STDOUT_FILE_LIMIT:
            raise Fault(f"{self.name} printed more than {STDOUT_FILE_LIMIT:,} bytes and was ended")
        # A process that only wakes to poll is as stuck as one that sleeps.
        if runnable or cpu - self.cpu > 0.02:
            self.last_busy = now
        self.cpu = cpu
        if self.timeout is None or not overdue:
            return False
        return cpu >= self.timeout or now - self.last_busy >= _IDLE_SECONDS

    def _usage(self) -> tuple[float, int, bool]:
        cpu, memory, runnable = 0.0, 0, False
        with suppress(psutil.Error):
            root = psutil.Process(self.pid)
            for member in [root, *root.children(recursive=True)]:
                with suppress(psutil.Error), member.oneshot():
                    cpu += sum(member.cpu_times()[:4])
                    memory += member.memory_info().rss
                    runnable |= member.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        return cpu, memory, runnable


class _Output:
    """The two ends of a stream of any length."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.poller = select.poll()
        self.poller.register(descriptor)
        self.data = bytearray()
        self.dropped = 0
        self.open = True

    def read(self, wait: float) -> bool:
        if not self.open or not self.poller.poll(wait * 1000):
            return False
        chunk = os.read(self.descriptor, 1 << 16)
        self.open = bool(chunk)
        self.data += chunk
        if len(self.data) > 3 * OUTPUT_KEPT:
            self.dropped += len(self.data) - 2 * OUTPUT_KEPT
            del self.data[OUTPUT_KEPT:-OUTPUT_KEPT]
        return self.open

    def text(self) -> str:
        if self.dropped:
            self.data[OUTPUT_KEPT:OUTPUT_KEPT] = f"\n[{self.dropped} bytes left out]\n".encode()
        return self.data.decode(errors="replace")


def _follow(
    child: subprocess.Popen[bytes], reader: int, watch: _Watch, timeout_signal: int
) -> Finished:
    output = _Output(reader)
    signalled: float | None = None
    pause = 0.0005
    while True:
        output.read(0.2)
        pid, status, usage = os.wait4(child.pid, os.WNOHANG)
        if pid:
            break
        check_not_stopping()
        if not output.open:
            time.sleep(pause)
            pause = min(pause * 1.5, 0.1)
        if signalled is None and watch.expired():
            signalled = time.monotonic()
            _signal_busiest_thread(child.pid, timeout_signal)
        elif signalled is not None and time.monotonic() - signalled > _GRACE_SECONDS:
            _kill_group(child.pid)
    child.returncode = os.waitstatus_to_exitcode(status)
    _kill_group(child.pid)
    while output.read(0):
        pass
    return Finished(
        child.returncode, output.text(), signalled is not None, usage.ru_utime + usage.ru_stime
    )
