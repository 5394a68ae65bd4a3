"""What the evaluations of one run share."""

import platform
import shutil
import tempfile
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from iree_regress.evaluation.filecheck import FileCheck, find_filecheck
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.reference.installed_torch import torch_version
from iree_regress.system.locks import locked

T = TypeVar("T")


class Session:
    """Safe to share between threads. Processes of one run share a `gate` folder instead."""

    def __init__(
        self,
        *,
        use_cache: bool = True,
        keep_failures: bool = False,
        gate: Path | None = None,
        devices: DeviceChoice | None = None,
    ) -> None:
        self.devices = devices or DeviceChoice.parse()
        self.use_cache = use_cache
        self.keep_failures = keep_failures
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

    @cached_property
    def filecheck(self) -> FileCheck:
        return find_filecheck()

    @cached_property
    def features(self) -> frozenset[str]:
        present = {
            f"system-{platform.system().lower()}": True,
            platform.machine().replace("arm64", "aarch64"): True,
            "llvm-filecheck": self.filecheck.is_llvm,
            "torch": bool(torch_version()),
        }
        return frozenset(name for name, has in present.items() if has)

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
