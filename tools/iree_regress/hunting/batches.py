"""Many cases in one module. The module is split only where it fails."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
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
from iree_regress.hunting.prepared import Prepared
from iree_regress.reference.values import Values
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

# Most failures show by the end of one of these phases, which take a small part of a compile.
_SCREENS = ("input", "stream")
SECONDS_ALONE = 30
_SECONDS_EACH = 1


@dataclass(frozen=True)
class Setting:
    toolchain: Toolchain
    target: Target
    flags: tuple[str, ...]
    session: Session

    @contextmanager
    def workspace(self, cases: Sequence[Prepared], *flags: str) -> Iterator[Workspace]:
        """The first line is a directive, and then come the functions in order."""
        with tempfile.TemporaryDirectory(dir=self.session.scratch) as folder:
            seconds = max(SECONDS_ALONE, _SECONDS_EACH * len(cases))
            path = Path(folder, "batch.mlir")
            path.write_text(f"// TIMEOUT: {seconds}\n{''.join(map(_function, cases))}", "utf-8")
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
        for phase in _SCREENS if len(cases) > 1 else ():
            self._sift(cases, phase)
            cases = [case for case in cases if case not in self.failures | self.faults]
        self._sift(cases, "")

    def _sift(self, cases: Sequence[Prepared], phase: str) -> None:
        waiting = [cases]
        while waiting:
            if part := waiting.pop():
                try:
                    waiting += self._attempt(part, phase)
                except Fault as fault:  # Such as a compile that outgrows the memory.
                    if len(part) == 1:
                        self.faults[part[0]] = fault
                    else:
                        waiting += _halves(part)

    def _attempt(self, cases: Sequence[Prepared], phase: str) -> list[Sequence[Prepared]]:
        """Gives the parts that have to be tried again."""
        with self.setting.workspace(cases, *[f"--compile-to={phase}"] * bool(phase)) as work:
            if len(cases) > 1:
                if not (finished := work.run([*work.bare_compile(), *ALWAYS])).ok:
                    failure = failure_of(Stage.COMPILE, "iree-compile", finished, work.timeout)
                    return _split(cases, failure)
            elif stopped := compile_program(work):
                self.failures[cases[0]] = stopped
                return []
            waiting = [] if phase else [cases]
            while waiting:
                if part := waiting.pop():
                    waiting += self._run(work, part)
        return []

    def _run(self, work: Workspace, cases: Sequence[Prepared]) -> list[Sequence[Prepared]]:
        """Gives those that have to be called again."""
        if not self.executor:
            self.not_run += cases
            return []
        counts = accumulate((len(case.values.arguments) for case in cases), initial=0)
        calls = tuple(
            replace(case.values, entry=_entry(case), shared=(*(first + n for n in own),))
            for case, first in zip(cases, counts, strict=False)
            for own in [case.values.buffers]
        )
        seen = run_and_compare(work, self.executor, Values(calls))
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


def _entry(case: Prepared) -> str:
    return f"case{case.label.number}"


def _function(case: Prepared) -> str:
    """Its constants are resources of the whole module, so they too need names of their own."""
    text = case.program.replace("@main(", f"@{_entry(case)}(", 1)
    return text.replace("torch_tensor", f"{_entry(case)}_tensor")


def _split(cases: Sequence[Prepared], failure: Failure) -> list[Sequence[Prepared]]:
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


def _halves(cases: Sequence[Prepared]) -> list[Sequence[Prepared]]:
    return [cases[len(cases) // 2 :], cases[: len(cases) // 2]]
