"""What the threads of one run share."""

import shutil
import tempfile
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from iree_regress.system.locks import locked

T = TypeVar("T")


class SharedState:
    """Processes of one run share a `gate` folder instead."""

    def __init__(self, gate: Path | None = None) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="iree-regress-"))
        self.gate = gate or self.scratch
        self._memo: dict[Hashable, Any] = {}
        self._memo_locks: dict[Hashable, threading.Lock] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._memo_locks.setdefault(key, threading.Lock()):
            if key not in self._memo:
                self._memo[key] = make()
            return cast(T, self._memo[key])

    @contextmanager
    def alongside_others(self) -> Iterator[None]:
        # The turnstile keeps newcomers from starving the one who waits to be alone.
        with locked(self.gate / "turnstile", shared=True):
            pass
        with locked(self.gate / "room", shared=True):
            yield

    @contextmanager
    def alone(self) -> Iterator[None]:
        with locked(self.gate / "turnstile"), locked(self.gate / "room"):
            yield
