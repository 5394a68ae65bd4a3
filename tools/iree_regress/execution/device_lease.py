"""One module at a time on each GPU, between threads, processes and runs that share a cache."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from iree_regress.execution.device_listing import uuid_in
from iree_regress.system.files import digest_of
from iree_regress.system.locks import locked
from iree_regress.system.parallel import raise_if_cancelled
from iree_regress.system.settings import cache_folder
from iree_regress.system.shared_state import SharedState


@contextmanager
def leased(uris: Sequence[str], session: SharedState) -> Iterator[str]:
    """Whichever of these GPUs is free first."""
    folder = _lock_folder(session)
    with ExitStack() as stack:
        while True:
            for uri in uris:
                try:
                    stack.enter_context(locked(folder / digest_of(uuid_in(uri))[:16], wait=False))
                except BlockingIOError:
                    continue
                yield uri
                return
            raise_if_cancelled()
            time.sleep(0.02)


def _lock_folder(session: SharedState) -> Path:
    with suppress(OSError):
        (folder := cache_folder() / "devices").mkdir(parents=True, exist_ok=True)
        return folder
    return session.gate
