"""The op to blame for a failure, or the fewest ops that fail together.

It is a reduction that only cuts, so what is left are the user's own ops with their real inputs.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from iree_regress.evaluation.evaluate import evaluate_uncached
from iree_regress.evaluation.plan import Plan
from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Outcome, Stage
from iree_regress.mlir.ir import Op, Value, qualified_name
from iree_regress.mlir.places import Place
from iree_regress.recognising.sighting import OtherReleases, Sighting
from iree_regress.reducing import preparation
from iree_regress.reducing.bug import bug_of
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.evaluator import Evaluator
from iree_regress.reducing.functions import could_cross, ops_at_work, varying_values
from iree_regress.reducing.isolation import wrong_alone
from iree_regress.reducing.passes import signatures, structure
from iree_regress.reducing.passes.attempts import Pass
from iree_regress.reducing.passes.cuts import Cuts
from iree_regress.reducing.passes.weights import splat_all_weights
from iree_regress.reducing.predicate import FailingCandidate, Predicate
from iree_regress.reducing.search import GreedySearch
from iree_regress.reducing.suspects import find_suspects
from iree_regress.reducing.toolchain_mlir import Mlir
from iree_regress.system.faults import Fault
from iree_regress.toolchain.toolchain import Toolchain

_OF_THE_PROGRAM = (Stage.COMPILE, Stage.LIMIT, Stage.EXECUTION, Stage.RESULT, Stage.ARGUMENT)
_MOST_CANDIDATES = 150
_MOST_KINDS_OF_OP = 8
_LARGEST_GROUP = 24
# The producers that IREE may fuse into an op lie within this many steps of it.
_FUSED_WITHIN = 4


@dataclass(frozen=True)
class Blame:
    op: Place
    """The one that the compiler names, or else the last of the group."""
    group: tuple[Place, ...]
    program: str
    """The group as MLIR."""
    result_on: Callable[..., Result]
    """Of the group, with its right inputs: on a toolchain, and with any further flags."""
    plan: Plan
    result: Result
    """Of the group, on the toolchain with the bug."""
    is_whole: bool
    """Nothing could be cut away."""

    def sighting(self, releases: OtherReleases | None = None) -> Sighting:
        rerun = partial(releases.result, self.result_on) if releases else None
        target, version = str(self.plan.requested), self.plan.toolchain.version
        return Sighting(self.result.failures[0], target, version, self.program, rerun)


def find_blame(
    plan: Plan,
    result: Result,
    against: Toolchain | None = None,
    workers: int = 1,
    hint: Blame | None = None,
) -> Blame:
    """For the first failure of `result`. Raises a Fault that says why, if it cannot tell.

    `against` is a release that passes, for wrong values in ops that torch cannot compute. `hint` is
    the answer for the same program on another target.
    """
    if plan.repro.plain or result.failures[0].stage not in _OF_THE_PROGRAM:
        raise Fault(f"what fails is {result.failures[0].subject}, and not an op of the program")
    if hint and (same := _as_on_another_target(plan, result, hint)):
        return same
    with plan.toolchain.open() as programs:
        evaluator = Evaluator(plan.requested, Mlir(programs, plan.session.scratch), plan.session)
        bug = bug_of(plan, replace(result, failures=result.failures[:1]), evaluator.mlir)
        whole, predicate = preparation.first_candidate(bug, evaluator, against, other_dialects=True)
        start = FailingCandidate(whole, evaluator.as_it_is(whole), None, result, bug.failure)
        best = start if predicate.recorded else _smallest_part(predicate, start, workers)
        ops = ops_at_work(best.candidate.module)
        if not ops:
            raise Fault("it fails with no op at all, so the cause is in a signature or a global")
        if len(ops) > _LARGEST_GROUP:
            raise Fault(f"no part of fewer than {len(ops)} ops was found that fails in this way")
        named = _named_by_the_compiler(predicate, best, ops) if len(ops) > 1 else None

    def evaluated(toolchain: Toolchain, flags: tuple[str, ...], job: Plan) -> Result:
        if best is start:
            return evaluate_uncached(job.on(toolchain, flags))
        values = best.expectation.of_all_calls if best.expectation else None
        printed = replace(best.printed, header=best.printed.header.without("BUG"))
        return replace(evaluator, target=job.requested).result(printed, toolchain, values, flags)

    def result_on(toolchain: Toolchain, flags: Sequence[str] = (), job: Plan = plan) -> Result:
        key = (best.candidate, job.requested, toolchain, *flags)
        return plan.session.once(key, lambda: evaluated(toolchain, tuple(flags), job))

    seen = replace(best.result, failures=(best.failure,))
    group = tuple(map(Place.of, ops))
    op = Place.of(named) if named else group[-1]
    return Blame(op, group, best.printed.text, result_on, plan, seen, best is start)


def _as_on_another_target(plan: Plan, result: Result, hint: Blame) -> Blame | None:
    """Most errors come before the targets part ways."""
    cause = result.fingerprint.cause
    if result.failures[0].stage is not Stage.COMPILE or hint.plan.toolchain is not plan.toolchain:
        return None
    if not cause or result.failures[0].failing_pass != hint.result.failures[0].failing_pass:
        return None
    result_on = partial(hint.result_on, job=plan)
    again = result_on(plan.toolchain)
    is_same = again.fingerprint.cause == hint.result.fingerprint.cause == cause
    return replace(hint, result_on=result_on, plan=plan, result=again) if is_same else None


def _smallest_part(predicate: Predicate, start: FailingCandidate, workers: int) -> FailingCandidate:
    trace, whole = predicate.trace, start.candidate
    can_cross = trace.has if trace else could_cross
    # IREE folds constants, so an op may go wrong only once they have become arguments.
    varying = varying_values(whole.module)
    faithful = Cuts(lambda value: can_cross(value) and value in varying)
    fine: list[Pass] = [signatures.drop_results, Cuts(can_cross).steps]

    def searched(best: FailingCandidate, judge: Predicate, passes: list[Pass]) -> FailingCandidate:
        def verdict(candidate: Candidate) -> FailingCandidate | str:
            return judge.verdict(candidate) if judge.tried < _MOST_CANDIDATES else "out of tries"

        search = GreedySearch(best, verdict, workers, lambda _: None, lambda: None)
        search.run(passes)
        return search.best

    if trace and start.failure.mismatch:
        # The model's tolerance allows for the rounding of all its ops, which is too much for one.
        own = replace(trace.original, tolerance=None, tolerances={})
        as_a_result = replace(start.failure, stage=Stage.RESULT)
        bug = replace(predicate.bug, failure=as_a_result)
        strict = replace(predicate, bug=bug, trace=replace(trace, original=own))
        if alone := _first_wrong_op(strict, whole, faithful):
            return searched(alone, strict, fine)
    if predicate.bug.failure.outcome is Outcome.HANG:
        predicate.shorten_hang(whole)
    best = start if trace else searched(start, predicate, [splat_all_weights])
    suspects = find_suspects(predicate, best) if len(ops_at_work(whole.module)) > 2 else []
    coarse: list[Pass] = [partial(faithful.around, suspects), structure.drop_symbols]
    coarse += [structure.inline_calls, faithful.halves, Cuts(can_cross).halves]
    best = searched(best, predicate, [*coarse, *fine])
    if best is start and trace and isinstance(predicate.verdict(whole), str):
        # The bug may be a loss of precision, which only the repro's own tolerance sees.
        trace.allows_rounding = False
        return searched(start, predicate, [*coarse, *fine])
    return best


def _first_wrong_op(predicate: Predicate, whole: Candidate, cuts: Cuts) -> FailingCandidate | None:
    """It is wrong beyond its own rounding, alone and also behind the ops that feed it."""
    innocent: set[tuple[str, tuple[str, ...]]] = set()
    for op in wrong_alone(predicate, whole, cuts.can_cross):
        if (kind := (qualified_name(op), _types(op.operands))) in innocent:
            continue
        with suppress(Fault):
            alone = predicate.verdict(cuts.upstream_of(whole, op.id, 0))
            if isinstance(alone, FailingCandidate):
                fed = predicate.verdict(cuts.upstream_of(whole, op.id, _FUSED_WITHIN))
                if isinstance(fed, FailingCandidate):
                    return alone
        innocent.add(kind)
        if len(innocent) == _MOST_KINDS_OF_OP:
            break
    return None


def _types(values: Sequence[Value]) -> tuple[str, ...]:
    return tuple(value.type for value in values)


def _named_by_the_compiler(
    predicate: Predicate, best: FailingCandidate, ops: Sequence[Op]
) -> Op | None:
    if best.failure.mismatch:
        return None
    holders = {inner.id: op for op in ops for inner in op.walk()}
    located = (holders.get(id) for id in find_suspects(predicate, best))
    by_name = (op for op in ops if qualified_name(op) == best.failure.op)
    return next(filter(None, located), None) or next(by_name, None)
