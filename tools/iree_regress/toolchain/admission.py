"""Keeping the threads of one run from using more cached folders at once than fit the size cap."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from iree_regress.system.parallel import raise_if_cancelled

# After this the cap gives way, since whoever holds a folder may be waiting for this thread.
_PATIENCE_SECONDS = 300.0

_changed = threading.Condition()
_in_use: list[tuple[str, int]] = []


@contextmanager
def admitted(name: str, places: int) -> Iterator[None]:
    """Waits while `places` other folders are in use. A thread that holds one never waits."""
    thread = threading.get_ident()
    deadline = time.monotonic() + _PATIENCE_SECONDS
    with _changed:
        while time.monotonic() < deadline and all(holder != thread for _, holder in _in_use):
            names = {used for used, _ in _in_use}
            if name in names or len(names) < places:
                break
            raise_if_cancelled()
            _changed.wait(0.2)
        _in_use.append((name, thread))
    try:
        yield
    finally:
        with _changed:
            _in_use.remove((name, thread))
            _changed.notify_all()
