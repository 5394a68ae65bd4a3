"""Progress on standard error: a bar on a terminal, plain lines in a log."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from iree_regress.system.safe_text import printable

_LOG_INTERVAL = 30.0


def notice(text: str) -> None:
    write_line(printable(text), sys.stderr)


def write_line(text: str, stream: TextIO | None) -> None:
    """Once the reader has left, as `head` does, the command goes on unheard: its files and its
    exit code stay true."""
    if stream:
        try:
            stream.write(f"{text}\n")
            stream.flush()
        except BrokenPipeError:
            discard_output(stream)


def discard_output(stream: TextIO) -> None:
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Yields the function to call after each of `total` steps."""
    if not sys.stderr.isatty():
        yield _log_lines(label, total)
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, SpinnerColumn

    columns = (SpinnerColumn(), *Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda: bar.advance(task)


def _log_lines(label: str, total: int) -> Callable[[], None]:
    done, shown = 0, time.monotonic()

    def step() -> None:
        nonlocal done, shown
        done += 1
        if time.monotonic() - shown >= _LOG_INTERVAL:
            shown = time.monotonic()
            notice(f"{label}: {done} of {total}")

    return step
