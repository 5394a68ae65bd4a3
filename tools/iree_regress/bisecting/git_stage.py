"""The last stage with the user's builds: git's own bisect."""

from collections.abc import Sequence
from dataclasses import replace

from iree_regress.bisecting.builds import Builder, Flaky, chip_used
from iree_regress.bisecting.findings import Bisection, Change, Point
from iree_regress.bisecting.narrowing import announce
from iree_regress.bisecting.verdict import Verdict
from iree_regress.system.faults import Fault
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.versions import Version

_FLAKY = "The repro is flaky on a commit inside this range."
# A right guess is proved in two builds, and a wrong one wastes at most two.
_GUESSES = 3
_TOO_FEW_TO_GUESS = 3


def narrow_by_builds(builder: Builder, change: Change) -> Change:
    """A change between two wheels. Builds of the two commits have to show it too."""
    sides = change.before, change.after
    repository = builder.build.repository
    shas = [repository.resolve(side.commit) for side in sides]
    for side, sha in zip(sides, shas, strict=True):
        if not sha:
            raise Fault(
                f"--repo lacks {side.commit}, the commit of {side.name}: {repository.remedy}"
            )
    repository.check_history(*shas)
    assert change.after.toolchain
    search = CommitSearch(builder, change.target, change.after.toolchain.version, change.bad_side)
    try:
        ends = [search.probe_end(sha) for sha in shas]
        for side, built in zip(sides, ends, strict=True):
            if built.verdict is not side.verdict:
                return change.limited(
                    f"Commits were not searched: {side.name} is {side.verdict}, but its build with "
                    f"this command is {built.verdict} ({built.reason})."
                )
        return search.between(ends[0], ends[1], builder.suspects.worth_building(change))
    except Flaky:
        return change.limited(_FLAKY)


def search_revisions(bisection: Bisection, builder: Builder, old: str, new: str) -> None:
    """One change on each target between two commits, with no release or nightly."""
    for position, requested in enumerate(builder.targets):
        try:
            # The newer end's build settles the chip.
            newest = CommitSearch(builder, requested, None).probe_end(new)
            target = builder.targets[position] = chip_used(newest)
            search = CommitSearch(builder, target, None)
            oldest = search.probe_end(old)
            ends = builder.prober.as_ends(oldest, newest)
            bisection.probed[target] = list(ends)
            if {end.verdict for end in ends} == {Verdict.GOOD, Verdict.BAD}:
                guesses = builder.suspects.worth_building(Change(target, *ends))
                bisection.changes.append(search.between(*ends, guesses))
            else:
                how = "a step apart" if bisection.metric else "one good and one bad"
                bisection.notes.append(
                    f"On {target} the ends are not {how}, so the commits between them were not "
                    "tried."
                )
        except Flaky:
            continue
    history = builder.clone.commits(new, f"^{old}")
    order = {commit.sha: position for position, commit in enumerate(history)}
    bisection.changes.sort(key=lambda change: order.get(change.after.commit, -1))


class CommitSearch:
    def __init__(
        self, builder: Builder, target: Target, near: Version | None, bad: Point | None = None
    ) -> None:
        """`bad` is a point that shows the bug, beside which each build is judged."""
        self.builder, self.target, self.near = builder, target, near
        self.clone = builder.clone
        self.points: dict[str, Point] = {}
        self._bad = bad

    def probe(self, sha: str, *, end: bool = False) -> Point:
        if sha not in self.points:
            point = self.builder.probe(sha, self.target, self.near, end=end)
            self.points[sha] = point.beside(self._bad) if self._bad else point
        return self.points[sha]

    def probe_end(self, sha: str) -> Point:
        point = self.probe(sha, end=True)
        announce(f"Ends on {self.target}", point)
        return point

    def between(self, old: Point, new: Point, guesses: Sequence[str] = ()) -> Change:
        """The first of the `guesses` are built first. They change the order, and not the proof."""
        self.points |= {old.commit: old, new.commit: new}
        self._bad = self._bad or (old if old.verdict is Verdict.BAD else new)
        base = self.clone.merge_base(old.commit, new.commit)
        if not base or self.probe(base).verdict is not old.verdict:
            doubt = (
                "The older side is on another branch, and no commit that both branches share is "
                f"known to be {old.verdict}, so the change may lie on either."
            )
            return replace(self._change(old, new, []), commits=(), doubts=(doubt,))
        olds, last = self._bisect(self.points[base], new, guesses[:_GUESSES])
        remaining = self.clone.commits(last.commit, *(f"^{sha}" for sha in olds))
        untestable = [self.points[commit.sha] for commit in remaining[:-1]]
        # Where branches merge, git infers verdicts from descendants; a bug may have come and gone.
        parents = self.clone.git("rev-parse", f"{remaining[0].sha}^@").split()
        if not parents or any(self.probe(sha).verdict is not old.verdict for sha in parents):
            doubt = (
                f"Branches merge in this range, and not every parent of {remaining[0].sha} is "
                f"{old.verdict}, so the change may lie before it."
            )
            return replace(self._change(self.points[base], last, untestable), doubts=(doubt,))
        change = self._change(self.points[parents[0]], last, untestable)
        return change if untestable else replace(change, commits=tuple(remaining))

    def _bisect(self, old: Point, new: Point, guesses: Sequence[str]) -> tuple[list[str], Point]:
        """The commits found to be like `old`, and the earliest that is like `new`."""
        olds = [old.commit]
        self.clone.attempt("bisect", "reset")
        if not self.clone.resolve("HEAD"):  # A new clone, where the ends came from the journal.
            self.clone.check_out(new.commit)
        self.clone.git("bisect", "start", "--no-checkout", new.commit, old.commit, "--")
        words = {old.verdict: "good", new.verdict: "bad", Verdict.UNTESTABLE: "skip"}
        marked = {new.commit}

        def untried() -> set[str]:
            remaining = self.clone.commits(new.commit, *(f"^{sha}" for sha in olds))
            return {commit.sha for commit in remaining} - marked

        while left := untried():
            sha = self._guess(guesses, new, left) or self.clone.resolve("BISECT_HEAD")
            if sha not in left:
                raise Fault(f"git bisect does not go on in {self.clone.folder}")
            point = self.probe(sha)
            marked.add(sha)
            # It fails once only skipped commits are left, which ends this loop too.
            self.clone.attempt("bisect", words[point.verdict], sha)
            if point.verdict is old.verdict:
                olds.append(sha)
            elif point.verdict is new.verdict:
                new = point
            announce(f"Commits on {self.target}", point, len(untried()).bit_length())
        return olds, new

    def _guess(self, guesses: Sequence[str], new: Point, left: set[str]) -> str:
        """The likeliest suspect that is not cleared yet, or its parent once it shows the change."""
        for sha in guesses:
            if sha == new.commit and (parent := self.clone.resolve(f"{sha}^")) in left:
                return parent
            if sha in left and len(left) > _TOO_FEW_TO_GUESS:
                return sha
        return ""

    def _change(self, before: Point, after: Point, untestable: list[Point]) -> Change:
        change = self.builder.prober.change(self.target, before, after, untestable)
        commits = self.clone.commits(after.commit, f"^{before.commit}")
        return replace(change, commits=tuple(commits))
