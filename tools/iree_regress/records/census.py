"""How many bugs of each kind a corpus has reproduced."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from iree_regress.failures.failure import Outcome
from iree_regress.records.proof import (
    GUARD_TAG,
    Proof,
    default_entries,
    failing_builds,
    filecheck_is_proven,
    proof_of,
)
from iree_regress.records.record import Entry, Record
from iree_regress.repro.digests import repro_digest
from iree_regress.repro.repro import Repro

FOUND_HERE_TAG = "found-here"
MISSING_FEATURE_TAG = "missing-feature"
_NAMES_A_FIX = re.compile(r"/pull/\d+|/commit/[0-9a-f]{7}")


@dataclass(frozen=True)
class RecordedRepro:
    """A repro, with what its record shows on the default targets."""

    repro: Repro
    record: Record

    @property
    def proof(self) -> Proof:
        return proof_of(self.repro, self.record)

    @property
    def filecheck(self) -> Literal["proven", "mutated", "none"]:
        """What shows that its CHECK lines can fail."""
        if self.record.digest != repro_digest(self.repro):
            return "none"
        if filecheck_is_proven(self.repro, self.record):
            return "proven"
        return "mutated" if self.record.mutated else "none"

    @property
    def reproductions(self) -> list[Entry]:
        """Of a bug: a guard has none, and neither has a feature that old releases lack."""
        if {GUARD_TAG, MISSING_FEATURE_TAG}.intersection(self.repro.tags):
            return []
        releases = [entry for entry in default_entries(self.record) if entry.reproduced]
        return releases + failing_builds(self.record)

    @property
    def is_plain_guard(self) -> bool:
        """It stands for no report, as a team's own model does."""
        return self.proof is Proof.GUARD and not self.repro.issues

    @property
    def is_missing_feature(self) -> bool:
        return MISSING_FEATURE_TAG in self.repro.tags and self.proof in (Proof.PROVEN, Proof.OPEN)

    @property
    def is_own_find(self) -> bool:
        """Once somebody reports it, it counts as that report."""
        is_unreported = FOUND_HERE_TAG in self.repro.tags and not self.repro.issues
        return is_unreported and bool(self.reproductions)

    @property
    def targets(self) -> list[str]:
        return sorted({entry.target for entry in self.reproductions})

    @property
    def outcomes(self) -> list[Outcome]:
        return sorted({entry.outcome for entry in self.reproductions})

    @property
    def rocm_only(self) -> bool:
        return self.targets == ["rocm"]


@dataclass(frozen=True)
class Census:
    repros: int
    proofs: dict[Proof, int]
    plain_guards: int
    """Those of the guards that have no ISSUE."""
    missing_features: int
    """Repros that show one. `proofs` counts them among the proven and the open."""
    numeric: int
    proven_filechecks: int
    mutated_filechecks: int
    reports: int
    """The issues and the fixes."""
    issues: int
    fixes: int
    """Pull requests and commits."""
    found_here: int
    wrong: int
    rocm_only: int
    tags: dict[str, int]

    def lines(self) -> list[str]:
        counts = {str(proof): count for proof, count in self.proofs.items()}
        counts[Proof.GUARD] = counts.get(Proof.GUARD, 0) - self.plain_guards
        counts["plain guard"] = self.plain_guards
        proofs = ", ".join(f"{count} {kind}" for kind, count in counts.items() if count)
        share = f" ({self.numeric / self.repros:.0%})" if self.repros else ""
        lines = [f"{self.repros} repros: {proofs}; {self.numeric} with a reference{share}"]
        if self.reports:
            lines.append(
                f"{self.reports} reports reproduced ({self.issues} issues, {self.fixes} fixes): "
                f"{self.wrong} as a wrong result, {self.rocm_only} on rocm only"
            )
        others = {
            "Bugs found here, with no report": self.found_here,
            "Repros that show a missing feature, and no bug": self.missing_features,
            "Repros whose CHECK lines are proven": self.proven_filechecks,
            "Repros whose CHECK lines have only failed under mutation": self.mutated_filechecks,
        }
        lines += [f"{what}: {count}" for what, count in others.items() if count]
        if self.tags:
            tags = ", ".join(f"{tag} {count}" for tag, count in self.tags.items())
            lines.append(f"Reports by tag: {tags}")
        return lines


def take_census(listed: Sequence[RecordedRepro]) -> Census:
    # A repro counts for its first ISSUE only, so that an issue and its fix are not two bugs.
    by_report: dict[str, list[RecordedRepro]] = {}
    for item in listed:
        if item.reproductions and item.repro.issues:
            by_report.setdefault(item.repro.issues[0], []).append(item)

    def reports(fits: Callable[[list[RecordedRepro]], bool]) -> int:
        return sum(map(fits, by_report.values()))

    fixes = sum(bool(_NAMES_A_FIX.search(report)) for report in by_report)
    proofs = Counter(item.proof for item in listed)
    filechecks = Counter(item.filecheck for item in listed)
    tags = Counter(
        tag for group in by_report.values() for tag in {t for s in group for t in s.repro.tags}
    )
    return Census(
        repros=len(listed),
        proofs={proof: proofs[proof] for proof in Proof if proofs[proof]},
        plain_guards=sum(item.is_plain_guard for item in listed),
        numeric=sum(bool(item.repro.references) for item in listed),
        missing_features=sum(item.is_missing_feature for item in listed),
        proven_filechecks=filechecks["proven"],
        mutated_filechecks=filechecks["mutated"],
        reports=len(by_report),
        issues=len(by_report) - fixes,
        fixes=fixes,
        found_here=sum(item.is_own_find for item in listed),
        wrong=reports(lambda group: any(Outcome.WRONG in s.outcomes for s in group)),
        rocm_only=reports(lambda group: all(s.rocm_only for s in group)),
        tags=dict(sorted(tags.items())),
    )
