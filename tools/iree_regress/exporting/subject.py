"""The target for which a repro is exported, and what the repro does there."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from iree_regress.evaluation.evaluate import evaluate_uncached
from iree_regress.evaluation.plan import Plan, make_plan
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.failures.failure import Mismatch
from iree_regress.failures.fingerprint import Fingerprint
from iree_regress.records.record import Entry, load_record
from iree_regress.records.status import entries_for
from iree_regress.repro.repro import Repro
from iree_regress.toolchain.targets import DEFAULT_TARGETS, Target
from iree_regress.toolchain.toolchain import Toolchain


@dataclass(frozen=True)
class Subject:
    plan: Plan
    result: Result
    entries: Sequence[Entry]
    """What the record has for this target."""

    @property
    def shows_the_bug(self) -> bool:
        return self.result.outcome.is_failure and self.result.reproduced

    @property
    def last_bad(self) -> Entry | None:
        return next((entry for entry in reversed(self.entries) if entry.reproduced), None)

    @property
    def known_subjects(self) -> set[str]:
        """What fails where the bug shows, such as `compile` or `result 0`."""
        return set(self._bad.failing)

    @property
    def known_mismatches(self) -> dict[str, Mismatch]:
        return self._bad.mismatches

    @property
    def _bad(self) -> Fingerprint:
        recorded = None if self.shows_the_bug else self.last_bad
        return recorded.fingerprint if recorded else self.result.fingerprint

    @property
    def summary(self) -> str:
        result = self.result
        if result.skip:
            return f"{result.target} is skipped ({result.skip})"
        if result.not_run and result.needs_device:
            return f"{result.target} was not run ({result.not_run})"
        cause = f" ({result.headline})" if result.headline else ""
        return f"{result.target} gives {result.outcome}{cause}"


@contextmanager
def subjects(
    repro: Repro,
    targets: Sequence[Target],
    toolchain: Toolchain,
    flags: Sequence[str],
    session: Session,
) -> Iterator[list[Subject]]:
    """One for each target, up to the first that shows the bug; the best to export comes first.

    The folders of their failures last while this holds.
    """
    record = load_record(repro)

    def entries_of(plan: Plan) -> list[Entry]:
        return entries_for(record, str(plan.requested), plan.flags)[0]

    targets = targets or list(map(Target.parse, DEFAULT_TARGETS))
    plans = [make_plan(repro, target, toolchain, flags, session) for target in targets]
    plans.sort(key=lambda plan: not any(entry.reproduced for entry in entries_of(plan)))
    found: list[Subject] = []
    with ExitStack() as stack:
        for plan in plans[:1] if repro.plain else plans:
            result = evaluate_uncached(plan)
            if result.kept:
                stack.callback(shutil.rmtree, result.kept, ignore_errors=True)
            found.append(Subject(plan, result, entries_of(plan)))
            if found[-1].shows_the_bug:
                break
        yield sorted(found, key=lambda each: (not each.shows_the_bug, bool(each.result.skip)))
