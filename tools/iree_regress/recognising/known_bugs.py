"""The bugs of a corpus, and which of them a failure may be.

All is read from the repros' programs, BUG lines and records, so a new repro needs nothing more.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from iree_regress.authoring.bug_pattern import is_generic
from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.failures.fingerprint import Fingerprint, same_pass, wrong_in_the_same_way
from iree_regress.mlir import syntax
from iree_regress.recognising.releases import Span, compare, span_at
from iree_regress.recognising.sighting import Sighting
from iree_regress.recognising.traits import Likeness, Traits, traits_of
from iree_regress.records.proof import Proof, proof_of
from iree_regress.records.record import Entry, Record, load_record
from iree_regress.repro.corpus import locations_in
from iree_regress.repro.patterns import Symptom, bugs_shown
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.toolchain.versions import Version

_MOST_MATCHES = 3
# Below the first, a symptom that many bugs share is no match. Below the second, none is sure.
_ALIKE, _VERY_ALIKE = 0.35, 0.7


@dataclass(frozen=True)
class KnownBug:
    repro: Repro
    record: Record

    @cached_property
    def traits(self) -> Traits:
        return traits_of(syntax.without_data(self.repro.path))

    @cached_property
    def shown(self) -> list[Fingerprint]:
        return [entry.fingerprint for entry in self.record.all_entries if entry.reproduced]

    def describes(self, failure: Failure) -> bool:
        """Any wrong value will do, since its position and its elements are the program's own."""
        if failure.mismatch:
            return any(each.mismatches for each in self.shown)
        lines = (Symptom.parse(line.value) for line in self.repro.named("BUG"))
        patterns = dict(enumerate(s for s in lines if s.pattern and not is_generic(s.pattern)))
        if bugs_shown(patterns, replace(failure, call=None, entry="")):
            return True
        own = Fingerprint.of(failure.outcome, [failure])
        return any(
            each.cause == own.cause and not is_generic(own.signature)
            if each.signature == own.signature
            else not failure.messages and each.outcome is own.outcome and _in_one_pass(each, own)
            for each in self.shown
        )

    def entries_for(self, target: str) -> list[Entry]:
        """Those of the variant that is most like this target, among the ones with the bug."""
        family = target.partition(":")[0]
        timelines = [es for es in self.record.variants().values() if any(e.reproduced for e in es)]
        own = [es for es in timelines if es[0].target.partition(":")[0] in (family, "none")]
        return min(
            own if target else timelines,
            key=lambda es: (bool(es[0].flags), es[0].target != target, -len(es)),
            default=[],
        )

    def shown_on(self, target: str, version: Version | None) -> Fingerprint | None:
        """How the bug shows on that release, or on the last recorded one before it."""
        entries = [e for e in self.entries_for(target) if not version or e.version <= version]
        return entries[-1].fingerprint if entries and entries[-1].reproduced else None

    def is_absent_from(self, target: str, failure: Failure) -> bool:
        """It has been tried there, and has never shown."""
        needs_a_run = failure.outcome.needs_device
        tried = (e.ran or not needs_a_run for e in self.record.variant(target) if _passes(e))
        return any(tried) and not self.entries_for(target)


@dataclass(frozen=True)
class Match:
    bug: KnownBug
    score: float
    reasons: tuple[str, ...]
    span: Span | None
    same_ops: bool = False
    """Each op to blame is in the repro, and they are most of it."""
    same_symptom: bool = False
    """Also in the failing pass, or in the way in which a value is wrong."""
    ruled_out: bool = False
    """It only looks alike: its repro passes where this program fails."""
    sure: bool = False

    @property
    def fixed_in(self) -> Version | None:
        return self.span.fix.version if self.span and self.span.fix else None


class KnownBugs:
    def __init__(self, bugs: Sequence[KnownBug]) -> None:
        self.bugs = bugs

    @classmethod
    def of(cls, corpus: Path) -> Self:
        """A malformed repro is left out: `run` and `lint` report it."""
        bugs = []
        for location in locations_in(corpus / "repros").values():
            with suppress(Fault):
                record = load_record(repro := location.load())
                if proof_of(repro, record) in (Proof.PROVEN, Proof.OPEN):
                    bugs.append(KnownBug(repro, record))
        return cls(bugs)

    @cached_property
    def _likeness(self) -> Likeness:
        return Likeness(bug.traits for bug in self.bugs)

    def may_have(self, sighting: Sighting) -> bool:
        """For a whole program: whether it is worth finding the ops to blame."""
        stems = traits_of(sighting.program).stems
        alike = (bug for bug in self.bugs if bug.describes(sighting.failure))
        return any(stems & bug.traits.stems for bug in alike)

    def matches(self, sighting: Sighting) -> list[Match]:
        """The best first."""
        traits = traits_of(sighting.program)
        alike = (bug for bug in self.bugs if bug.describes(sighting.failure))
        found = filter(None, (self._match(bug, sighting, traits) for bug in alike))
        best = sorted(found, key=_rank)[:_MOST_MATCHES]
        if sighting.rerun:
            remembering = replace(sighting, rerun=cache(sighting.rerun))
            best = sorted((_confirmed(match, remembering) for match in best), key=_rank)
        return _without_rivals(best)

    def _match(self, bug: KnownBug, sighting: Sighting, traits: Traits) -> Match | None:
        failure, version = sighting.failure, sighting.version
        likeness = self._likeness(traits, bug.traits)
        has_words = failure.outcome is not Outcome.WRONG and bool(failure.messages)
        if likeness < _ALIKE and not has_words and (traits.ops or not failure.failing_pass):
            return None
        same_symptom, symptom = _symptom(bug, sighting)
        reasons = [symptom]
        if shared := sorted(traits.ops & bug.traits.ops or traits.stems & bug.traits.stems):
            reasons.append(f"both have {', '.join(shared[:3])}")
        elif traits.ops:
            reasons.append("its ops are others")
        span = span_at(bug.entries_for(sighting.target), version)
        passing = span.passing_around(version) if span and version else None
        if is_absent := bug.is_absent_from(sighting.target, failure):
            reasons.append(f"its repro has never failed on {sighting.target}")
        elif passing:
            reasons.append(f"its repro passes on {passing.version}")
        same_ops = likeness >= _VERY_ALIKE and traits.ops <= bug.traits.ops
        score = likeness + 0.2 * same_symptom + 0.2 * bool(span)
        return Match(
            bug, score, tuple(reasons), span, same_ops, same_symptom, is_absent or bool(passing)
        )


def _symptom(bug: KnownBug, sighting: Sighting) -> tuple[bool, str]:
    """Whether it agrees in every part, and that in words."""
    failure, version = sighting.failure, sighting.version
    if own := failure.mismatch:
        there = version and bug.shown_on(sighting.target, version)
        if there and not there.mismatches:
            return False, f"its repro gives wrong values, but not on {version}"
        # An argument that is wrong may be overwritten, which a wrong result is no example of.
        kind = Stage.ARGUMENT if failure.stage is Stage.ARGUMENT else ""
        recorded = (
            m for shown in bug.shown for part, m in shown.mismatches.items() if kind in part
        )
        if any(wrong_in_the_same_way(own, each) for each in recorded):
            return True, "values are wrong in the same way"
        return False, "values are wrong, but in another way"
    passes = [shown.failing_pass for shown in bug.shown if shown.failing_pass]
    what = "message" if failure.messages else str(failure.outcome)
    if not (passes and failure.failing_pass):
        return True, f"the same {what}"
    if any(same_pass(failure.failing_pass, name) for name in passes):
        return True, f"the same {what} in the same pass"
    return False, f"the same {what}, but in another pass"


def _confirmed(match: Match, sighting: Sighting) -> Match:
    if match.ruled_out or not (match.span and sighting.rerun):
        return match
    seen = compare(
        match.span,
        sighting.version,
        sighting.rerun,
        lambda result: any(map(match.bug.describes, result.failures)),
    )
    return replace(
        match,
        score=match.score + 0.3 * (len(seen.agreements) - len(seen.doubts)),
        reasons=(*match.reasons, *seen.agreements, *seen.doubts),
        ruled_out=seen.outlives_the_fix,
        sure=match.same_ops and match.same_symptom and bool(seen.agreements) and not seen.doubts,
    )


def _without_rivals(matches: list[Match]) -> list[Match]:
    """Where repros of two reports fit equally well, the evidence tells neither from the other."""
    if len(sure := [match for match in matches if match.sure]) < 2:
        return matches
    best, *others = sure
    rivals = [m for m in others if not {*m.bug.repro.issues} & {*best.bug.repro.issues}]
    is_a_tie = any(best.score - rival.score < 0.05 for rival in rivals)
    return [replace(m, sure=False) if is_a_tie or m in rivals else m for m in matches]


def _rank(match: Match) -> tuple[bool, bool, float]:
    return match.ruled_out, not match.sure, -match.score


def _in_one_pass(one: Fingerprint, other: Fingerprint) -> bool:
    return bool(one.failing_pass) and same_pass(one.failing_pass, other.failing_pass)


def _passes(entry: Entry) -> bool:
    return entry.outcome is Outcome.PASS
