"""The search: passes propose, and the first smaller candidate that shows the bug is taken."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.passes import bypass, options, shapes, signatures, structure, weights
from iree_regress.reducing.passes.attempts import Attempt, Pass
from iree_regress.reducing.passes.cuts import Cuts
from iree_regress.reducing.predicate import FailingCandidate
from iree_regress.system.faults import Fault
from iree_regress.system.parallel import in_parallel

# One candidate may take too much memory; a machine that is broken fails them all.
_FAULTS_TOLERATED = 4


def passes(cuts: Cuts, suspects: Sequence[int]) -> list[Pass]:
    """Coarse ones first: every later try is quicker for what they take away."""
    return [
        partial(cuts.around, suspects),
        structure.drop_symbols,
        structure.inline_calls,
        cuts.halves,
        signatures.drop_results,
        cuts.steps,
        signatures.drop_results,
        structure.drop_callers,
        structure.unwrap_regions,
        signatures.drop_arguments,
        cuts.sources,
        bypass.bypass_ops,
        weights.splat_weights,
        options.drop_flags,
        options.drop_attributes,
        shapes.shrink_shapes,
    ]


@dataclass
class GreedySearch:
    best: FailingCandidate
    predicate: Callable[[Candidate], FailingCandidate | str]
    workers: int
    on_better: Callable[[FailingCandidate], None]
    on_try: Callable[[], None]
    faults: int = 0

    def run(self, passes: Sequence[Pass]) -> None:
        """Until no pass gets any further."""
        before = None
        while self.best is not before:
            before = self.best
            for each in passes:
                self.exhaust(each)

    def exhaust(self, each: Pass) -> None:
        failed: set[Hashable] = set()
        while True:
            fresh = {a.key: a for a in each(self.best.candidate) if a.key not in failed}
            if not (better := self._first_success(list(fresh.values()), failed)):
                return
            self.best = better
            self.on_better(better)

    def _first_success(
        self, attempts: list[Attempt], failed: set[Hashable]
    ) -> FailingCandidate | None:
        """First in the pass's order, so that the result does not depend on the workers."""
        verdicts: dict[int, FailingCandidate | Fault | None] = {}
        due = 0
        with in_parallel(
            lambda n: self._try(attempts[n]), range(len(attempts)), self.workers
        ) as done:
            for position, verdict in done:
                verdicts[position] = verdict
                self.on_try()
                while due in verdicts:
                    if isinstance(settled := verdicts[due], FailingCandidate):
                        return settled
                    self.faults += isinstance(settled, Fault)
                    if settled and self.faults > _FAULTS_TOLERATED:
                        raise settled
                    failed.add(attempts[due].key)
                    due += 1
        return None

    def _try(self, attempt: Attempt) -> FailingCandidate | Fault | None:
        candidate = attempt.build()
        if not candidate or candidate.size >= self.best.candidate.size:
            return None
        try:
            verdict = self.predicate(candidate)
        except Fault as fault:
            return fault
        return verdict if isinstance(verdict, FailingCandidate) else None
