"""Whether this machine can run a target, and on what."""

import platform
from dataclasses import dataclass

from iree_regress.evaluation.session import Session
from iree_regress.targets import Target
from iree_regress.toolchain.toolchain import Toolchain


@dataclass(frozen=True)
class Device:
    uri: str
    """For iree-run-module's --device."""
    identity: str
    """Stands for it in the result cache."""


@dataclass(frozen=True)
class NoDevice:
    reason: str


def find_device(target: Target, toolchain: Toolchain, session: Session) -> Device | NoDevice:
    if target.family == "cpu":
        return Device("local-task", platform.node() if target.chip else platform.machine())
    return NoDevice(f"no {target} device")
