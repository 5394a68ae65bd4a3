"""The Executor for rocm on a machine with no MI300: IREE's own HIP driver, over the emulator."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from iree_regress.execution.device_listing import Listing
from iree_regress.execution.emulator.launch import (
    CHIPS,
    ORDERS,
    environment,
    read_report,
    runtime_flags,
)
from iree_regress.execution.emulator.library import emulator_identity, emulator_library
from iree_regress.execution.executor import EMULATOR, Executor, Launch, Module, NotRun, launch_on
from iree_regress.execution.workdir import Workdir
from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.system.faults import Fault
from iree_regress.system.shared_state import SharedState
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

_URI = "hip://0"


@dataclass
class Emulator(Executor):
    target: Target
    library: Path
    identity: str
    required: bool
    """A module that it cannot run is then a Fault."""
    name = EMULATOR

    def launch(
        self, work: Workdir, module: Module, flags: Sequence[str], stdout: Path, variant: int
    ) -> Launch | Failure | NotRun:
        (file := work.folder / "emulator.json").unlink(missing_ok=True)
        env = environment(self.library, self.target.chip, ORDERS[variant], file)
        launch = launch_on(_URI, work, module, [*runtime_flags(self.library), *flags], stdout, env)
        report = read_report(file)
        if launch.finished.timed_out:
            return self._not_run(work, f"it takes more than {work.timeout:g} s there")
        if report.not_run:
            return self._not_run(work, report.not_run)
        if said := report.memory_error or report.trap:
            return Failure(
                Outcome.RUN_ERROR, Stage.EXECUTION, (said,), emulated=True, command=launch.command
            )
        if not launch.finished.ok and (problem := self._problem_with(work)):
            return self._not_run(work, f"with this runtime, a trivial program fails too: {problem}")
        others = len(ORDERS) - 1 if report.order_matters else 0
        return replace(launch, other_orders=others, instructions=report.instructions)

    def __str__(self) -> str:
        return "the emulator, which is no GPU"

    def _not_run(self, work: Workdir, why: str) -> NotRun:
        if self.required:
            raise Fault(
                f"{self.target} is required to run, but the emulator cannot run this: {why}"
            )
        return NotRun(f"no {self.target} device, and the emulator cannot run this: {why}")

    def _problem_with(self, work: Workdir) -> str:
        """A runtime may want more of HIP than the emulator has, and that is no bug of IREE's."""
        from iree_regress.execution.device_trial import compile_trial

        def try_it() -> str:
            trial = compile_trial(work.programs, self.target, Listing(), work.session)
            env = environment(self.library, self.target.chip, ORDERS[0], trial.folder / "report")
            return trial.problem_on(_URI, runtime_flags(self.library), env)

        return work.session.once(("emulator trial", work.toolchain, self.target), try_it)


def find_emulator(
    target: Target, toolchain: Toolchain, session: SharedState, *, required: bool
) -> Emulator | NotRun:
    def library() -> Path | Fault:
        try:
            return emulator_library()
        except Fault as fault:
            return fault

    if target.chip not in CHIPS:
        return NotRun(f"the emulator has only {' and '.join(CHIPS)}")
    if not toolchain.has_hip_driver():
        return NotRun("the emulator needs the hip driver, which this runtime lacks")
    if isinstance(built := session.once("emulator", library), Fault):
        return NotRun(str(built))
    return Emulator(target, built, f"{EMULATOR} {emulator_identity()} {required}", required)
