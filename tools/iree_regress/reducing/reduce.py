"""reduce_repro: from a repro to the smallest program that fails in the same way."""

import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from iree_regress.evaluation.session import Session
from iree_regress.failures.failure import Outcome
from iree_regress.reducing import preparation
from iree_regress.reducing.bench import Bench, evaluated
from iree_regress.reducing.bug import Bug, check_passes, check_steady, find_bug, told
from iree_regress.reducing.judge import Finding, Judge
from iree_regress.reducing.output import Output, check_destination
from iree_regress.reducing.passes.cuts import Cuts
from iree_regress.reducing.passes.weights import splat_all_weights
from iree_regress.reducing.search import Search, passes
from iree_regress.reducing.suspects import find_suspects
from iree_regress.reducing.toolchain_mlir import Mlir
from iree_regress.repro.patterns import Symptom
from iree_regress.repro.repro import Repro
from iree_regress.running.targets import targets_for
from iree_regress.system.faults import Fault
from iree_regress.system.parallel import default_workers
from iree_regress.system.progress import notice
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

_QUIET_SECONDS = 20
_WORTH_A_HINT = 10  # ops


@dataclass(frozen=True)
class Reduction:
    files: tuple[Path, ...]
    """The program, and for a bug at run time its reference and that one's values."""
    target: str
    symptom: Symptom
    ops_before: int
    ops_after: int
    candidates: int
    seconds: float
    stopped: str
    """`budget` or `interrupted`; empty if the search came to its end."""


def reduce_repro(
    repro: Repro,
    output: Path,
    toolchain: Toolchain,
    *,
    targets: Sequence[Target] = (),
    flags: Sequence[str] = (),
    against: Toolchain | None = None,
    workers: int | None = None,
    budget: float | None = None,
) -> Reduction:
    """Call it from the main thread. `budget`, in seconds, stops only the search."""
    started = time.monotonic()
    check_destination(repro, output)
    targets = targets_for(repro, list(map(str, targets)))
    with Session(keep_failures=True) as session, toolchain.open() as programs:
        mlir = Mlir(programs, session.scratch)
        bug = find_bug(repro, targets, toolchain, flags, session, mlir)
        notice(f"{repro.id} [{bug.first.target} {bug.first.iree}] {bug.symptom}")
        if against:
            check_passes(bug, against)
        check_steady(bug)
        bench = Bench(bug.plan.requested, mlir, session)
        run = _Run(bug, bench, against, output, workers or default_workers())
        stopped = ""
        try:
            with _alarm(budget and started + budget - time.monotonic()):
                run.reduce()
        except _OutOfTime:
            stopped = "budget"
        except KeyboardInterrupt:
            stopped = "interrupted"
        except Fault as fault:
            raise Fault(f"{fault}\nThe best result so far is in {output}") from None
        return Reduction(
            run.output.files,
            bug.first.target,
            bug.symptom,
            run.output.ops_before,
            run.output.ops,
            run.judge.tried,
            time.monotonic() - started,
            stopped,
        )


class _Run:
    """One reduction. From its creation on, the output holds a program that shows the bug."""

    def __init__(
        self, bug: Bug, bench: Bench, against: Toolchain | None, path: Path, workers: int
    ) -> None:
        whole = preparation.read_candidate(bug, bench)
        trace = preparation.record_trace(whole, bug, bench, against) if bug.needs_values else None
        self.judge = Judge(bug, bench, against, trace)
        preparation.check_telling(whole, self.judge)
        self.start = preparation.first_finding(whole, self.judge)
        self.output = Output(path, bug, whole.ops)
        self.search = Search(self.start, self.judge.verdict, workers, self._keep, self._heartbeat)
        self.shown = 0.0
        self._keep(self.start)

    def reduce(self) -> None:
        self._search()
        full = self.judge.bug.plan.recipe.timeout
        if self._short_timeout():
            notice(f"confirming the hang with its whole time-out of {full:g} s")
            self.judge.timeout = full
            if isinstance(self.judge.verdict(self.search.best.candidate), str):
                notice("it was only slow: starting again, with the whole time-out")
                self.search.best = self.start
                self._keep(self.start)
                self._search()
            self.output.save(self.search.best)
        else:
            self._confirm()

    def _search(self) -> None:
        judge, search = self.judge, self.search
        suspects: list[int] = []
        if not judge.trace:
            search.exhaust(splat_all_weights)
        judge.stop_early(search.best.draft)
        if search.best.candidate.ops > _WORTH_A_HINT:
            suspects = find_suspects(judge, search.best)
        search.run(passes(Cuts(judge.trace.has) if judge.trace else Cuts(), suspects))

    def _confirm(self) -> None:
        """As its user will run it: from its own files, with its own BUG lines."""
        plan = self.judge.bug.plan
        saved = Repro.load(self.output.path)
        with evaluated(saved, plan.requested, plan.toolchain, (), plan.session) as result:
            if not result.reproduced:
                raise Fault(f"the bug is flaky: run once more, the result gives {told(result)}")

    def _short_timeout(self) -> float | None:
        bug, timeout = self.judge.bug, self.judge.timeout
        is_short = bug.symptom.outcome is Outcome.HANG and timeout < bug.plan.recipe.timeout
        return timeout if is_short else None

    def _keep(self, finding: Finding) -> None:
        self.output.save(finding, self._short_timeout())
        self._show()

    def _heartbeat(self) -> None:
        if time.monotonic() - self.shown > _QUIET_SECONDS:
            self._show()

    def _show(self) -> None:
        self.shown = time.monotonic()
        size = self.output.path.stat().st_size
        ops, tried = self.output.ops, self.judge.tried
        notice(f"ops left: {ops:<6,} bytes: {size:<9,} candidates tried: {tried}")


class _OutOfTime(BaseException):
    """Like KeyboardInterrupt, it must pass every `except Exception`."""


@contextmanager
def _alarm(seconds: float | None) -> Iterator[None]:
    def ring(*_: object) -> None:
        raise _OutOfTime

    if seconds is None:
        yield
        return
    handler = signal.signal(signal.SIGALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, min(max(seconds, 1e-3), 1e8))
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
