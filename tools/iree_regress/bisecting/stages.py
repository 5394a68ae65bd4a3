"""A whole bisection: each stage in turn, for as long as there is time."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from iree_regress.bisecting import git_stage, metric_stage, release_stage
from iree_regress.bisecting.builds import Build, Builder
from iree_regress.bisecting.clone import Repository, private_clone
from iree_regress.bisecting.findings import Bisection, Change
from iree_regress.bisecting.metric_stage import MetricProber, Step
from iree_regress.bisecting.narrowing import OUT_OF_TIME
from iree_regress.bisecting.nightly_stage import Nightlies
from iree_regress.bisecting.probe import Query
from iree_regress.bisecting.prober import Prober
from iree_regress.bisecting.suspects.stage import Suspects
from iree_regress.bisecting.timeline import (
    check_no_revision,
    line_between,
    revision_ends,
    toolchain_line,
)
from iree_regress.evaluation.limits import is_measurable
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.failures.failure import Outcome
from iree_regress.repro.repro import Repro
from iree_regress.running.jobs import check_flags, with_absolute_path
from iree_regress.running.targets import fixed_chip, targets_for, with_a_bug_line
from iree_regress.system.faults import Fault
from iree_regress.system.suggestions import command_line
from iree_regress.toolchain.targets import NO_TARGET, Target
from iree_regress.toolchain.toolchain import Toolchain


class SearchStage(StrEnum):
    RELEASE = "release"
    NIGHTLY = "nightly"
    COMMIT = "commit"


@dataclass(frozen=True)
class Ends:
    """As the command line names them. `toolchains` are swept in place of `old` and `new`."""

    old: str | None
    new: str | None
    toolchains: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Method:
    quick: bool = False
    latest: bool = False
    """With `quick`: the last change between releases, where there may be several."""
    workers: int = 1
    last_stage: SearchStage = SearchStage.COMMIT
    build: Build | None = None
    """None takes each commit's packages from IREE's CI."""
    repository: Repository | None = None
    """Where the suspects of a change that stays a range are looked up."""
    step: Step | None = None
    """None looks for changes of the verdict."""


def bisect(bisection: Bisection, query: Query, ends: Ends, method: Method) -> None:
    """What the command does. It fills `bisection`, which has its findings if this is stopped."""
    repro, build = bisection.repro, method.build
    targets = targets_for(repro, query.targets)
    flags = tuple(map(with_absolute_path, query.flags))
    revisions = revision_ends(build.repository, ends.old, ends.new) if build else None
    if method.repository and not build:
        check_no_revision(method.repository, ends.old, ends.new)
    line = [] if revisions else toolchain_line(ends.toolchains, ends.old, ends.new)
    check_flags(flags, line)
    with query.session(targets) as session:
        if not query.targets and not query.like and not method.step:
            targets = with_a_bug_line(repro, targets, session)
        if line:
            chips = (fixed_chip(repro, target, line[-1], flags, session) for target in targets)
            targets = list(dict.fromkeys(chips))
        prober: Prober
        if step := method.step:
            bisection.metric = step.metric
            targets = _measuring(step.metric, targets, named=bool(query.targets))
            prober = MetricProber(repro, flags, session, step)
        else:
            targets, likes = query.examples(repro, targets, flags, session)
            prober = Prober(repro, flags, session, likes)
        if build and revisions:
            _search_revisions(bisection, prober, build, revisions, targets)
        else:
            _search_toolchains(bisection, prober, line, targets, method)


def _measuring(metric: str, targets: Sequence[Target], *, named: bool) -> list[Target]:
    """A default target that lacks the metric is left out."""
    if NO_TARGET in targets:
        raise Fault("a plain lit test is not compiled, so it has no metric")
    able = [target for target in targets if is_measurable(metric, target)]
    if not able or (named and able != targets):
        lacking = " or ".join(str(target) for target in targets if target not in able)
        raise Fault(f"{metric} cannot be measured on {lacking}")
    return able


def find_boundary(
    repro: Repro,
    target: Target,
    old: Toolchain,
    new: Toolchain,
    flags: Sequence[str] = (),
    *,
    session: Session,
    seconds: float | None = None,
    like: Result | None = None,
    known: Result | None = None,
    repository: Repository | None = None,
) -> Bisection:
    """The last change between two toolchains, as narrow as `seconds` allow.

    `like` is the result on one of the two. If that is a failure, it is the one looked for,
    whatever the repro's BUG lines say. A failure like `known` counts as good.
    """
    target = fixed_chip(repro, target, new, flags, session)
    likes = {target.family: like} if like and like.outcome is not Outcome.PASS else {}
    options = ["--old", old.spec, "--new", new.spec]
    for example in likes.values():
        options += ["--like", (old if example.iree == old.version.name else new).spec]
    named = [] if repro.plain else [target]
    command = command_line("bisect", repro.path, targets=named, flags=flags, options=options)
    bisection = Bisection(repro, command)
    prober = Prober(repro, flags, session, likes, seconds, known)
    method = Method(quick=True, latest=True, repository=repository)
    _search_toolchains(bisection, prober, line_between(old, new), [target], method)
    return bisection


def _search_toolchains(
    bisection: Bisection,
    prober: Prober,
    line: Sequence[Toolchain],
    targets: Sequence[Target],
    method: Method,
) -> None:
    """Fills `bisection`. The targets' chips are fixed already."""
    bisection.flaky = prober.flaky
    repository = method.repository
    suspects = Suspects(prober, repository, bisection.metric) if repository else None
    with ExitStack() as stack:
        stages: list[Callable[[Change], Change]] = []
        if method.last_stage is not SearchStage.RELEASE:
            stages.append(Nightlies(prober).narrow)
        if method.last_stage is SearchStage.COMMIT:
            builder = None
            if method.build and suspects:
                clone = stack.enter_context(private_clone(method.build.repository))
                builder = Builder(prober, method.build, clone, targets, suspects)
            stages.append(partial(_narrow_to_commits, prober, builder))
        _search_releases(bisection, prober, line, targets, method)
        for narrow in stages:
            for position, change in enumerate(bisection.changes):
                if change.on_main and OUT_OF_TIME not in change.limits:
                    prober.turn_to(change)
                    late = prober.out_of_time
                    bisection.changes[position] = (
                        change.limited(OUT_OF_TIME) if late else narrow(change)
                    )
    _finish(bisection, prober, suspects)


def _search_releases(
    bisection: Bisection,
    prober: Prober,
    line: Sequence[Toolchain],
    targets: Sequence[Target],
    method: Method,
) -> None:
    if isinstance(prober, MetricProber):
        if method.quick:
            for target in targets:
                metric_stage.search(bisection, prober, line, target)
        else:
            metric_stage.sweep(bisection, prober, line, targets, method.workers)
    elif method.quick:
        release_stage.search(bisection, prober, line, targets, latest=method.latest)
    else:
        release_stage.sweep(bisection, prober, line, targets, method.workers)


def _search_revisions(
    bisection: Bisection, prober: Prober, build: Build, ends: tuple[str, str], targets: list[Target]
) -> None:
    """Fills `bisection` from builds alone, between two commits of the repository."""
    bisection.flaky = prober.flaky
    old, new = ends
    if build.repository.merge_base(old, new) == new:
        raise Fault(f"--new ({new[:12]}) has no commit that --old ({old[:12]}) lacks")
    build.repository.check_history(old, new)
    suspects = Suspects(prober, build.repository, bisection.metric)
    with private_clone(build.repository) as clone:
        builder = Builder(prober, build, clone, targets, suspects)
        git_stage.search_revisions(bisection, builder, old, new)
    _finish(bisection, prober, suspects)


def _narrow_to_commits(prober: Prober, builder: Builder | None, change: Change) -> Change:
    for side in (change.before, change.after):
        if not side.commit:
            return change.limited(f"Commits were not searched: {side.name} does not name its own.")
    if change.before.commit == change.after.commit:
        return change
    if builder:
        return git_stage.narrow_by_builds(builder, change)
    from iree_regress.bisecting.artifact_stage import narrow_by_artifacts

    return narrow_by_artifacts(prober, change)


def _finish(bisection: Bisection, prober: Prober, suspects: Suspects | None) -> None:
    if isinstance(prober, MetricProber):
        metric_stage.conclude(bisection, prober.step)
    if suspects:
        bisection.changes = list(map(suspects.named, bisection.changes))
    bisection.finished = True
    prober.journal.discard()
