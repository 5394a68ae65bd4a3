"""The wheels that IREE's CI builds for each commit of its main branch, as toolchains."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from iree_regress.bisecting.findings import REPOSITORY, Commit
from iree_regress.bisecting.narrowing import Unreachable
from iree_regress.system.faults import Fault
from iree_regress.system.github import GitHub, NotFound
from iree_regress.toolchain.programs import Programs
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version

WORKFLOW = "pkgci.yml"
ARTIFACT = "linux_x86_64_release_packages"
_API = f"/repos/{REPOSITORY}"
_DOWNLOAD_LIMIT = 2 << 30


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
    """Trouble with the API says nothing of one commit."""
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
