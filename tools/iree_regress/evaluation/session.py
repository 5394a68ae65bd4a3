"""What the evaluations of one run share."""

import platform
import threading
from functools import cached_property
from pathlib import Path

from iree_regress.evaluation.filecheck import FileCheck, find_filecheck
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.reference.installed_torch import torch_version
from iree_regress.system.reads import Reads
from iree_regress.system.shared_state import SharedState


class Session(SharedState):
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
        self.counts_dispatches = False
        """Even with no LIMIT on them. That takes a dump of the IR."""
        self.reads: dict[Path, Reads] = {}
        """By repro: each file as its evaluations first read it."""
        self._reads_lock = threading.Lock()
        super().__init__(gate)

    def note_reads(self, repro: Path, reads: Reads) -> None:
        with self._reads_lock:
            self.reads[repro] = self.reads.get(repro, Reads()) | reads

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
