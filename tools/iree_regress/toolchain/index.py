"""Questions to the package index, asked through pip so that the user's settings hold."""

import os
import re
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.system.files import write_atomically
from iree_regress.system.progress import notice
from iree_regress.system.safe_text import without_secrets
from iree_regress.system.settings import cache_folder, nightly_index
from iree_regress.toolchain.releases import RELEASES, WHEEL_PYTHONS, is_nightly
from iree_regress.toolchain.versions import Version

_REMEMBER_SECONDS = 3600
_HOST_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
# The user's settings say how to reach an index. These others are for their own environment, and
# are overridden in pip.conf too. pip passes over an empty value, and reads a space as no entries.
_PIP_OVERRIDES = {
    **dict.fromkeys(("QUIET", "VERBOSE", "JSON", "PRE", "REQUIRE_HASHES"), "0"),
    **dict.fromkeys(("REQUIRE_VIRTUALENV", "REQUIRE_VENV"), "0"),
    **dict.fromkeys(("CONSTRAINT", "REQUIREMENT", "PLATFORM"), " "),
    # With no entries, pip would take no wheel that is built for one Python.
    "ABI": " ".join(f"cp{python.replace('.', '')}" for python in (_HOST_PYTHON, *WHEEL_PYTHONS)),
    "IMPLEMENTATION": "cp",
    "PYTHON": "",
}


def pip(
    arguments: Sequence[process.Argument],
    *,
    links: str = "",
    temporary: Path | None = None,
    offline: bool = False,
) -> process.Finished:
    """`links` is a page of wheels. What runs `offline` takes none of the user's settings."""
    env = {f"PIP_{name}": value for name, value in _PIP_OVERRIDES.items()}
    options = ["--disable-pip-version-check", "--no-input", "--no-color", f"--log={os.devnull}"]
    if temporary:
        env["TMPDIR"] = str(temporary)
    if offline:
        env["PIP_CONFIG_FILE"] = os.devnull
        options += ["--isolated", "--no-index"]
    elif without_secrets(links) != links:  # Every user of the machine can read a command line.
        env["PIP_FIND_LINKS"] = f"{os.environ.get('PIP_FIND_LINKS', '')} {links}"
    elif links:
        options.append(f"--find-links={links}")
    argv = [sys.executable, "-m", "pip", *arguments, *options]
    return process.run(argv, env=env, with_secrets=not offline)


def pip_complaint(finished: process.Finished) -> str:
    lines = finished.output.splitlines()
    errors = [line for line in lines if line.startswith("ERROR")]
    retries = [line for line in lines if "Retrying" in line or "Could not fetch" in line]
    chosen = [*retries[-1:], *errors[:2]]
    return "\n".join(line[:400] for line in chosen) or finished.last_lines()


def published_releases() -> list[Version]:
    """The table's releases and the newer ones that the index has now, oldest first."""
    found = _versions("iree-base-compiler")
    return [*RELEASES, *(v for v in found if v.final and v > RELEASES[-1])]


def known_releases() -> list[Version]:
    """Like `published_releases`, but asked once an hour, and without a network the table alone."""
    memo = cache_folder() / "iree-regress-releases.json"
    with suppress(OSError, ValueError):
        if time.time() - memo.stat().st_mtime < _REMEMBER_SECONDS:
            names = msgspec.json.decode(memo.read_bytes(), type=list[str])
            return sorted({*RELEASES, *map(Version.parse, names)})
    try:
        releases = published_releases()
    except Fault as fault:
        notice(f"warning: releases after {RELEASES[-1]} are left out: {fault}")
        return list(RELEASES)
    with suppress(OSError):
        write_atomically(memo, msgspec.json.encode(list(map(str, releases))))
    return releases


def nightlies(*, dated: bool = False) -> list[Version]:
    """The versions on the nightly page that have both a compiler and a runtime.

    The dated ones were published under other package names.
    """
    prefix = "iree" if dated else "iree-base"
    compilers, runtimes = (
        set(filter(is_nightly, _versions(f"{prefix}-{part}", nightly_index())))
        for part in ("compiler", "runtime")
    )
    return sorted(compilers & runtimes)


def newest_nightly() -> Version:
    if not (listed := nightlies()):
        raise Fault(f"{nightly_index()} lists no nightly with both a compiler and a runtime wheel")
    return listed[-1]


def _versions(package: str, links: str = "") -> list[Version]:
    """At the page `links`, or else at the package index."""
    options = ["--pre", "--no-index"] if links else []
    found: set[Version] = set()
    # The oldest and the newest Python, since IREE drops old ones and is late with new ones.
    for python in (WHEEL_PYTHONS[0], WHEEL_PYTHONS[-1]):
        query = ["index", "versions", package, "--retries=1", "--only-binary=:all:"]
        finished = pip([*query, f"--python-version={python}", *options], links=links)
        if listed := re.search(r"^Available versions: (.*)", finished.output, re.MULTILINE):
            found.update(map(Version.of, listed[1].split(", ")))
    if not found:
        where = links or "the package index"
        raise Fault(f"cannot list {package} at {where}:\n{pip_complaint(finished)}")
    return sorted(version for version in found if version.published)
