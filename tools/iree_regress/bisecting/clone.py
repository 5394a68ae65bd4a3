"""A private clone of the user's repository, in which git bisects and the builds run.

It borrows the repository's objects and writes nothing there. It stays in the cache, so that builds
are incremental from one search to the next.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from iree_regress.bisecting.findings import Commit
from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.system.files import digest_of
from iree_regress.system.locks import locked
from iree_regress.system.settings import cache_folder

# With these set, as they are in a hook, git would work on the user's checkout after all.
_ELSEWHERE = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
CLEAN_ENVIRONMENT = ("env", *(word for name in _ELSEWHERE for word in ("-u", name)))


@dataclass(frozen=True)
class Repository:
    folder: Path

    def attempt(self, *arguments: process.Argument) -> tuple[process.Finished, str]:
        """How git ended, and what it printed apart from its warnings."""
        with tempfile.NamedTemporaryFile() as printed:
            argv = [*CLEAN_ENVIRONMENT, "git", "-C", self.folder, *arguments]
            finished = process.run(argv, stdout=Path(printed.name), with_secrets=True)
            return finished, printed.read().decode(errors="replace").strip()

    def git(self, *arguments: process.Argument) -> str:
        finished, printed = self.attempt(*arguments)
        if not finished.ok:
            cause = finished.last_lines() or printed
            raise Fault(f"`git {arguments[0]}` fails in {self.folder}: {cause}")
        return printed

    def resolve(self, revision: str) -> str:
        """The commit's full name; empty if there is none."""
        options = ["--verify", "--quiet", "--end-of-options"]
        finished, sha = self.attempt("rev-parse", *options, f"{revision}^{{commit}}")
        return sha if finished.ok else ""

    def merge_base(self, first: str, second: str) -> str:
        return self.attempt("merge-base", first, second)[1]

    def commits(self, *revisions: str) -> list[Commit]:
        """Parents first."""
        options = ["--topo-order", "--reverse", "--no-commit-header", "--format=%H %s"]
        lines = self.git("rev-list", *options, *revisions, "--").split("\n")
        return [Commit(*line.partition(" ")[::2]) for line in lines if line]


def open_repository(folder: Path) -> Repository:
    """From any folder inside it."""
    inside = Repository(folder.absolute())
    return Repository(Path(inside.git("rev-parse", "--absolute-git-dir")))


@contextmanager
def private_clone(repository: Repository) -> Iterator[Repository]:
    home = cache_folder() / "clones" / digest_of(repository.folder)[:16]
    home.mkdir(parents=True, exist_ok=True)
    clone = Repository(home / "iree")
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(home, wait=False))
        except BlockingIOError:
            raise Fault(f"another search of this repository is building in {home}") from None
        # Only its objects are taken: refs would go stale as the repository moves on.
        if not _is_sound(clone):
            shutil.rmtree(clone.folder, ignore_errors=True)
            Repository(home).git("init", "--quiet", clone.folder)
        objects = repository.git("rev-parse", "--path-format=absolute", "--git-path", "objects")
        (clone.folder / ".git/objects/info/alternates").write_text(f"{objects}\n")
        shallow = Path(objects).with_name("shallow")
        (clone.folder / ".git/shallow").write_bytes(
            shallow.read_bytes() if shallow.exists() else b""
        )
        # Left by a git that was interrupted; no other can be running here.
        for lock in (clone.folder / ".git").glob("*.lock"):
            lock.unlink()
        yield clone


def _is_sound(clone: Repository) -> bool:
    return (clone.folder / ".git").is_dir() and bool(clone.resolve("HEAD"))
