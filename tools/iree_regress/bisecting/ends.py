"""What --old and --new mean."""

from collections.abc import Sequence
from functools import cmp_to_key

from iree_regress.bisecting.clone import Repository
from iree_regress.bisecting.timeline import line_between, precedes
from iree_regress.system.faults import Fault
from iree_regress.toolchain.selection import select_toolchain, select_toolchains
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version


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
    if not any(
        end and not Version.of(end).published and repository.resolve(end) for end in (old, new)
    ):
        return None
    if not old:
        raise Fault("--new is a git revision, so --old is needed too")
    return _commit(repository, "--old", old), _commit(repository, "--new", new or "HEAD")


def _compare(first: Toolchain, second: Toolchain) -> int:
    return precedes(second, first) - precedes(first, second)


def _toolchain(option: str, spec: str | None) -> Toolchain | None:
    try:
        return None if spec is None else select_toolchain(spec)
    except Fault as fault:
        raise Fault(str(fault).replace("--iree", option, 1)) from None


def _commit(repository: Repository, option: str, end: str) -> str:
    revision = end
    if Version.of(end).published or end in ("installed", "latest", "nightly"):
        revision = select_toolchain(end).commit()
    if not (sha := repository.resolve(revision)):
        raise Fault(f"{option} {end}: {repository.folder} has no commit {revision}")
    return sha
