"""The last stage with no build: the packages that IREE's CI keeps for each commit."""

import platform
from collections.abc import Sequence
from dataclasses import replace

from iree_regress.bisecting.ci_packages import CiPackages, commits_between
from iree_regress.bisecting.findings import Change, Commit
from iree_regress.bisecting.narrowing import Unreachable, narrowed
from iree_regress.bisecting.nightly_stage import probe_if_available
from iree_regress.bisecting.prober import Prober
from iree_regress.system.github import TOKEN_HINT, GitHub

_NOT_SEARCHED = "Commits were not searched"


def narrow_by_artifacts(prober: Prober, change: Change) -> Change:
    before, after = change.before.commit, change.after.commit
    with GitHub() as github:
        if not github.has_token:
            return change.limited(
                f"{_NOT_SEARCHED}: {TOKEN_HINT} to use CI's packages, or give --repo and --build."
            )
        try:
            base, commits = commits_between(github, before, after)
        except Unreachable as error:
            return change.limited(f"{_NOT_SEARCHED}: {error}")
        if not commits:
            return change.limited(f"{_NOT_SEARCHED}: the newer side has none that the older lacks.")
        if not base.startswith(before):
            doubt = f"{change.before.name} is off the line of commits that leads to the newer side."
            change = replace(change, doubts=(*change.doubts, doubt))
        change = replace(change, commits=tuple(commits))
        if change.culprit:
            return change
        if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
            return change.limited(f"{_NOT_SEARCHED}: CI's packages are for x86-64 Linux.")
        return _search(prober, github, change, base)


def _search(prober: Prober, github: GitHub, change: Change, base: str) -> Change:
    """CI's packages of the two ends are in the line too, since they are not built as wheels are."""
    assert change.after.toolchain
    near = change.after.toolchain.version
    shas = [base, *(commit.sha for commit in change.commits)]
    found = narrowed(
        prober,
        change,
        [CiPackages.of(github, sha, near) for sha in shas],
        lambda packages: probe_if_available(prober, packages, change.lane),
        "Commits",
    )
    if not found:
        return change.limited("The repro is flaky on a commit inside this range.")
    first = shas.index(found.before.name) if found.before.name in shas else 0
    last = shas.index(found.after.name) if found.after.name in shas else len(shas) - 1
    if first == last:
        side = change.before if first == 0 else change.after
        return change.limited(
            f"CI's packages of {shas[first]} give another verdict than {side.name}, so they "
            "cannot narrow this range."
        )
    return _with_commits(found, change, change.commits[first:last], shas)


def _with_commits(
    found: Change, outer: Change, commits: Sequence[Commit], shas: Sequence[str]
) -> Change:
    from_ci = [side.name in shas for side in (found.before, found.after)]
    doubts = found.doubts if from_ci[0] else (*outer.doubts, *found.doubts)
    if from_ci[0] != from_ci[1]:
        doubts = (*doubts, "One side is a wheel and the other CI's build, which may differ too.")
    return replace(found, commits=tuple(commits), doubts=tuple(dict.fromkeys(doubts)))
