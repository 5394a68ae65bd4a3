"""How many bugs of each kind a corpus has reproduced."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from iree_regress.failures.failure import Outcome
from iree_regress.records.proof import Proof, default_entries, proof_of
from iree_regress.records.record import Entry, Record
from iree_regress.repro.repro import Repro


@dataclass(frozen=True)
class Standing:
    """A repro, with what its record shows on the default targets."""

    repro: Repro
    record: Record

    @property
    def proof(self) -> Proof:
        return proof_of(self.repro, self.record)

    @property
    def reproductions(self) -> list[Entry]:
        return [entry for entry in default_entries(self.record) if entry.reproduced]

    @property
    def targets(self) -> list[str]:
        return sorted({entry.target for entry in self.reproductions})

    @property
    def outcomes(self) -> list[Outcome]:
        return sorted({entry.outcome for entry in self.reproductions})

    @property
    def on_newest(self) -> bool:
        """True also of a bug that was fixed once and came back."""
        newest = max((entry.version for entry in default_entries(self.record)), default=None)
        return any(entry.version == newest for entry in self.reproductions)

    @property
    def rocm_only(self) -> bool:
        return self.targets == ["rocm"]


@dataclass(frozen=True)
class Census:
    repros: int
    proofs: dict[Proof, int]
    numeric: int
    reports: int
    wrong: int
    rocm_only: int
    tags: dict[str, int]

    def lines(self) -> list[str]:
        proofs = ", ".join(f"{count} {proof}" for proof, count in self.proofs.items())
        share = f" ({self.numeric / self.repros:.0%})" if self.repros else ""
        lines = [f"{self.repros} repros: {proofs}; {self.numeric} with a reference{share}"]
        if self.reports:
            lines.append(
                f"{self.reports} reports reproduced: {self.wrong} as a wrong result, "
                f"{self.rocm_only} on rocm only"
            )
        if self.tags:
            counts = ", ".join(f"{tag} {count}" for tag, count in self.tags.items())
            lines.append(f"Reports by tag: {counts}")
        return lines


def take_census(standings: Sequence[Standing]) -> Census:
    # A repro counts for its first ISSUE only, so that an issue and its fix are not two bugs.
    by_report: dict[str, list[Standing]] = {}
    for standing in standings:
        if standing.reproductions and standing.repro.issues:
            by_report.setdefault(standing.repro.issues[0], []).append(standing)

    def reports(fits: Callable[[list[Standing]], bool]) -> int:
        return sum(map(fits, by_report.values()))

    proofs = Counter(standing.proof for standing in standings)
    tags = Counter(
        tag for group in by_report.values() for tag in {t for s in group for t in s.repro.tags}
    )
    return Census(
        repros=len(standings),
        proofs={proof: proofs[proof] for proof in Proof if proofs[proof]},
        numeric=sum(bool(standing.repro.references) for standing in standings),
        reports=len(by_report),
        wrong=reports(lambda group: any(Outcome.WRONG in s.outcomes for s in group)),
        rocm_only=reports(lambda group: all(s.rocm_only for s in group)),
        tags=dict(sorted(tags.items())),
    )
