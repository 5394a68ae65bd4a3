"""An Executor takes a module and calls. It gives values, a Failure, or why it cannot run this."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from iree_regress.execution.workdir import Workdir
from iree_regress.failures.failure import Failure
from iree_regress.system import process
from iree_regress.toolchain.targets import Target

EMULATOR = "emulator"
# The C library fills fresh memory with this, so a result that was never written changes.
_OTHER_MEMORY = {"MALLOC_PERTURB_": "165"}


@dataclass(frozen=True)
class Module:
    path: Path
    devices: int = 1
    run_flags: tuple[str, ...] = ()
    target: Target = field(default=Target("cpu"))


@dataclass(frozen=True)
class NotRun:
    reason: str
    broken: bool = field(default=False, repr=False)
    """A device of the right chip is there, but does not work."""


@dataclass(frozen=True)
class Launch:
    """One run of iree-run-module."""

    finished: process.Finished
    command: str
    other_orders: int = 0
    """In how many more variants the waves have to run before the values can be trusted."""
    instructions: int | None = None


class Executor(ABC):
    """`calls.execute` is the way in."""

    name: str
    """What results say that they ran on."""
    identity: str
    """Stands for it in the result cache."""

    @property
    def emulated(self) -> bool:
        return self.name == EMULATOR

    @abstractmethod
    def launch(
        self, work: Workdir, module: Module, flags: Sequence[str], stdout: Path, variant: int
    ) -> Launch | Failure | NotRun:
        """A `variant` above 0 changes what no right program depends on."""

    def __str__(self) -> str:
        return self.identity


@dataclass
class Cpu(Executor):
    uri: str
    identity: str
    name = "cpu"

    def launch(
        self, work: Workdir, module: Module, flags: Sequence[str], stdout: Path, variant: int
    ) -> Launch:
        return launch_on(self.uri, work, module, flags, stdout, other_memory(variant))

    def __str__(self) -> str:
        return self.uri


def other_memory(variant: int) -> Mapping[str, str]:
    return _OTHER_MEMORY if variant else {}


def launch_on(
    uri: str,
    work: Workdir,
    module: Module,
    flags: Sequence[str],
    stdout: Path,
    env: Mapping[str, str],
) -> Launch:
    argv = [
        str(work.programs.runtime),
        *[f"--device={uri}"] * module.devices,
        *module.run_flags,
        f"--module={module.path.name}",
        *flags,
    ]
    finished = work.run_patiently(argv, stdout=stdout, env=env)
    settings = "".join(f"{name}={shlex.quote(value)} " for name, value in env.items())
    command = f"{settings}{process.command_line(argv)}"
    return Launch(finished, f"(cd {shlex.quote(str(work.folder))} && {command})")
