"""A failure that is to be looked up in a corpus."""

from collections.abc import Callable
from dataclasses import dataclass

from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Failure
from iree_regress.toolchain.versions import Version

Rerun = Callable[[Version], Result | None]
"""The same program on another release. None where that release cannot be had."""


@dataclass(frozen=True)
class Sighting:
    failure: Failure
    target: str = ""
    """As requested. Empty if it is not known."""
    version: Version | None = None
    program: str = ""
    """MLIR text with the ops to blame, and as few others as can be."""
    rerun: Rerun | None = None
