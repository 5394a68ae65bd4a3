"""Which commit a source build was made from.

A CMake or Bazel build prints `(unknown)` for its version. Only IREE_EMBEDDED_RELEASE_INFO, which
the wheels' setup.py turns on, adds `VERSION @ COMMIT`. In a CMake build those are cache variables,
which outlive a checkout, so its source tree is asked first.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile

from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.toolchain.programs import Programs
from iree_regress.toolchain.toolchain import Toolchain

COMMIT = re.compile(r"[0-9a-fA-F]{7,40}")
_COMPILED = ("*.c", "*.cc", "*.cpp", "*.h", "*.td")
# A corpus may live in IREE's tree, and no build is made from it.
_NO_CORPUS = (":(exclude,glob)**/repros/**", ":(exclude,glob)**/golden/**")


@dataclass(frozen=True)
class FoundCommit:
    sha: str = ""
    why_not: str = ""


@lru_cache(maxsize=8)
def find_commit(toolchain: Toolchain) -> FoundCommit:
    if toolchain.build_commit:
        return FoundCommit(toolchain.build_commit)
    with toolchain.open() as programs:
        for folder in programs.compiler.parents[:2]:
            if (folder / "CMakeCache.txt").is_file():
                try:
                    return FoundCommit(_head_of_source_tree(folder, programs))
                except Fault as fault:
                    return FoundCommit(why_not=str(fault))
        name, commit = programs.version_and_commit
    in_name = re.search(rf"\+({COMMIT.pattern})(?!\S)", f"{name} {toolchain.version}")
    if sha := commit or (in_name[1] if in_name else ""):
        return FoundCommit(sha)
    return FoundCommit(why_not="its --version names none, and it has no CMakeCache.txt")


def settle_commits(toolchains: Iterable[Toolchain], given: str = "") -> None:
    """Gives each build the commit that its results are recorded under."""
    builds = [toolchain for toolchain in toolchains if not toolchain.version.published]
    if given and not COMMIT.fullmatch(given):
        raise Fault(f"--commit {given}: expected a commit's hash, of 7 to 40 hex digits")
    if given and len(builds) != 1:
        raise Fault(f"--commit is for one source build, and --iree names {len(builds)}")
    for build in builds:
        found, given = find_commit(build), given.lower()
        if not (found.sha or given):
            raise Fault(
                f"a build is recorded under its commit, and that of {build.spec} is not known: "
                f"{found.why_not}. Give --commit SHA if you know it."
            )
        if found.sha and not (found.sha.startswith(given) or given.startswith(found.sha)):
            raise Fault(f"--commit {given}: {build.spec} was built from {found.sha}")
        build.build_commit = max(found.sha, given, key=len)


def _head_of_source_tree(build: Path, programs: Programs) -> str:
    cache = (build / "CMakeCache.txt").read_text(errors="replace")
    # The home is another project's where IREE is built as a part of it.
    named = dict(re.findall(r"(?m)^(IREE_SOURCE_DIR|CMAKE_HOME_DIRECTORY):\w+=(.+)$", cache))
    if not named:
        raise Fault("its CMakeCache.txt names no source tree")
    tree = Path(named.get("IREE_SOURCE_DIR") or named["CMAKE_HOME_DIRECTORY"])
    if not (tree / ".git").exists():
        raise Fault(f"its source tree, {tree}, is no git checkout on this machine")
    head = _git(tree, "rev-parse", "HEAD").strip()
    tracked = ("--untracked-files=no", "--ignore-submodules=untracked", "--", ".", *_NO_CORPUS)
    if _git(tree, "status", "--porcelain", *tracked):
        raise Fault(f"{tree} has uncommitted changes, so the build is not {head[:12]}")
    products = [*programs.paths.values(), *build.glob("lib/*IREECompiler*"), build / ".ninja_log"]
    built = max(map(_changed_at, products))
    for name in filter(None, _git(tree, "ls-files", "-z", "--", *_COMPILED).split("\0")):
        if _changed_at(tree / name) > built:
            raise Fault(f"{tree / name} is newer than the build, which may not be {head[:12]}")
    return head


def _changed_at(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0.0


def _git(tree: Path, *arguments: str) -> str:
    # A git hook's variables would point at another repository.
    clean = ("env", "-u", "GIT_DIR", "-u", "GIT_WORK_TREE", "-u", "GIT_INDEX_FILE")
    with NamedTemporaryFile() as printed:
        argv = [*clean, "git", "--no-optional-locks", "-C", str(tree), *arguments]
        finished = process.run(argv, stdout=Path(printed.name), timeout=120)
        if not finished.ok:
            raise Fault(f"`git {arguments[0]}` fails in {tree}: {finished.last_lines()}")
        return printed.read().decode(errors="surrogateescape")
