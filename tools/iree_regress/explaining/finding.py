"""What `explain` has found out, and its JSON."""

from dataclasses import dataclass, field
from typing import Any

from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Failure, Outcome
from iree_regress.mlir.places import Place
from iree_regress.recognising.known_bugs import Match
from iree_regress.toolchain.versions import Version

FORMAT = 1


@dataclass(frozen=True)
class Workaround:
    """The whole program has passed with it."""

    flags: tuple[str, ...] = ()
    iree: Version | None = None
    ran_on: str = ""
    """Empty where no values were compared."""


@dataclass
class Finding:
    target: str
    iree: str
    """Like the target, it is empty for a log that does not tell."""
    failure: Failure
    where: Place | None = None
    group: tuple[Place, ...] = ()
    """The ops that fail only together; empty if one fails alone."""
    matches: list[Match] = field(default_factory=list)
    workarounds: list[Workaround] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What could not be found out, and why."""

    @property
    def outcome(self) -> Outcome:
        return Outcome.UNSUPPORTED if self.failure.refused else self.failure.outcome


@dataclass
class Explanation:
    source: str
    findings: list[Finding] = field(default_factory=list)
    others: list[Result] = field(default_factory=list)
    """Those that pass, or were skipped."""
    notes: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "source": self.source,
            "findings": list(map(_finding, self.findings)),
            "passed": [_setting(r) | {"ran_on": r.ran_on} for r in self.others if not r.skip],
            "skipped": [_setting(r) | {"reason": r.skip} for r in self.others if r.skip],
            "notes": self.notes,
        }


def _setting(result: Result) -> dict[str, str]:
    return {"target": result.target, "iree": result.iree}


def _finding(finding: Finding) -> dict[str, Any]:
    where = finding.where and _place(finding.where) | {"group": list(map(_place, finding.group))}
    return {
        "target": finding.target or None,
        "iree": finding.iree or None,
        "outcome": str(finding.outcome),
        "diagnosis": finding.failure.diagnosis,
        "emulated": finding.failure.emulated,
        "where": where,
        "known": [_match(match) for match in finding.matches if not match.ruled_out],
        "ruled_out": [_match(match) for match in finding.matches if match.ruled_out],
        "workarounds": [
            ({"iree": way.iree.name} if way.iree else {"flags": list(way.flags)})
            | {"ran_on": way.ran_on}
            for way in finding.workarounds
        ],
        "notes": finding.notes,
    }


def _place(place: Place) -> dict[str, Any]:
    return {key: value or None for key, value in vars(place).items()}


def _match(match: Match) -> dict[str, Any]:
    return {
        "repro": match.bug.repro.id,
        "summary": match.bug.repro.summary,
        "issues": match.bug.repro.issues,
        "fixed_in": match.fixed_in and match.fixed_in.name,
        "sure": match.sure,
        "reasons": list(match.reasons),
    }
