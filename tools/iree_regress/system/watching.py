"""Logs what a Python process reads: files, folders, paths that it looks for, and variables.

It needs only the standard library, because a copy of it is the `sitecustomize` of `%python`.
Each line of the log is [key, state], with the state taken just before the read.
"""

import functools
import hashlib
import importlib.machinery
import json
import os
import site
import stat
import sys
import sysconfig
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any

VARIABLE = "IREE_REGRESS_WATCH"
OPENED, LOOKED_FOR, LISTED, ENVIRONMENT, UNKNOWN = "opened", "path", "listed", "env", "unknown"
ABSENT, FOLDER, SPECIAL = "absent", "folder", "special"

_SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/lib/", "/usr/share/", "/lib/")
_STARTS_A_PROGRAM = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn"}
# Libraries start these to learn about the machine.
_HARMLESS_PROGRAMS = {"uname", "ldconfig", "lscpu"}
# Compiled code reads unseen. That of these packages reads no file, or does it through _READERS.
_KNOWN_COMPILED = {"torch", "functorch", "numpy", "ml_dtypes", "safetensors", "iree", "torch_mlir"}
_KNOWN_COMPILED |= {"msgspec", "yaml", "markupsafe", "regex", "optree", "gmpy2", "psutil"}
_READERS = {
    "torch": ("from_file", "UntypedStorage.from_file"),
    "safetensors._safetensors_rust": ("safe_open",),
}
_stat = os.stat


def path_state(path: str) -> str:
    """A file's is its content, even if it was only looked for: compiled code may read it next."""
    try:
        status = _stat(path)
        if not stat.S_ISREG(status.st_mode):
            return FOLDER if stat.S_ISDIR(status.st_mode) else SPECIAL
        # An edit within one tick of the clock leaves the times as they were.
        settled = time.time() - status.st_ctime > 2
        digest = _file_digest if settled else _file_digest.__wrapped__
        return digest(path, status.st_ino, status.st_size, status.st_ctime_ns)
    except (OSError, ValueError):
        return ABSENT


def listing_state(path: str) -> str:
    try:
        return text_state("\0".join(sorted(set(os.listdir(path)) - {"__pycache__"})))
    except OSError:
        return ABSENT


def text_state(text: str | None) -> str:
    return ABSENT if text is None else hashlib.sha256(os.fsencode(text)).hexdigest()


@functools.cache
def package_folders() -> list[str]:
    paths = sysconfig.get_paths()
    found = {paths["purelib"], paths["platlib"], site.getusersitepackages()}
    return sorted(found.union(site.getsitepackages()))


@functools.cache
def _file_digest(path: str, *_stamp: int) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _folders(*paths: str) -> tuple[str, ...]:
    return tuple({os.path.join(form(p), "") for p in paths for form in (str, os.path.realpath)})


class _Watcher:
    def __init__(self, log: str, own: Sequence[str], local: Sequence[str]) -> None:
        self.log = os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        self.standard = _folders(os.path.dirname(os.__file__))
        self.packages = _folders(*package_folders())
        elsewhere = (*_folders(*own), *self.packages, *self.standard, *_SYSTEM)
        self.locality = dict.fromkeys(_folders(*local), True) | dict.fromkeys(elsewhere, False)
        self.seen: set[str] = set()
        self.thread = threading.local()

    def is_local(self, path: str) -> bool:
        """Neither installed, nor the system's, nor made by this process."""
        ends = [end + 1 for end, character in enumerate(f"{path}/") if character == "/"]
        folders = (f"{path}/"[:end] for end in reversed(ends))
        return next((self.locality[f] for f in folders if f in self.locality), True)

    def note(self, kind: str, name: str, state: Callable[[str], str]) -> None:
        if (key := f"{kind}:{name}") not in self.seen:
            self.seen.add(key)
            os.write(self.log, f"{json.dumps([key, state(name)])}\n".encode())

    def note_path(self, kind: str, given: Any) -> None:
        if (path := _absolute(given)) and self.is_local(path):
            self.note(kind, path, listing_state if kind == LISTED else path_state)

    def note_unknown(self, reason: str) -> None:
        self.note(UNKNOWN, reason, str)

    def unheard(self, action: Callable[..., None], *arguments: Any) -> None:
        """The watcher's own reads are not the program's."""
        if not getattr(self.thread, "busy", False):
            self.thread.busy = True
            try:
                action(*arguments)
            finally:
                self.thread.busy = False

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self.unheard(self._opening, arguments[0], arguments[2])
        elif event in ("os.listdir", "os.scandir"):
            # Imports list each folder of sys.path; find_spec notes the names that matter.
            if "importlib._bootstrap" not in sys._getframe(1).f_code.co_filename:
                self.unheard(self.note_path, LISTED, arguments[0] or ".")
        elif event == "os.mkdir":
            self.unheard(self._making, arguments[0])
        elif event in _STARTS_A_PROGRAM:
            program = os.path.basename(str(arguments[0]))
            if program not in _HARMLESS_PROGRAMS:
                self.unheard(self.note_unknown, "it starts another program")
        elif event in ("socket.connect", "sqlite3.connect"):
            self.unheard(self.note_unknown, f"it calls {event}")
        elif event == "ctypes.dlopen":
            library = str(arguments[0])
            if self.is_called_locally() or (os.sep in library and self.is_local(library)):
                self.unheard(self.note_unknown, "it loads a library with ctypes")

    def _making(self, given: Any) -> None:
        if (path := _absolute(given)) and self.is_local(path) and not os.path.lexists(path):
            self.locality[f"{path}/"] = False

    def _opening(self, given: Any, flags: int) -> None:
        if not (path := _absolute(given)):
            return
        folder, name = os.path.split(path)
        if os.path.basename(folder) == "__pycache__":
            self.note_path(OPENED, f"{os.path.dirname(folder)}/{name.partition('.')[0]}.py")
        elif flags & (os.O_TRUNC | os.O_EXCL):
            self.locality[f"{path}/"] = False
        elif flags & os.O_ACCMODE != os.O_WRONLY and not os.path.isdir(path):
            self.note_path(OPENED, path)

    def is_called_locally(self) -> bool:
        """By the user's own code, with only the standard library in between."""
        frame: Any = sys._getframe()
        while frame := frame.f_back:
            file = frame.f_code.co_filename
            if file.startswith("<frozen importlib"):
                return False
            standard = file.startswith(self.standard) and not file.startswith(self.packages)
            if not (standard or file.startswith("<") or frame.f_globals is globals()):
                return self.is_local(os.path.abspath(file))
        return False

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> Any:
        """As the first of sys.meta_path, it sees each import, and each one that fails."""
        self.unheard(self._importing, name, path)
        spec: Any = name in _READERS and importlib.machinery.PathFinder.find_spec(name, path)
        if not spec:
            return None
        execute = spec.loader.exec_module

        def execute_and_wrap(module: ModuleType) -> None:
            execute(module)
            self.wrap_readers(module)

        spec.loader.exec_module = execute_and_wrap
        return spec

    def _importing(self, name: str, path: Sequence[str] | None) -> None:
        package, last = name.partition(".")[0], name.rpartition(".")[2]
        for folder in map(os.path.abspath, sys.path if path is None else path):
            self.note_path(LOOKED_FOR, f"{folder}/{last}.py")
            self.note_path(LOOKED_FOR, f"{folder}/{last}/__init__.py")
            spec = importlib.machinery.PathFinder.find_spec(name, [folder])
            if spec and spec.origin:
                compiled = isinstance(spec.loader, importlib.machinery.ExtensionFileLoader)
                known = package in _KNOWN_COMPILED or package in sys.stdlib_module_names
                if compiled and not known and not name.startswith("_sysconfig"):
                    self.note_unknown(f"it imports the compiled module {name}")
                return

    def wrap_readers(self, module: ModuleType) -> None:
        for dotted in _READERS[module.__name__]:
            *owners, name = dotted.split(".")
            self.wrap(functools.reduce(getattr, owners, module), name, OPENED)

    def wrap(self, owner: Any, name: str, kind: str) -> None:
        """For a function that takes a path first, and raises no audit event."""
        real = getattr(owner, name)

        @functools.wraps(real, updated=())
        def wrapper(*arguments: Any, **named: Any) -> Any:
            path = arguments[0] if arguments else named.get("filename", named.get("path"))
            self.unheard(self.note_path, kind, path)
            return real(*arguments, **named)

        setattr(owner, name, staticmethod(wrapper) if isinstance(owner, type) else wrapper)
        for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if real in able:
                able.add(wrapper)

    def wrap_environment(self) -> None:
        kind: Any = type(os.environ)
        real = kind.__getitem__
        at_start = dict(os.environ)

        def get(environment: Any, name: Any) -> Any:
            if self.is_called_locally():
                self.note(ENVIRONMENT, os.fsdecode(name), lambda n: text_state(at_start.get(n)))
            return real(environment, name)

        kind.__getitem__ = get


def _absolute(given: Any) -> str:
    if not isinstance(given, str | bytes | os.PathLike):
        return ""  # A descriptor, whose opening was heard.
    path = os.fsdecode(given)
    return os.path.realpath(path) if ".." in path else os.path.abspath(path)


def watch(log: str, own: Sequence[str], local: Sequence[str] = ()) -> None:
    """For the rest of this process. Reads in `own` are left out; those in `local` never are."""
    watcher = _Watcher(log, own, local)
    for folder in package_folders():  # Their listings name each package's version.
        watcher.note(LISTED, folder, listing_state)
    for name in ("stat", "lstat", "access"):
        watcher.wrap(os, name, LOOKED_FOR)
    for name in _READERS.keys() & sys.modules.keys():
        watcher.wrap_readers(sys.modules[name])
    watcher.wrap_environment()
    sys.meta_path.insert(0, watcher)
    sys.addaudithook(watcher.hear)


if __name__ == "sitecustomize":
    sys.path.remove(os.path.dirname(__file__))
    _this = sys.modules.pop(__name__)
    with suppress(ImportError):
        __import__(__name__)  # The one that this copy hides.
    sys.modules.setdefault(__name__, _this)
    watch(*json.loads(os.environ[VARIABLE]))
