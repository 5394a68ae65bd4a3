"""reduce_repro: from a repro to the smallest program that fails in the same way."""

import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from iree_regress.evaluation.evaluate import evaluate_uncached
from iree_regress.evaluation.plan import make_plan
from iree_regress.evaluation.session import Session
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.failures.failure import Outcome
from iree_regress.mlir.places import Place
from iree_regress.reducing import preparation
from iree_regress.reducing.bug import Bug, check_not_flaky, check_passes, find_bug, summary
from iree_regress.reducing.evaluator import Evaluator
from iree_regress.reducing.functions import ops_at_work
from iree_regress.reducing.output import ON_THE_EMULATOR, OutputFiles, check_destination
from iree_regress.reducing.passes import options, structure
from iree_regress.reducing.passes.cuts import Cuts
from iree_regress.reducing.passes.weights import splat_all_weights
from iree_regress.reducing.predicate import FailingCandidate
from iree_regress.reducing.search import GreedySearch, passes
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
    emulated: bool
    places: tuple[Place, ...]
    """Where in the input the ops that are left come from."""


def reduce_repro(
    repro: Repro,
    output: Path,
    toolchain: Toolchain,
    *,
    targets: Sequence[Target] = (),
    flags: Sequence[str] = (),
    against: Toolchain | None = None,
    devices: Sequence[str] = (),
    workers: int | None = None,
    budget: float | None = None,
) -> Reduction:
    """Call it from the main thread. `budget`, in seconds, stops only the search."""
    started = time.monotonic()
    check_destination(repro, output)
    targets = targets_for(repro, list(map(str, targets)))
    choice = DeviceChoice.parse(devices, (), targets)
    with Session(devices=choice) as session, toolchain.open() as programs:
        mlir = Mlir(programs, session.scratch)
        bug = find_bug(repro, targets, toolchain, flags, session, mlir)
        emulated = f" ({ON_THE_EMULATOR})" if bug.first.emulated else ""
        notice(f"{repro.id} [{bug.first.target} {bug.first.iree}] {bug.symptom}{emulated}")
        if against:
            check_passes(bug, against)
        check_not_flaky(bug)
        evaluator = Evaluator(bug.plan.requested, mlir, session)
        run = _Run(bug, evaluator, against, output, workers or default_workers())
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
            tuple(run.output.written),
            bug.first.target,
            run.output.symptom or bug.symptom,
            run.output.ops_before,
            run.output.ops,
            run.predicate.tried,
            time.monotonic() - started,
            stopped,
            run.output.emulated,
            tuple(map(Place.of, ops_at_work(run.search.best.candidate.module))),
        )


class _Run:
    """One reduction. From its creation on, the output holds a program that shows the bug."""

    def __init__(
        self, bug: Bug, evaluator: Evaluator, against: Toolchain | None, path: Path, workers: int
    ) -> None:
        whole, self.predicate = preparation.first_candidate(bug, evaluator, against)
        preparation.check_empty_program_passes(whole, self.predicate)
        self.start = preparation.first_reproducer(whole, self.predicate)
        self.output = OutputFiles(path, bug, whole.ops)
        self.search = GreedySearch(
            self.start, self.predicate.verdict, workers, self._keep, self._heartbeat
        )
        self.shown = 0.0
        self._keep(self.start)

    def reduce(self) -> None:
        self._search()
        full = self.predicate.bug.plan.recipe.timeout
        if self._short_timeout():
            notice(f"confirming the hang with its whole time-out of {full:g} s")
            self.predicate.timeout = full
            if isinstance(self.predicate.verdict(self.search.best.candidate), str):
                notice("it was only slow: starting again, with the whole time-out")
                self.search.best = self.start
                self._keep(self.start)
                self._search()
            self.output.save(self.search.best)
        else:
            self._confirm()

    def _search(self) -> None:
        predicate, search = self.predicate, self.search
        suspects: list[int] = []
        if predicate.recorded:
            return search.run([structure.drop_symbols, options.drop_flags])
        if not predicate.trace:
            search.exhaust(splat_all_weights)
        predicate.stop_early(search.best.printed)
        if search.best.candidate.ops > _WORTH_A_HINT:
            suspects = find_suspects(predicate, search.best)
        search.run(passes(Cuts(predicate.trace.has) if predicate.trace else Cuts(), suspects))

    def _confirm(self) -> None:
        """As its user will run it: from its own files, with its own BUG lines."""
        plan = self.predicate.bug.plan
        saved = Repro.load(self.output.path)
        result = evaluate_uncached(
            make_plan(saved, plan.requested, plan.toolchain, (), plan.session)
        )
        if not (result.reproduced and self.predicate.bug.shown_by(result)):
            raise Fault(f"the bug is flaky: run once more, the result gives {summary(result)}")

    def _short_timeout(self) -> float | None:
        bug, timeout = self.predicate.bug, self.predicate.timeout
        is_short = bug.failure.outcome is Outcome.HANG and timeout < bug.plan.recipe.timeout
        return timeout if is_short else None

    def _keep(self, reproducer: FailingCandidate) -> None:
        self.output.save(reproducer, self._short_timeout())
        self._show()

    def _heartbeat(self) -> None:
        if time.monotonic() - self.shown > _QUIET_SECONDS:
            self._show()

    def _show(self) -> None:
        self.shown = time.monotonic()
        size = self.output.path.stat().st_size
        ops, tried = self.output.ops, self.predicate.tried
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
