"""The order of releases and nightlies on IREE's main branch, which is not that of their names.

A release is one of the nightlies under a new name, and the nightlies of the following days or
weeks keep its number: 3.10.0rc20260202 is 217 commits later than 3.10.0. A patch release is cut
from its series' first release, on a branch of its own.
"""

from iree_regress.system.faults import Fault
from iree_regress.toolchain.selection import releases_between
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version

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
