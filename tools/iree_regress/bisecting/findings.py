"""What a bisection has found so far."""

from dataclasses import dataclass, field, replace

from iree_regress.bisecting.verdict import Verdict, asserts_for, reason, why_not_comparable
from iree_regress.evaluation.result import Result
from iree_regress.records.rows import Suspect
from iree_regress.repro.repro import Repro
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

REPOSITORY = "iree-org/iree"


@dataclass(frozen=True)
class Point:
    """One version or commit, probed on one target."""

    name: str
    verdict: Verdict
    reason: str
    result: Result | None = None
    """None where it could not be fetched or built."""
    commit: str = ""
    toolchain: Toolchain | None = None
    """None for a build, which the next build replaces."""
    figure: int | None = None
    """Of the metric that is searched. The verdict then follows from it alone."""

    def beside(self, other: "Point") -> "Point":
        """Its verdict in the light of a bad one. It is not good unless it was executed alike, and
        it is bad if it asserts where that one fails."""
        mine, bad = self.result, other.result
        if not mine or not bad or other.verdict is not Verdict.BAD or other.figure is not None:
            return self
        if self.verdict is Verdict.UNTESTABLE and asserts_for(mine, bad):
            return replace(self, verdict=Verdict.BAD, reason=reason(mine, Verdict.BAD))
        why = why_not_comparable(mine, bad) if self.verdict is Verdict.GOOD else ""
        return replace(self, verdict=Verdict.UNTESTABLE, reason=why) if why else self


@dataclass(frozen=True)
class Commit:
    sha: str
    title: str


@dataclass(frozen=True)
class Change:
    target: Target
    """With the chip that was held fixed."""
    before: Point
    after: Point
    untestable: tuple[Point, ...] = ()
    commits: tuple[Commit, ...] = ()
    """Those that `after` has and `before` lacks, oldest first; empty until they are looked up."""
    doubts: tuple[str, ...] = ()
    """What else than these commits differs between the two sides."""
    limits: tuple[str, ...] = ()
    """Why the range is not narrower."""
    on_main: bool = True
    """False where only a release branch is known to have it, so that no later stage applies."""
    suspects: tuple[Suspect, ...] = ()
    """Guesses, the likeliest first."""

    def limited(self, why: str) -> "Change":
        return replace(self, limits=(*self.limits, why))

    @property
    def kind(self) -> str:
        return "broke" if self.after.verdict is Verdict.BAD else "fixed"

    @property
    def bad_side(self) -> Point:
        return self.after if self.after.verdict is Verdict.BAD else self.before

    @property
    def factor(self) -> float | None:
        """The newer figure over the older; None where that is 0."""
        before, after = self.before.figure, self.after.figure
        return after / before if before and after is not None else None

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.doubts, *self.limits)

    @property
    def culprit(self) -> str:
        alone = len(self.commits) == 1 and not self.untestable and not self.doubts
        return self.commits[0].sha if alone else ""

    @property
    def compare_url(self) -> str:
        before, after = self.before.commit, self.after.commit
        known = before and after and before != after
        return f"https://github.com/{REPOSITORY}/compare/{before}...{after}" if known else ""


@dataclass(frozen=True)
class Flake:
    """Runs of one version that disagree."""

    target: str
    runs: tuple[Point, ...]

    @property
    def name(self) -> str:
        return self.runs[0].name


@dataclass
class Bisection:
    """Filled as the search goes, so that one that is stopped still has its findings."""

    repro: Repro
    command: str
    """The command that repeats it."""
    metric: str = ""
    """The one whose steps are looked for, in place of changes of the verdict."""
    probed: dict[Target, list[Point]] = field(default_factory=dict)
    """The first stage's points on each target, oldest first."""
    changes: list[Change] = field(default_factory=list)
    flaky: list[Flake] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    finished: bool = False
