"""What --old and --new mean, and the toolchains between them in the order of IREE's main branch.

That is not the order of their names. A release is one of the nightlies under a new name, and the
nightlies of the following days or weeks keep its number: 3.10.0rc20260202 is 217 commits later
than 3.10.0. A patch release is cut from its series' first release, on a branch of its own.
"""

from collections.abc import Sequence
from functools import cmp_to_key
from pathlib import Path

from iree_regress.bisecting.clone import Repository
from iree_regress.system.faults import Fault
from iree_regress.toolchain.selection import releases_between, select_toolchain, select_toolchains
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version

_NAMED = ("installed", "latest", "nightly")

Moment = tuple[int, int]
"""The day as YYYYMMDD, and the number of a dated build."""


def moment(toolchain: Toolchain) -> Moment | None:
    """When it left the main branch; None for somebody's own build."""
    version = toolchain.version
    if not version.published:
        return None
    if version.dated:
        return version.key[1], version.key[2]
    if base := branch_base(toolchain):
        return moment(base)
    if version.final:
        with toolchain.open() as programs:
            version = Version.of(programs.version_and_commit[0])
    return (version.key[4], 0) if version.published and not version.final else None


def branch_base(toolchain: Toolchain) -> Toolchain | None:
    """The release that a patch release was cut from."""
    version = toolchain.version
    _, major, minor, patch = version.release_key
    if version.dated or not version.final or not patch:
        return None
    return Toolchain.release(Version.parse(f"{major}.{minor}.0"))


def precedes(first: Toolchain, second: Toolchain) -> bool:
    a, b = first.version, second.version
    if _series(a) == _series(b) and a.final != b.final:
        early, late = moment(first), moment(second)
        if early and late:
            return early < late
    return a < b


def line_between(old: Toolchain | None, new: Toolchain | None) -> list[Toolchain]:
    """The two ends and the releases between them, oldest first. None leaves that end open."""
    if old and new and precedes(new, old):
        raise Fault(f"the old end, {old.version}, is newer than the new end, {new.version}")
    last = new.version if new else None
    if last and last.published and not last.final:
        # The release may be older than a nightly that bears its number.
        last = Version.parse(last.name.partition("rc")[0])
    releases = map(Toolchain.release, releases_between(old.version if old else None, last))
    inner = [
        release
        for release in releases
        if (not old or precedes(old, release)) and (not new or precedes(release, new))
    ]
    return [toolchain for toolchain in (old, *inner, new) if toolchain]


def _series(version: Version) -> tuple[int, ...]:
    return version.release_key[:3]


def toolchain_line(specs: Sequence[str], old: str | None, new: str | None) -> list[Toolchain]:
    """The toolchains of the first stage, oldest first."""
    if specs:
        line = sorted(select_toolchains(specs), key=cmp_to_key(_compare))
    else:
        line = line_between(_toolchain("--old", old), _toolchain("--new", new))
    if len({toolchain.spec for toolchain in line}) < 2:
        raise Fault(f"nothing to search: the range holds only {line[0].version}")
    return line


def revision_ends(
    repository: Repository, old: str | None, new: str | None
) -> tuple[str, str] | None:
    """The commits of the two ends, if either is a git revision and not a version."""
    if not any(end and _is_revision(repository, end) for end in (old, new)):
        return None
    if not old:
        raise Fault("--new is a git revision, so --old is needed too")
    return _commit(repository, "--old", old), _commit(repository, "--new", new or "HEAD")


def check_no_revision(repository: Repository, *ends: str | None) -> None:
    for end in filter(None, ends):
        if _is_revision(repository, end) and repository.resolve(end):
            raise Fault(f"{end} is a git revision, which needs --build; or name a version")


def _is_revision(repository: Repository, end: str) -> bool:
    """Also one that the repository lacks, so that the error is about that."""
    if Version.of(end).published or end in _NAMED:
        return False
    return bool(repository.resolve(end)) or not Path(end).expanduser().is_dir()


def _compare(first: Toolchain, second: Toolchain) -> int:
    return precedes(second, first) - precedes(first, second)


def _toolchain(option: str, spec: str | None) -> Toolchain | None:
    try:
        return None if spec is None else select_toolchain(spec)
    except Fault as fault:
        raise Fault(str(fault).replace("--iree", option, 1)) from None


def _commit(repository: Repository, option: str, end: str) -> str:
    revision = end
    if Version.of(end).published or end in _NAMED:
        revision = select_toolchain(end).commit()
    if not (sha := repository.resolve(revision)):
        raise Fault(
            f"{option} {end}: {repository.folder} has no commit {revision}: {repository.remedy}"
        )
    return sha
