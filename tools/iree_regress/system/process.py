"""The one place that starts child processes, bounds them and ends them."""

import atexit
import os
import select
import shlex
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import psutil

from iree_regress.system.faults import Fault
from iree_regress.system.parallel import raise_if_cancelled
from iree_regress.system.process_watch import Watch, family_of
from iree_regress.system.safe_text import environment_without_secrets, without_secrets

OUTPUT_KEPT = 1 << 20  # bytes, at each end of a child's output
CRASH_SIGNALS = {
    signal.SIGSEGV,
    signal.SIGABRT,
    signal.SIGILL,
    signal.SIGTRAP,
    signal.SIGBUS,
    signal.SIGFPE,
}
OUTSIDE_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
_GRACE_SECONDS = 5.0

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
    log: Path | None = None,
    timeout_signal: int = signal.SIGKILL,
    with_secrets: bool = False,
    capped: bool = True,
) -> Finished:
    """Run a program to its end; `env` adds to the environment. Nothing it started outlives it.

    Time spent waiting for a busy machine does not count towards `timeout`. A program that cannot
    start, is killed from outside or passes the cap on memory or output is a Fault. Only pip, git
    and the user's build run `with_secrets` in their environment; any output has them masked.
    `log` gets the whole output as it comes, masked too, and `stdout` the raw standard output.
    """
    raise_if_cancelled()
    name = Path(argv[0]).name
    watch = Watch(name, timeout, stdout, capped=capped)
    environment = {**os.environ, **(env or {})}
    with ExitStack() as stack:
        copy = stack.enter_context(log.open("w", encoding="utf-8", buffering=1)) if log else None
        reader, writer = os.pipe()
        stack.callback(os.close, reader)
        try:
            child = subprocess.Popen(
                argv,
                cwd=cwd,
                env=environment if with_secrets else environment_without_secrets(environment),
                stdin=subprocess.DEVNULL,
                stdout=stack.enter_context(stdout.open("wb")) if stdout else writer,
                stderr=writer,
                start_new_session=True,
            )
        except OSError as error:
            raise Fault(f"cannot start {argv[0]}: {error.strerror}") from None
        finally:
            os.close(writer)
        stack.callback(_end, child)
        _reaper.update(add=child.pid)
        finished = _follow(child, _Output(reader, copy), watch, timeout_signal)
    if finished.status < 0 and not finished.crashed and not finished.timed_out:
        raise killed_from_outside(name, -finished.status)
    return finished


def killed_from_outside(name: str, number: int) -> Fault:
    return Fault(
        f"{name} was ended from outside by signal {number} ({signal.strsignal(number)}): "
        "by a user, a job limit or the kernel's out-of-memory killer"
    )


def _kill_group(pid: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)


def _kill_family(pid: int) -> None:
    """With those that left its group, as whatever runs under `timeout` does."""
    members = family_of(pid)
    _kill_group(pid)
    for member in members:
        with suppress(psutil.Error):
            member.kill()


def _end(child: subprocess.Popen[bytes]) -> None:
    if child.returncode is None:
        _kill_family(child.pid)
        child.wait()
    _reaper.update(drop=child.pid)


def _signal_busiest_thread(pid: int, number: int) -> None:
    """A handler that says where a program is stuck has to run on the thread that is stuck."""
    with suppress(psutil.Error, ProcessLookupError):
        threads = psutil.Process(pid).threads() if psutil.LINUX else []
        os.kill(max(threads, key=lambda t: t.user_time).id if threads else pid, number)


class _Reaper:
    """A shell that kills our children's groups once its input ends, as it does when we are killed.

    Otherwise SIGKILL, or SIGTERM to pytest, would leave a compile that hangs to run for ever.
    """

    _SCRIPT = """
        while read -r line && [ "$line" != end ]; do groups=$line; done
        for group in $groups; do kill -9 "-$group"; done
    """

    def __init__(self) -> None:
        self._groups: set[int] = set()
        self._lock = threading.Lock()
        self._shell: subprocess.Popen[bytes] | None = None

    def update(self, *, add: int = 0, drop: int = 0) -> None:
        with self._lock, suppress(OSError):  # Without it, all else still works.
            self._groups = {*self._groups, add} - {0, drop}
            if not self._shell:
                self._shell = subprocess.Popen(
                    ["/bin/sh", "-c", self._SCRIPT],
                    bufsize=0,
                    cwd="/",
                    env={},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
                atexit.register(self._shell.communicate, b"end\n")
            if self._shell.stdin and not self._shell.stdin.closed:
                self._shell.stdin.write(f"{' '.join(map(str, self._groups))}\n".encode())


_reaper = _Reaper()


class _Output:
    """The two ends of a stream of any length."""

    def __init__(self, descriptor: int, log: TextIO | None) -> None:
        self.descriptor, self.log = descriptor, log
        self.unlogged = b""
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
        self.write_log(chunk)
        if len(self.data) > 3 * OUTPUT_KEPT:
            self.dropped += len(self.data) - 2 * OUTPUT_KEPT
            del self.data[OUTPUT_KEPT:-OUTPUT_KEPT]
        return self.open

    def write_log(self, chunk: bytes) -> None:
        """In whole lines until the empty chunk at the end, so that no secret is cut in two."""
        if self.log:
            data = self.unlogged + chunk
            end = data.rfind(b"\n") + 1 if chunk and len(data) < OUTPUT_KEPT else len(data)
            self.log.write(without_secrets(data[:end].decode(errors="replace")))
            self.unlogged = data[end:]

    @property
    def size(self) -> int:
        return self.dropped + len(self.data)

    def text(self) -> str:
        if self.dropped:
            self.data[OUTPUT_KEPT:OUTPUT_KEPT] = f"\n[{self.dropped} bytes left out]\n".encode()
        return without_secrets(self.data.decode(errors="replace"))


def _follow(
    child: subprocess.Popen[bytes], output: _Output, watch: Watch, timeout_signal: int
) -> Finished:
    signalled: float | None = None
    pause = 0.0005
    while True:
        output.read(0.2)
        pid, status, usage = os.wait4(child.pid, os.WNOHANG)
        if pid:
            break
        raise_if_cancelled()
        watch.check_output(output.size)
        if not output.open:
            time.sleep(pause)
            pause = min(pause * 1.5, 0.1)
        if signalled is None and watch.expired(child.pid):
            signalled = time.monotonic()
            if timeout_signal == signal.SIGKILL:
                _kill_family(child.pid)
            else:
                _signal_busiest_thread(child.pid, timeout_signal)
        elif signalled is not None and time.monotonic() - signalled > _GRACE_SECONDS:
            _kill_family(child.pid)
    child.returncode = os.waitstatus_to_exitcode(status)
    _kill_group(child.pid)
    while output.read(0):
        watch.check_output(output.size)
    output.write_log(b"")
    return Finished(
        child.returncode, output.text(), signalled is not None, usage.ru_utime + usage.ru_stime
    )
