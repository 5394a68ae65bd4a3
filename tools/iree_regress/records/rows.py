"""A result with all that a later reader needs: its status, its boundary, and what to do next."""

from collections.abc import Hashable
from dataclasses import dataclass

from iree_regress.evaluation.result import Result
from iree_regress.failures.fingerprint import as_recorded
from iree_regress.records.status import Status, label_of

LaneKey = tuple[str, str, tuple[str, ...]]


@dataclass(frozen=True)
class Boundary:
    """Where a finding began. With no `before` it was not found, and the notes say why."""

    before: str = ""
    after: str = ""
    culprit: str = ""
    compare_url: str = ""
    untestable: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    settled: bool = False
    """More time would not narrow it, so later nights keep it."""

    def __str__(self) -> str:
        if not self.before:
            return self.notes[0] if self.notes else "no boundary"
        if self.culprit:
            return f"in commit {self.culprit[:12]}"
        gap = f" ({', '.join(self.untestable)} cannot tell)" if self.untestable else ""
        return f"between {self.before} and {self.after}{gap}"

    @property
    def lines(self) -> list[str]:
        return list(dict.fromkeys([str(self), *self.notes]))


@dataclass(frozen=True)
class Row:
    result: Result
    status: Status
    reason: str = ""
    path: str = ""
    digest: str = ""
    """Of the repro's text, so that an edit is not taken for a change in IREE."""
    toolchain: str = ""
    """What to give --iree to get it again."""
    next_steps: tuple[str, ...] = ()
    since: str = ""
    """The day of the first run that had this finding."""
    boundary: Boundary | None = None
    unrecorded: bool = False

    @property
    def lane(self) -> LaneKey:
        """What stays the same from night to night."""
        return self.result.repro, self.result.requested, self.result.flags

    @property
    def variant(self) -> str:
        return " ".join([self.result.target, self.result.iree, *self.result.flags])

    @property
    def properties(self) -> list[tuple[str, str]]:
        """Of its test case in JUnit."""
        result = self.result
        return [
            ("status", self.status.value),
            ("outcome", result.outcome.value),
            ("target", result.target),
            ("iree", result.iree),
            ("ran", str(result.ran)),
            ("ran_on", result.ran_on),
        ]

    @property
    def label(self) -> str:
        return label_of(self.status, unrecorded=self.unrecorded)

    @property
    def cause(self) -> Hashable:
        """Equal for findings that look like one bug."""
        result = self.result
        return self.label, result.fingerprint.cause or (result.outcome, result.repro)

    def repeats(self, earlier: "Row") -> bool:
        """Whether this is the same state of affairs as in an earlier run."""
        now, then = self.result.fingerprint, earlier.result.fingerprint
        return self.status is earlier.status and as_recorded(now, then, same_setting=False)
