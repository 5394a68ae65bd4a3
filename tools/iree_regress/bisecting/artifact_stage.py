"""The last stage with no build: the packages that IREE's CI keeps for each commit."""

import platform
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from iree_regress.bisecting.findings import REPOSITORY, Change, Commit
from iree_regress.bisecting.narrowing import Unreachable, narrowed
from iree_regress.bisecting.nightly_stage import probe_if_available
from iree_regress.bisecting.prober import Prober
from iree_regress.system.faults import Fault
from iree_regress.system.github import TOKEN_HINT, GitHub, NotFound
from iree_regress.toolchain.programs import Programs
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version

WORKFLOW = "pkgci.yml"
ARTIFACT = "linux_x86_64_release_packages"
_API = f"/repos/{REPOSITORY}"
_DOWNLOAD_LIMIT = 2 << 30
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
        lambda packages: probe_if_available(prober, packages, change.target),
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


def commits_between(github: GitHub, before: str, after: str) -> tuple[str, list[Commit]]:
    """The first parents that lead to `after`, oldest first, and the commit that they start from.

    That is `before` only if it lies on the same line. CI builds no commit of a merged branch.
    """
    with _asking():
        compared = github.items(f"{_API}/compare/{before}...{after}", key="commits")
        listed = {entry["sha"]: entry for entry in compared}
        sha = next((sha for sha in listed if sha.startswith(after)), after)
        line = []
        while entry := listed.pop(sha, None):
            line.append(Commit(sha, entry["commit"]["message"].partition("\n")[0]))
            sha = entry["parents"][0]["sha"]
            if not re.fullmatch(r"[0-9a-f]{40}", sha):
                raise ValueError(f"{sha!r} is no commit")
        return sha, line[::-1]


@dataclass(eq=False, kw_only=True)
class CiPackages(Toolchain):
    github: GitHub

    @classmethod
    def of(cls, github: GitHub, sha: str, near: Version) -> "CiPackages":
        """The repro's conditions take it for version `near`."""
        version = near.as_build(sha)
        return cls(version, sha, f"{ARTIFACT} {sha} {version.key}", github=github)

    def commit(self) -> str:
        return self.spec

    def _install(self, into: Path) -> None:
        archive = into.with_name("artifact.zip")
        with _asking():
            artifact = self._artifact()
        if artifact is None:
            raise Fault("CI has no packages of it, or they have expired")
        try:
            self.github.download(
                f"{_API}/actions/artifacts/{artifact}/zip", archive, _DOWNLOAD_LIMIT
            )
        except NotFound:
            raise Fault("its packages have expired") from None
        except Fault as fault:
            raise Unreachable(fault) from None
        try:
            _unpack_wheels(archive, into)
        except zipfile.BadZipFile as error:
            raise Fault(f"its packages are damaged: {error}") from None
        built_from = Programs.under(into).version_and_commit[1]
        if not self.spec.startswith(built_from):
            raise Fault(f"its packages were built from {built_from}")

    def _artifact(self) -> int | None:
        runs = f"{_API}/actions/workflows/{WORKFLOW}/runs"
        for run in self.github.items(runs, {"head_sha": self.spec}, "workflow_runs"):
            # A pull request's run builds the commit merged into another.
            if run["event"] == "pull_request":
                continue
            artifacts = f"{_API}/actions/runs/{int(run['id'])}/artifacts"
            for artifact in self.github.items(artifacts, {"name": ARTIFACT}, "artifacts"):
                if artifact["name"] == ARTIFACT and not artifact["expired"]:
                    return int(artifact["id"])
        return None


@contextmanager
def _asking() -> Iterator[None]:
    """A failure of the API says nothing of one commit."""
    try:
        yield
    except Fault as fault:
        raise Unreachable(fault) from None
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise Unreachable(f"GitHub's API gave an answer of another form: {error!r}") from None


def _unpack_wheels(archive: Path, into: Path) -> None:
    with zipfile.ZipFile(archive) as artifact:
        for part in ("compiler", "runtime"):
            pattern = rf"(.*/)?iree_(base_)?{part}-[^/]*\.whl"
            if not (names := [name for name in artifact.namelist() if re.fullmatch(pattern, name)]):
                raise Fault(f"its packages hold no {part} wheel")
            with zipfile.ZipFile(artifact.extract(names[0], archive.parent)) as wheel:
                for member in wheel.infolist():
                    path = Path(wheel.extract(member, into))
                    if member.external_attr >> 16 & 0o100:
                        path.chmod(0o755)
