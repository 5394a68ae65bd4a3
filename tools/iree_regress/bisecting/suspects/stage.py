"""The suspects of a change, from compiles on its two sides and the user's clone."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from iree_regress.bisecting.clone import Repository
from iree_regress.bisecting.findings import Change, Point
from iree_regress.bisecting.prober import Prober
from iree_regress.bisecting.suspects.clues import Clues, Contrast
from iree_regress.bisecting.suspects.dumps import dump_repro, dump_trivial
from iree_regress.bisecting.suspects.owners import CodeOwners
from iree_regress.bisecting.suspects.patches import read_history
from iree_regress.bisecting.suspects.ranking import Ranked, rank
from iree_regress.bisecting.suspects.trace import Trace, program_only, read_trace
from iree_regress.bisecting.timeline import branch_base
from iree_regress.evaluation.plan import Plan, make_plan
from iree_regress.mlir.syntax import without_data
from iree_regress.records.rows import Suspect
from iree_regress.system.faults import Fault
from iree_regress.system.progress import notice
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

MOST_SUSPECTS = 10
_NO_DIFFS = (
    "The suspects were ranked by messages and file names alone, since --repo is a partial clone "
    "that lacks the diffs."
)


class Suspects:
    def __init__(self, prober: Prober, repository: Repository, metric: str = "") -> None:
        self._prober, self._repository, self._metric = prober, repository, metric
        self._traces: dict[tuple[str, str], tuple[Trace, Trace]] = {}

    def trace(self, name: str, toolchain: Toolchain, target: Target) -> None:
        """For a build, before the next one replaces it."""
        prober = self._prober
        if (key := (name, target.family)) not in self._traces:
            plan = make_plan(prober.repro, target, toolchain, prober.flags, prober.session)
            self._traces[key] = _traced(dump_repro, plan), _traced(dump_trivial, plan)

    def named(self, change: Change) -> Change:
        """A guess that cannot be made costs the search nothing but a note."""
        if change.culprit or not change.on_main or not change.compare_url:
            return change
        repository = self._repository
        try:
            ranked, has_diffs = self._ranked(change)
        except Fault as fault:
            return change.limited(f"No suspects were ranked: {fault}")
        new = repository.resolve(change.after.commit)
        # Today's owners are the ones to ask, unless the checkout is behind.
        newest = ["HEAD"] * (repository.merge_base("HEAD", new) == new)
        owners = CodeOwners.read(repository, *newest, new)
        suspects = tuple(
            Suspect(each.patch.sha, each.patch.subject, each.why, owners.of(each.paths))
            for each in ranked[:MOST_SUSPECTS]
        )
        change = replace(change, suspects=suspects)
        return change if has_diffs else change.limited(_NO_DIFFS)

    def worth_building(self, change: Change) -> list[str]:
        try:
            return [each.patch.sha for each in self._ranked(change)[0] if each.by.sources]
        except Fault as fault:
            notice(f"warning: no suspects are built first: {fault}")
            return []

    def _ranked(self, change: Change) -> tuple[list[Ranked], bool]:
        repository = self._repository
        old, new = self._commit(change.before, or_its_base=True), self._commit(change.after)
        repository.check_history(old, new)
        history = self._prober.session.once(
            ("history", repository, old, new), lambda: read_history(repository, old, new)
        )
        notice(f"Ranking {len(history.patches)} commits on {change.target}")
        return rank(self._clues(change), history), history.has_diffs

    def _commit(self, side: Point, *, or_its_base: bool = False) -> str:
        """A clone of the main branch lacks a patch release, and has the one that it began from."""
        repository = self._repository
        base = branch_base(side.toolchain) if or_its_base and side.toolchain else None
        if sha := repository.resolve(side.commit) or (base and repository.resolve(base.commit())):
            return sha
        raise Fault(f"--repo lacks {side.commit}, the commit of {side.name}: {repository.remedy}")

    def _clues(self, change: Change) -> Clues:
        prober, sides, family = self._prober, (change.before, change.after), change.target.family
        for side in sides:
            if side.toolchain:
                self.trace(side.name, side.toolchain, change.target)
        before, after = (self._traces.get((side.name, family)) for side in sides)
        if not before or not after:
            before = after = program_only(without_data(prober.repro.path)), program_only("")
        result = change.bad_side.result
        assert result
        failure = result.failures[0] if result.failures and not self._metric else None
        contrasts = Contrast(before[0], after[0]), Contrast(before[1], after[1])
        flags = (*prober.recipe_at(change.bad_side, change.target).flags, *prober.flags)
        return Clues(family, change.kind == "fixed", failure, *contrasts, flags, self._metric)


def _traced(dump: Callable[[Plan, Path], None], plan: Plan) -> Trace:
    with tempfile.TemporaryDirectory(prefix="iree-regress-") as folder:
        dump(plan, file := Path(folder) / "passes.gz")
        return read_trace(file)
