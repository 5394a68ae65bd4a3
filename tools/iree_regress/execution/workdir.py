"""A folder in which a toolchain's programs are run."""

import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from iree_regress.failures.output import raise_if_set_up_failed, with_sanitizers_heeded
from iree_regress.system import process
from iree_regress.system.shared_state import SharedState
from iree_regress.toolchain.programs import Programs
from iree_regress.toolchain.toolchain import Toolchain


@dataclass
class Workdir:
    toolchain: Toolchain
    programs: Programs
    folder: Path
    timeout: float
    session: SharedState

    @property
    def input_size(self) -> int | None:
        """Of the program that the compiler is given here, if there is one."""
        return None

    def run(
        self,
        argv: Sequence[process.Argument],
        *,
        stdout: Path | None = None,
        env: Mapping[str, str] | None = None,
        timeout: float | None = None,
        alone: bool = False,
        timeout_signal: int = signal.SIGKILL,
    ) -> process.Finished:
        """Run once. Trouble with the machine is raised as a Fault."""
        with self.session.alone() if alone else self.session.alongside_others():
            finished = process.run(
                argv,
                cwd=self.folder,
                env={**self.programs.environment(self.folder), **(env or {})},
                timeout=timeout or self.timeout,
                stdout=stdout,
                timeout_signal=timeout_signal,
            )
        if not finished.ok:
            raise_if_set_up_failed(finished.output, Path(argv[0]).name, self.input_size)
        return with_sanitizers_heeded(finished)

    def run_patiently(
        self,
        argv: Sequence[process.Argument],
        *,
        stdout: Path | None = None,
        env: Mapping[str, str] | None = None,
    ) -> process.Finished:
        """A time-out counts only once it is confirmed with nothing else running."""
        finished = self.run(argv, stdout=stdout, env=env)
        return (
            self.run(argv, stdout=stdout, env=env, alone=True) if finished.timed_out else finished
        )
