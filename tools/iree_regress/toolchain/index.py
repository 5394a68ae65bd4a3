"""Questions to the package index, asked through pip so that the user's settings hold."""

import json
import os
import re
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.system.files import write_atomically
from iree_regress.system.progress import notice
from iree_regress.system.settings import cache_folder, nightly_index
from iree_regress.toolchain.releases import RELEASES, WHEEL_PYTHONS, is_nightly
from iree_regress.toolchain.versions import Version

_REMEMBER_SECONDS = 3600


def pip(arguments: Sequence[process.Argument], temporary: Path | None = None) -> process.Finished:
    # The user's pins and install scheme are for their environment, not for our cache.
    env = {"PIP_CONSTRAINT": os.devnull, "PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0"}
    if temporary:
        env["TMPDIR"] = str(temporary)
    options = ["--disable-pip-version-check", "--no-input"]
    return process.run(
        [sys.executable, "-m", "pip", *arguments, *options], env=env, with_secrets=True
    )


def pip_complaint(finished: process.Finished) -> str:
    lines = finished.output.splitlines()
    errors = [line for line in lines if line.startswith("ERROR")]
    retries = [line for line in lines if "Retrying" in line or "Could not fetch" in line]
    chosen = [*retries[-1:], *errors[:2]]
    return "\n".join(line[:400] for line in chosen) or finished.last_lines()


def published_releases() -> list[Version]:
    """The table's releases and the newer ones that the index has now, oldest first."""
    found = _versions("iree-base-compiler", [], "the package index")
    return [*RELEASES, *(v for v in found if v.final and v > RELEASES[-1])]


def known_releases() -> list[Version]:
    """Like `published_releases`, but asked once an hour, and without a network the table alone."""
    memo = cache_folder() / "releases.json"
    with suppress(OSError, ValueError, TypeError):
        if time.time() - memo.stat().st_mtime < _REMEMBER_SECONDS:
            return sorted({*RELEASES, *map(Version.parse, json.loads(memo.read_bytes()))})
    try:
        releases = published_releases()
    except Fault as fault:
        notice(f"warning: releases after {RELEASES[-1]} are left out: {fault}")
        return list(RELEASES)
    with suppress(OSError):
        write_atomically(memo, json.dumps(list(map(str, releases))))
    return releases


def nightlies(*, dated: bool = False) -> list[Version]:
    """The versions on the nightly page that have both a compiler and a runtime.

    The dated ones were published under other package names.
    """
    page = nightly_index()
    options = ["--pre", "--no-index", "--find-links", page]
    prefix = "iree" if dated else "iree-base"
    compilers, runtimes = (
        set(filter(is_nightly, _versions(f"{prefix}-{part}", options, page)))
        for part in ("compiler", "runtime")
    )
    return sorted(compilers & runtimes)


def newest_nightly() -> Version:
    if not (listed := nightlies()):
        raise Fault(f"{nightly_index()} lists no nightly with both a compiler and a runtime wheel")
    return listed[-1]


def _versions(package: str, options: list[str], where: str) -> list[Version]:
    found: set[Version] = set()
    # The oldest and the newest Python, since IREE drops old ones and is late with new ones.
    for python in (WHEEL_PYTHONS[0], WHEEL_PYTHONS[-1]):
        query = ["index", "versions", package, "--retries=1", "--only-binary=:all:"]
        finished = pip([*query, f"--python-version={python}", *options])
        if listed := re.search(r"^Available versions: (.*)", finished.output, re.MULTILINE):
            found.update(map(Version.of, listed[1].split(", ")))
    if not found:
        raise Fault(f"cannot list {package} at {where}:\n{pip_complaint(finished)}")
    return sorted(version for version in found if version.published)
