"""One result in a result file, with all that a later reader needs to act on it."""

from collections.abc import Hashable
from dataclasses import dataclass

from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Outcome
from iree_regress.failures.fingerprint import as_recorded
from iree_regress.records.status import Status, label_of

RowKey = tuple[str, str, tuple[str, ...]]
"""A repro, a target as requested, and the extra flags."""
GUESSES = "These suspects are guesses, the likeliest first. No test has shown one to be the cause."


@dataclass(frozen=True)
class Suspect:
    """A commit that may have made a change. It is a guess: nothing was built to test it."""

    commit: str
    subject: str
    why: str
    owners: tuple[str, ...] = ()

    def __str__(self) -> str:
        owners = f" (owners: {' '.join(self.owners)})" if self.owners else ""
        return f"{self.commit[:12]} {self.subject}{owners}"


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
    suspects: tuple[Suspect, ...] = ()

    def __str__(self) -> str:
        if not self.before:
            return self.notes[0] if self.notes else "no boundary"
        if self.culprit:
            return f"in commit {self.culprit[:12]}"
        gap = f" ({', '.join(self.untestable)} untestable)" if self.untestable else ""
        return f"between {self.before} and {self.after}{gap}"

    @property
    def lines(self) -> list[str]:
        guesses = (f"suspect (a guess): {suspect}" for suspect in self.suspects)
        return list(dict.fromkeys([str(self), *self.notes, *guesses]))


@dataclass(frozen=True)
class Row:
    result: Result
    status: Status
    reason: str = ""
    path: str = ""
    digest: str = ""
    """Of the repro's text, so that an edit is not taken for a change in IREE."""
    toolchain: str = ""
    """What to give --iree to get it again, on any machine if it is published."""
    local_toolchain: str = ""
    """The same for the machine that ran it, where `installed` saves a download."""
    next_steps: tuple[str, ...] = ()
    since: str = ""
    """The day of the first run that had this finding."""
    boundary: Boundary | None = None
    unrecorded: bool = False
    """It fails, and neither the record nor the baseline shows that it ever passed."""
    first_execution: bool = False
    """It fails at run time, and had never been executed in this way before."""
    recorded_on: str = ""
    """The version of the record's entry that it was compared with."""
    passed_on: str = ""
    """Of a regression: the newest older version on which the record or a baseline has a pass."""
    fix: str = ""
    """The FIX line that decided its status; for `fixed` on a build, the one to add."""
    commit: str = ""
    """Of a finding on a source build."""
    why_no_commit: str = ""
    failing_families: tuple[str, ...] = ()
    """Of `fixed` on a build: the target families on which the record ends with a failure."""
    issues: tuple[str, ...] = ()
    """Of a finding: the repro's ISSUE lines."""

    @property
    def key(self) -> RowKey:
        """What stays the same from night to night."""
        return self.result.repro, self.result.requested, self.result.flags

    @property
    def setting(self) -> str:
        """The target, the toolchain and the flags."""
        return " ".join([self.result.target, self.result.iree, *self.result.flags])

    @property
    def place(self) -> str:
        """The setting, for a reader."""
        return self.setting + " (emulator)" * self.result.emulated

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
    def evaluated(self) -> bool:
        """Whether anything was tried that could have failed. That holds for a repro that was
        compiled and checked, and is skipped only because its bug needs a run."""
        return self.status is not Status.SKIPPED or self.result.outcome is Outcome.PASS

    @property
    def cause(self) -> Hashable:
        """Equal for findings that look like one bug."""
        result = self.result
        alike = result.fingerprint.cause or (result.outcome, result.repro)
        return self.label, self.first_execution, alike

    def repeats(self, earlier: "Row") -> bool:
        """Whether an earlier run had the same status, and the same failure if any."""
        now, then = self.result.fingerprint, earlier.result.fingerprint
        return self.status is earlier.status and as_recorded(now, then, same_setting=False)
