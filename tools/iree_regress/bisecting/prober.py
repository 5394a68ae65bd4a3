"""Verdicts on one repro with one set of flags, and the changes that they prove."""

import json
import shutil
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from iree_regress.bisecting.findings import Change, Flake, Point
from iree_regress.bisecting.verdict import Verdict, reason, verdict_of
from iree_regress.evaluation import cache
from iree_regress.evaluation.command_reads import possible_reads
from iree_regress.evaluation.evaluate import evaluate
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.failures.failure import Outcome
from iree_regress.records.result_json import result_from_json, result_to_json
from iree_regress.repro.conditions import Context
from iree_regress.repro.recipe import Recipe, recipe_for
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.system.files import digest_of, write_atomically
from iree_regress.system.reads import Reads
from iree_regress.system.settings import cache_folder
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version

# Two, since a failure that comes every other time would get past one.
FRESH_RUNS = 2
# A repro that has been seen to flake would often get past two by chance.
FRESH_RUNS_ONCE_FLAKY = 10


class Prober:
    """`likes` holds, by target family, an example of the failure to look for.

    `known` is an example of another failure that counts as good, since that one replaced it.
    """

    def __init__(
        self,
        repro: Repro,
        flags: Sequence[str],
        session: Session,
        likes: Mapping[str, Result],
        seconds: float | None = None,
        known: Result | None = None,
    ) -> None:
        self.repro, self.flags, self.session, self.likes = repro, tuple(flags), session, likes
        self.known = known
        self.flaky: list[Flake] = []
        reads = _reads_of(repro, self.flags)
        search = digest_of(
            cache.package_digest(),
            (cache.repro_state(repro), reads.states),
            (self.flags, session.filecheck.identity, sorted(session.features), session.devices),
            {family: like.fingerprint.bug for family, like in likes.items()},
            known and known.fingerprint.bug,
            session.counts_dispatches,
        )
        self.journal = Journal(search, resume=session.use_cache and not reads.unknown)
        self._deadline = None if seconds is None else time.monotonic() + seconds
        self._runs: dict[tuple[str, str, Target], list[Point]] = {}

    @property
    def out_of_time(self) -> bool:
        return self._deadline is not None and time.monotonic() >= self._deadline

    def probe(self, toolchain: Toolchain, target: Target) -> Point:
        if not toolchain.identity:
            return self.measure(toolchain, target)
        key = (toolchain.identity, target)
        if recalled := self.recall(key):
            return replace(recalled, toolchain=toolchain)
        point = self.measure(toolchain, target)
        self.journal.remember(key, point)
        return point

    def measure(self, toolchain: Toolchain, target: Target, *, fresh: bool = False) -> Point:
        result = evaluate(self.repro, target, toolchain, self.flags, self.session, fresh=fresh)
        return self.judged(Point(result.iree, Verdict.UNTESTABLE, "", result, toolchain=toolchain))

    def recall(self, key: object) -> Point | None:
        point = self.journal.recall(key)
        return point and self.judged(point)

    def judged(self, point: Point) -> Point:
        """With the verdict that its result deserves."""
        if not (result := point.result):
            return point
        like = self.likes.get(result.target.partition(":")[0])
        verdict = verdict_of(result, like, self.known)
        return replace(point, verdict=verdict, reason=reason(result, verdict))

    def agree(self, one: Point, other: Point) -> bool:
        """Of two runs on one toolchain."""
        return one.verdict is other.verdict

    def as_ends(self, before: Point, after: Point) -> tuple[Point, Point]:
        """The two ends of a range that is narrowed next, each in the light of the other."""
        return before.beside(after), after.beside(before)

    def turn_to(self, change: Change) -> None:
        """It is narrowed next. The bug that is looked for is the same in every change."""

    def is_steady(self, point: Point, target: Target) -> bool:
        """Whether fresh runs give its verdict again. If not, it is noted as flaky."""
        assert point.toolchain
        runs = self._runs.setdefault((point.name, point.toolchain.spec, target), [point])
        has_flaked = any(flake.target == str(target) for flake in self.flaky)
        wanted = FRESH_RUNS_ONCE_FLAKY if has_flaked else FRESH_RUNS
        while self.agree(runs[-1], point) and len(runs) <= wanted:
            runs.append(self.measure(point.toolchain, target, fresh=True))
            if not self.agree(runs[-1], point):
                self.flaky.append(Flake(str(target), tuple(runs)))
        return all(self.agree(run, point) for run in runs)

    def confirmed(
        self, target: Target, before: Point, after: Point, untestable: Sequence[Point]
    ) -> Change | None:
        """The change between two toolchains' points; None if a side is flaky."""
        if not all([self.is_steady(before, target), self.is_steady(after, target)]):
            return None
        return self.change(target, _with_commit(before), _with_commit(after), untestable)

    def change(
        self, target: Target, before: Point, after: Point, untestable: Sequence[Point]
    ) -> Change:
        doubts = []
        if before.commit and before.commit == after.commit:
            doubts.append("Both sides are the same commit, so the way they were built differs.")
        bad, good = (before, after) if before.verdict is Verdict.BAD else (after, before)
        if (seen := good.beside(bad)) is not good:
            doubts.append(f"{good.name} may have the bug too: {seen.reason}.")
        checked = bool(bad.result and bad.result.outcome is Outcome.CHECK)
        if self._test_at(before, target, checked) != self._test_at(after, target, checked):
            doubts.append(
                "The repro's conditions give the two sides different directives, so the change "
                "may be the repro's and not IREE's."
            )
        return Change(target, before, after, tuple(untestable), doubts=tuple(doubts))

    def recipe_at(self, point: Point, target: Target) -> Recipe:
        assert point.result
        version = point.toolchain.version if point.toolchain else Version.of(point.result.iree)
        return recipe_for(self.repro, Context(target, version, self.session.features))

    def _test_at(self, point: Point, target: Target, with_checks: bool) -> object:
        """The directives that may decide the verdict there."""
        recipe = self.recipe_at(point, target)
        if not with_checks:
            recipe = replace(recipe, runs={}, limits=())
        return replace(recipe, bugs={}, xfail=False)


def _with_commit(point: Point) -> Point:
    assert point.toolchain
    return replace(point, commit=point.commit or point.toolchain.commit())


class Journal:
    """The probes of an unfinished search, so that it goes on where it stopped.

    The result cache holds neither builds nor hangs, and those are the probes that take long.
    """

    def __init__(self, search: str, *, resume: bool) -> None:
        self._folder = cache_folder() / "bisections" / search
        if not resume:
            self.discard()

    def recall(self, key: object) -> Point | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            name, verdict, reason, result, commit = json.loads(self._path(key).read_bytes())
            return Point(
                name, Verdict(verdict), reason, result and result_from_json(result), commit
            )
        return None

    def remember(self, key: object, point: Point) -> None:
        result = point.result and result_to_json(point.result)
        entry = [point.name, point.verdict, point.reason, result, point.commit]
        with suppress(OSError):  # A journal that cannot be written only costs time.
            write_atomically(self._path(key), json.dumps(entry))

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _path(self, key: object) -> Path:
        return self._folder / f"{digest_of(key)}.json"


def _reads_of(repro: Repro, flags: Sequence[str]) -> Reads:
    from iree_regress.reference.oracle import expected_values

    reads = possible_reads(repro, flags)
    for reference in repro.references:
        with suppress(Fault):  # The evaluation reports it, if it needs this reference.
            reads |= expected_values(repro, reference).reads
    return reads
