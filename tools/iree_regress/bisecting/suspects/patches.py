"""The commits of a range with their diffs, read from a clone that is never written to."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from iree_regress.bisecting.clone import OFFLINE, Repository
from iree_regress.failures.fingerprint import pass_stem
from iree_regress.system.faults import Fault

LLVM = "third_party/llvm-project"
# The submodules that are looked into. LLVM's commits are so many that one would always fit.
FRONTENDS = ("third_party/torch-mlir", "third_party/stablehlo")

_FILE_LIMIT = 100_000
_MOST_PATHS = 1500
# Whatever the user's configuration says.
_LOG = (
    *("-c", "core.quotePath=false", "log", "--format=%x00%H%x00%B%x00", "--encoding=UTF-8"),
    *("--no-color", "--no-show-signature", "--no-notes", "--no-follow", "--no-merges"),
    *("--no-ext-diff", "--no-textconv", "--submodule=short", "--ignore-submodules=none"),
)
_DIFFS = ("--unified=0", "--find-renames", "--src-prefix=a/", "--dst-prefix=b/")
_NAMES = ("--name-only", "--no-renames")
_COMMIT = re.compile(r"^\0([0-9a-f]{40,})\0([^\0]*)\0", re.MULTILINE)
_FILE = re.compile(r'^diff --git "?a/.* "?b/(.*?)"?\n(?:[^@d].*\n|d[ei][ls].*\n)*', re.MULTILINE)


@dataclass(frozen=True)
class Patch:
    sha: str
    message: str
    files: dict[str, str]
    """By path: the changed lines, and the line that git names above each run of them."""
    brings: tuple["Patch", ...] = ()
    """The commits of a frontend that it moves a submodule over."""

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


@dataclass(frozen=True)
class History:
    patches: list[Patch]
    """Newest first. Merges are left out, since their branches' commits are there."""
    passes: dict[str, set[str]]
    """For each changed source file, the stems of the passes that it defines."""
    has_diffs: bool


def read_history(repository: Repository, old: str, new: str) -> History:
    patches, has_diffs = _patches(repository, old, new)
    patches = [replace(patch, brings=tuple(_brought(repository, patch))) for patch in patches]
    sources = sorted({path for patch in patches for path in patch.files if _may_be_a_pass(path)})
    passes = _passes_in(repository, [old, new], sources) if has_diffs else {}
    return History(patches, passes, has_diffs)


def _patches(repository: Repository, old: str, new: str) -> tuple[list[Patch], bool]:
    """A partial clone lacks the contents of old files, and is not made to fetch them."""
    for has_diffs, options in ((True, _DIFFS), (False, _NAMES)):
        finished, log = repository.attempt(*_LOG, *options, new, f"^{old}", "--", env=OFFLINE)
        if finished.ok:
            parts = _COMMIT.split(log + "\n")
            return [
                Patch(sha, message.strip(), _diffs(rest) if has_diffs else _names(rest))
                for sha, message, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
            ], has_diffs
    raise Fault(f"`git log` fails in {repository.folder}: {finished.last_lines(1)}")


def _diffs(text: str) -> dict[str, str]:
    parts = _FILE.split(text)
    return {path: lines[:_FILE_LIMIT] for path, lines in zip(parts[1::2], parts[2::2], strict=True)}


def _names(text: str) -> dict[str, str]:
    return dict.fromkeys(filter(None, text.split("\n")), "")


def _brought(repository: Repository, bump: Patch) -> Iterator[Patch]:
    """Where the clone has the submodule, and both of its commits."""
    for path in FRONTENDS:
        pins = re.findall(r"(?m)^[-+]Subproject commit (\w+)", bump.files.get(path, ""))
        if len(pins) != 2 or not (stored := repository.git_path(f"modules/{path}")).is_dir():
            continue
        if all(map((submodule := Repository(stored)).resolve, pins)):
            for patch in _patches(submodule, *pins)[0]:
                yield replace(patch, files={f"{path}/{p}": d for p, d in patch.files.items()})


def _may_be_a_pass(path: str) -> bool:
    return path.startswith("compiler/") and path.endswith(".cpp")


def _passes_in(
    repository: Repository, commits: Sequence[str], paths: Sequence[str]
) -> dict[str, set[str]]:
    """MLIR generates a class `FooBase` for each pass, from which its source derives."""
    grep = ("grep", "--no-color", "--no-line-number", "--no-column", "-I", "-z", "-F", "Base<")
    paths = paths if len(paths) <= _MOST_PATHS else ["compiler"]
    found = repository.attempt(*grep, *commits, "--", *paths, env=OFFLINE)[1] if paths else ""
    passes: dict[str, set[str]] = {}
    for path, name in re.findall(r"(?m)^\w+:(.*)\0.*?(\w+)Base<", found):
        passes.setdefault(path, set()).add(pass_stem(name))
    return passes
