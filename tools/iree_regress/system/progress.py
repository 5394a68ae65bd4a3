"""Progress on standard error: a bar on a terminal, plain lines in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from iree_regress.system.safe_text import printable

_LOG_INTERVAL = 30.0


def notice(text: str) -> None:
    sys.stderr.write(f"{printable(text)}\n")
    sys.stderr.flush()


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
