"""Many cases in one module. The module is split only where it fails."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate
from pathlib import Path

from iree_regress.evaluation.comparing import run_and_compare
from iree_regress.evaluation.compile import ALWAYS, compile_program
from iree_regress.evaluation.observing import workspace_for
from iree_regress.evaluation.plan import make_plan
from iree_regress.evaluation.session import Session
from iree_regress.evaluation.workspace import Workspace
from iree_regress.execution.executor import Executor
from iree_regress.failures.failure import Failure, Stage
from iree_regress.failures.output import failure_of
from iree_regress.hunting import joining
from iree_regress.hunting.prepared import Prepared
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

Parts = list[Sequence[Prepared]]
"""What is left of a batch to try again."""

SECONDS_ALONE = 30
_SECONDS_EACH = 1


@dataclass(frozen=True)
class Setting:
    toolchain: Toolchain
    target: Target
    flags: tuple[str, ...]
    session: Session

    @contextmanager
    def workspace(self, program: str, *flags: str) -> Iterator[Workspace]:
        """The first line is a directive, and then comes the program."""
        with tempfile.TemporaryDirectory(dir=self.session.scratch) as folder:
            seconds = max(SECONDS_ALONE, _SECONDS_EACH * program.count("func.func"))
            path = Path(folder, "batch.mlir")
            path.write_text(f"// TIMEOUT: {seconds}\n{program}", "utf-8")
            flags = (*self.flags, *flags)
            plan = make_plan(Repro.load(path), self.target, self.toolchain, flags, self.session)
            with workspace_for(plan) as work:
                yield work


@dataclass
class Trial:
    """What became of a batch on one target. A case that is in none of these has passed."""

    setting: Setting
    executor: Executor | None
    failures: dict[Prepared, Failure] = field(default_factory=dict)
    not_run: list[Prepared] = field(default_factory=list)
    faults: dict[Prepared, Fault] = field(default_factory=dict)

    def perform(self, cases: Sequence[Prepared]) -> None:
        if len(cases) > 1:
            self._sift(cases, self._screen)
            cases = [case for case in cases if case not in self.failures | self.faults]
        self._sift([case for case in cases if joining.can_join(case)], self._joined)
        self._sift([case for case in cases if not joining.can_join(case)], self._separately)

    def _sift(
        self, cases: Sequence[Prepared], attempt: Callable[[Sequence[Prepared]], Parts]
    ) -> None:
        waiting = [cases]
        while waiting:
            if part := waiting.pop():
                try:
                    waiting += attempt(part)
                except Fault as fault:  # Such as a compile that outgrows the memory.
                    if len(part) == 1:
                        self.faults[part[0]] = fault
                    else:
                        waiting += _halves(part)

    def _screen(self, cases: Sequence[Prepared]) -> Parts:
        """Most failures are the frontend's, which takes a small part of a compile."""
        with self.setting.workspace(joining.separate_program(cases), "--compile-to=input") as work:
            return self._compile(work, cases) or []

    def _joined(self, cases: Sequence[Prepared]) -> Parts:
        if len(cases) == 1:
            return self._separately(cases)
        with self.setting.workspace(joining.joined_program(cases)) as work:
            if (parts := self._compile(work, cases)) is not None:
                return parts
            if not self.executor:
                self.not_run += cases
                return []
            seen = run_and_compare(work, self.executor, joining.joined_values(cases))
        if seen.not_run or any(failure.number is None for failure in seen.failures):
            self._sift(cases, self._separately)  # Only a call for each tells which one it was.
        else:
            for failure in seen.failures:
                self.failures.setdefault(*joining.owner_of(failure, cases))
        return []

    def _separately(self, cases: Sequence[Prepared]) -> Parts:
        with self.setting.workspace(joining.separate_program(cases)) as work:
            if (parts := self._compile(work, cases)) is not None:
                return parts
            self._sift(cases, partial(self._run, work))
        return []

    def _compile(self, work: Workspace, cases: Sequence[Prepared]) -> Parts | None:
        """None if they compile."""
        if len(cases) > 1:
            if (finished := work.run([*work.bare_compile(), *ALWAYS])).ok:
                return None
            return _split(cases, failure_of(Stage.COMPILE, "iree-compile", finished, work.timeout))
        if not (stopped := compile_program(work)):
            return None
        self.failures[cases[0]] = stopped
        return []

    def _run(self, work: Workspace, cases: Sequence[Prepared]) -> Parts:
        if not self.executor:
            self.not_run += cases
            return []
        seen = run_and_compare(work, self.executor, joining.separate_values(cases))
        if seen.not_run:
            self.not_run += cases if len(cases) == 1 else []
            return _halves(cases) if len(cases) > 1 else []
        for failure in seen.failures:
            number = failure.call or 0
            self.failures.setdefault(cases[number], replace(failure, call=None, entry=""))
            if failure.stage is Stage.EXECUTION:
                return [cases[number + 1 :]]
            if failure.part == "result count":  # It is told before any call.
                return [[*cases[:number], *cases[number + 1 :]]]
        return []


def _split(cases: Sequence[Prepared], failure: Failure) -> Parts:
    """Each case that an error points into goes alone. A crash points nowhere."""
    if failure.timeout:  # Halves would wait for it again and again.
        return [[case] for case in cases]
    lines = [int(place.rpartition(":")[2]) for place in failure.locations]
    starts = list(accumulate((case.program.count("\n") for case in cases), initial=2))
    named = [
        case
        for case, start, end in zip(cases, starts, starts[1:], strict=False)
        if any(start <= line < end for line in lines)
    ]
    rest = [case for case in cases if case not in named]
    return [rest, *([case] for case in named)] if named else _halves(cases)


def _halves(cases: Sequence[Prepared]) -> Parts:
    return [cases[len(cases) // 2 :], cases[: len(cases) // 2]]
