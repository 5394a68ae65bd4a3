"""Shared and exclusive file locks, which hold between threads as between processes."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from iree_regress.system.parallel import raise_if_cancelled


@contextmanager
def locked(path: Path, *, shared: bool = False, wait: bool = True) -> Iterator[None]:
    """Without `wait`, a lock that is taken raises BlockingIOError."""
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDONLY | os.O_CREAT, 0o666)
    try:
        while True:
            try:
                fcntl.flock(
                    descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB
                )
                break
            except BlockingIOError:
                if not wait:
                    raise
                # Polled, because a thread that blocks in flock cannot be interrupted.
                raise_if_cancelled()
                time.sleep(0.02)
        yield
    finally:
        os.close(descriptor)
