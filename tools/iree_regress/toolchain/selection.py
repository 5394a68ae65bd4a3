"""What --iree means."""

import re
from collections.abc import Iterable
from pathlib import Path

from iree_regress.system.faults import Fault
from iree_regress.toolchain import index
from iree_regress.toolchain.releases import RELEASES
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version


def select_toolchains(specs: Iterable[str]) -> list[Toolchain]:
    """Oldest first, each once. No release is fetched yet."""
    chosen = {toolchain.spec: toolchain for spec in specs for toolchain in _expand(spec)}
    return sorted(chosen.values(), key=lambda toolchain: toolchain.version)


def select_toolchain(spec: str) -> Toolchain:
    toolchains = _expand(spec)
    if len(toolchains) != 1:
        raise Fault(f"--iree {spec} names {len(toolchains)} toolchains, where one is needed")
    return toolchains[0]


def releases_between(old: Version | None, new: Version | None) -> list[Version]:
    """Both ends included; None leaves that end open."""
    known = RELEASES if new and new <= RELEASES[-1] else index.known_releases()
    return [v for v in known if (not old or old <= v) and (not new or v <= new)]


def _expand(spec: str) -> list[Toolchain]:
    if spec == "installed":
        return [Toolchain.installed()]
    if spec == "latest":
        return [Toolchain.release(index.published_releases()[-1])]
    if spec == "nightly":
        return [Toolchain.release(index.newest_nightly())]
    if spec == "all":
        return list(map(Toolchain.release, releases_between(None, None)))
    if spec != ".." and (ends := re.fullmatch(r"(\d[\w.]*?)?\.\.(\d[\w.]*)?", spec)):
        old, new = (_version(end, spec) if end else None for end in ends.groups())
        if not (found := releases_between(old, new)):
            raise Fault(f"--iree {spec}: no release lies in this range (the older end comes first)")
        return list(map(Toolchain.release, found))
    if not Version.of(spec).published and Path(spec).expanduser().is_dir():
        return [Toolchain.folder(Path(spec).expanduser())]
    version = _version(spec, spec)
    if version in RELEASES:
        version = RELEASES[RELEASES.index(version)]
    elif version < RELEASES[0]:
        raise Fault(f"--iree {spec}: the oldest release that works is {RELEASES[0]}")
    elif version.final and not version.dated:
        version = Version.parse(".".join(map(str, version.key[1:4])))
    return [Toolchain.release(version)]


def _version(text: str, spec: str) -> Version:
    if not (version := Version.of(text)).published:
        raise Fault(
            f"--iree {spec}: not a folder, a version (3.2.0, 20240410.859), a range (A..B), "
            "installed, latest, nightly or all"
        )
    return version
