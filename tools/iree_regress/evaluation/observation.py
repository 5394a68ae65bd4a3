"""What one evaluation saw, before any BUG line or record is consulted. This is what is cached."""

from dataclasses import dataclass, field

from iree_regress.failures.failure import Failure
from iree_regress.system.reads import Reads


@dataclass(frozen=True)
class Observation:
    failures: tuple[Failure, ...] = ()
    metrics: dict[str, float] = field(default_factory=dict)
    ran_on: str = ""
    not_run: str = ""
    compile_command: str = ""
    lacking: str = ""
    """What the toolchain lacks, so that nothing was tried."""
    uninstallable: str = ""
    """Why this machine cannot install the repro's PACKAGES, so that nothing was tried."""
    unknown_flag: str = ""
    """One of the run's extra flags that the toolchain does not take."""
    reads: Reads = field(default_factory=Reads)
    """What the reference, the RUN and INPUT lines and the flags read, besides the repro."""
    seconds: float = 0.0
    kept: str = ""
    cached: bool = False
