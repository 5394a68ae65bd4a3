"""Work on several threads, and cancelling it."""

import os
import queue
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")
_WAKE_SECONDS = 0.2

# One for each `in_parallel` that this thread works for, the outermost first.
_cancellations: ContextVar[tuple[threading.Event, ...]] = ContextVar("cancellations", default=())


def default_workers() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def in_parallel(
    function: Callable[[Item], Value], items: Iterable[Item], workers: int
) -> Iterator[Iterator[tuple[Item, Value]]]:
    """Yields the results as they finish. Leaving early cancels this call's own work, with the
    child processes and the calls nested in it, and no other."""
    cancelled = threading.Event()
    inherited = (*_cancellations.get(), cancelled)
    pool = ThreadPoolExecutor(workers, initializer=lambda: _cancellations.set(inherited))
    try:
        futures = {pool.submit(function, item): item for item in items}
        yield ((futures[future], future.result()) for future in _as_completed(futures))
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)


def _as_completed(futures: Collection[Future[Value]]) -> Iterator[Future[Value]]:
    """It wakes now and then, since a signal that reaches another thread does not end a wait."""
    done: queue.SimpleQueue[Future[Value]] = queue.SimpleQueue()
    for future in futures:
        future.add_done_callback(done.put)
    left = len(futures)
    while left:
        with suppress(queue.Empty):
            yield done.get(timeout=_WAKE_SECONDS)
            left -= 1


def raise_if_cancelled() -> None:
    """Whatever waits or works for long calls this now and then."""
    if any(event.is_set() for event in _cancellations.get()):
        raise KeyboardInterrupt
