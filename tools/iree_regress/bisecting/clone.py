"""A private clone of the user's repository, in which git bisects and the builds run.

It borrows the repository's objects and writes nothing there. It stays in the cache, so that builds
are incremental from one search to the next.
"""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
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
_GITLINK = "160000 commit "
# A partial clone would fetch a commit that it is merely asked about.
OFFLINE = ("GIT_NO_LAZY_FETCH=1",)
# What a clone needs to fetch the objects that a partial clone lacks.
_FETCH_SETTINGS = r"^(remote\..*\.(url|promisor|partialclonefilter)|(url|credential|http)\..*)$"


@dataclass(frozen=True)
class Repository:
    folder: Path
    settings: tuple[str, ...] = ()
    """NAME=VALUE, for each git command. They may hold a password, so they are never stored."""

    def attempt(
        self, *arguments: process.Argument, env: Sequence[str] = ()
    ) -> tuple[process.Finished, str]:
        """How git ended, and what it printed apart from its warnings."""
        with tempfile.NamedTemporaryFile() as printed:
            settings = [word for setting in self.settings for word in ("-c", setting)]
            argv = [*CLEAN_ENVIRONMENT, *env, "git", "-C", self.folder, *settings, *arguments]
            finished = process.run(argv, stdout=Path(printed.name), with_secrets=True, capped=False)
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
        finished, sha = self.attempt("rev-parse", *options, f"{revision}^{{commit}}", env=OFFLINE)
        return sha if finished.ok else ""

    def merge_base(self, first: str, second: str) -> str:
        return self.attempt("merge-base", first, second)[1]

    def commits(self, *revisions: str) -> list[Commit]:
        """Parents first."""
        options = ["--topo-order", "--reverse", "--no-commit-header", "--format=%H %s"]
        lines = self.git("rev-list", *options, *revisions, "--").split("\n")
        return [Commit(*line.partition(" ")[::2]) for line in lines if line]

    def config(self, pattern: str, *source: str) -> list[tuple[str, str]]:
        entries = self.attempt("config", *source, "--null", "--get-regexp", pattern)[1].split("\0")
        return [entry.partition("\n")[::2] for entry in entries if entry]

    def git_path(self, name: str) -> Path:
        return Path(self.git("rev-parse", "--path-format=absolute", "--git-path", name))

    def check_out(self, sha: str) -> None:
        self.git("checkout", "--quiet", "--force", "--no-recurse-submodules", "--detach", sha)

    @property
    def cut_at(self) -> set[str]:
        """The commits whose parents a shallow clone lacks."""
        shallow = self.git_path("shallow")
        return set(shallow.read_text().split()) if shallow.exists() else set()

    @property
    def remedy(self) -> str:
        """For a commit that it lacks."""
        if self.cut_at:
            return "it is a shallow clone, so run `git fetch --unshallow` there"
        return "run `git fetch` there"

    def check_history(self, old: str, new: str) -> None:
        """Where history is cut, the first commit after the cut would take the blame."""
        if (cut := self.cut_at) and cut & {commit.sha for commit in self.commits(new, f"^{old}")}:
            raise Fault(
                f"{self.folder} lacks commits between {old[:12]} and {new[:12]}: {self.remedy}"
            )


def open_repository(folder: Path) -> Repository:
    """From any folder inside it."""
    inside = Repository(folder.absolute())
    return Repository(Path(inside.git("rev-parse", "--absolute-git-dir")))


@contextmanager
def private_clone(repository: Repository) -> Iterator[Repository]:
    home = cache_folder() / "clones" / digest_of(repository.folder)[:16]
    home.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(home, wait=False))
        except BlockingIOError:
            raise Fault(f"another search of this repository is building in {home}") from None
        clone = _borrowing(home / "iree", repository)
        # IREE's CMake asks `git submodule status` whether each one is there.
        clone.git("config", "submodule.active", ".")
        yield clone


def update_submodules(clone: Repository, repository: Repository) -> str:
    """As `git submodule update --init` for the clone's HEAD, but with the objects of the user's
    own submodules, so that only a commit which they lack is fetched. Gives the reason if one cannot
    be had. The submodules of submodules are left out, as IREE's instructions leave them."""
    declared = dict(clone.config(r"^submodule\.", "--file", ".gitmodules"))
    own = dict(repository.config(r"^submodule\."))
    entries = clone.git("ls-tree", "-r", "-z", "HEAD").split("\0") if declared else []
    links = (entry.removeprefix(_GITLINK) for entry in entries if entry.startswith(_GITLINK))
    linked = {path: sha for sha, path in (link.split("\t", 1) for link in links)}
    for key, path in declared.items():
        section, _, field = key.rpartition(".")
        if field != "path" or not (sha := linked.get(path)):
            continue
        stored = repository.git_path(f"modules/{section.partition('.')[2]}")
        source = Repository(stored) if stored.is_dir() else None
        submodule = _borrowing(clone.folder / path, source)
        if not submodule.resolve(sha):
            url = own.get(f"{section}.url") or declared.get(f"{section}.url", "")
            options = ["--quiet", "--depth=1", "--no-write-fetch-head", "--", url, sha]
            # The address comes from the commit, so git's rules for such addresses hold.
            fetched = submodule.attempt("fetch", *options, env=["GIT_PROTOCOL_FROM_USER=0"])[0]
            if not fetched.ok:
                return f"{path} at {sha[:12]}: {fetched.last_lines()}"
        submodule.check_out(sha)
    return ""


def _borrowing(folder: Path, source: Repository | None) -> Repository:
    """A repository with the objects of `source`. Its refs would go stale, and are not taken."""
    clone = Repository(folder)
    if not ((folder / ".git").exists() and _borrow(clone, source) and clone.resolve("HEAD")):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        clone.git("init", "--quiet")
        _borrow(clone, source)
    settings = source.config(_FETCH_SETTINGS, "--local") if source else []
    # An older git named the remote of a partial clone in this way.
    for _, remote in source.config(r"^extensions\.partialclone$", "--local") if source else ():
        settings.append((f"remote.{remote}.promisor", "true"))
    return Repository(folder, tuple(f"{name}={value}" for name, value in settings))


def _borrow(clone: Repository, source: Repository | None) -> bool:
    """False if `clone` is too damaged for that."""
    finished, own = clone.attempt("--git-dir=.git", "rev-parse", "--absolute-git-dir")
    if not finished.ok:
        return False
    # Left by a git that was interrupted; no other can be running here.
    for lock in Path(own).glob("*.lock"):
        lock.unlink()
    if source:
        (Path(own) / "objects/info/alternates").write_text(f"{source.git_path('objects')}\n")
        fetched_here = {sha for sha in clone.cut_at if not source.resolve(sha)}
        cut = sorted(source.cut_at | fetched_here)
        (Path(own) / "shallow").write_text("".join(f"{sha}\n" for sha in cut))
    return True
